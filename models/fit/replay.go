package fit

import (
	"slices"

	"basislab/models"
	"basislab/models/dense"
)

// Frame is one step in the construction of a network.
type Frame struct {
	Kind string `json:"kind" enum:"split,unit,stop,merge,prune,keep,train"`
	Text string `json:"text"`
	// Scores are those of the candidates between which the step chose.
	Scores []Score `json:"scores,omitempty"`
	Cut    *Cut    `json:"cut,omitempty"`
	// Anchors are the task's rows between which the cut lies.
	Anchors []int `json:"anchors,omitempty"`
	// Network is nil if the step did not change it.
	Network *models.Network `json:"network,omitempty"`
}

// Score is how well a candidate unit does. The larger wins.
type Score struct {
	Label  string  `json:"label"`
	Family string  `json:"family"`
	Value  float64 `json:"value"`
}

// Cut makes a new region of the part of an old one where W·x + Theta < 0. Regions count from 0.
type Cut struct {
	Region int       `json:"region"`
	W      []float64 `json:"w"`
	Theta  float64   `json:"theta"`
}

// maxReplaySize bounds the parameters of all the networks in a replay, which is stored with its run.
const maxReplaySize = 30_000

// Recorder gathers the frames of a replay. Only one goroutine may use it at a time.
type Recorder struct {
	// Frames may be cut short by a recipe that abandons an attempt.
	Frames []Frame

	features int
	size     int // the parameters that were ever recorded
}

// Record adds a frame, with a copy of its network. It leaves out one whose network could not be
// stored or drawn: past the replay's size, over other features than the problem's, or not finite.
func (r *Recorder) Record(f Frame) {
	f.Scores = slices.DeleteFunc(f.Scores, func(s Score) bool { return !dense.IsFinite(s.Value) })
	if f.Network != nil {
		n := *f.Network
		if r.size+n.Size() > maxReplaySize || n.Inputs > r.features || !dense.AllFinite(n.Params()) {
			return
		}
		r.size += n.Size()
		f.Network = new(n.Clone())
	}
	r.Frames = append(r.Frames, f)
}

// remapped returns the frames with their features in another order, as [models.Network.Remap] takes it.
func (r *Recorder) remapped(from []int) []Frame {
	var frames []Frame
	for _, f := range r.Frames {
		if f.Network != nil {
			f.Network = new(f.Network.Remap(from))
		}
		if f.Cut != nil {
			f.Cut = &Cut{Region: f.Cut.Region, W: dense.Pick(f.Cut.W, from), Theta: f.Cut.Theta}
		}
		frames = append(frames, f)
	}
	return frames
}
