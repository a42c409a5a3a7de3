package fit

import (
	"fmt"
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

// RegionName letters the regions of a replay.
func RegionName(region int) string {
	if region < 26 {
		return string(rune('A' + region))
	}
	return fmt.Sprint(RegionName(region%26), region/26+1)
}

// maxReplaySize bounds the parameters of all the networks in a replay, which is stored with its run.
const maxReplaySize = 30_000

// record adds a step to the replay. A network without outputs stands for no change.
// Only one goroutine of a job may record at a time.
func (j *job) record(f Frame, n models.Network) {
	f.Scores = slices.DeleteFunc(f.Scores, func(s Score) bool { return notFinite(s.Value) })
	if n.Outputs() > 0 {
		if j.recorded+n.Size() > maxReplaySize || n.Inputs > j.data.x.Rows || slices.ContainsFunc(n.Params(), notFinite) {
			return
		}
		f.Network, j.recorded = new(n.Clone()), j.recorded+n.Size()
	}
	j.replay = append(j.replay, f)
}

// remap follows [models.Network.Remap].
func (f Frame) remap(from []int) Frame {
	if f.Network != nil {
		f.Network = new(f.Network.Remap(from))
	}
	if f.Cut != nil {
		f.Cut = &Cut{f.Cut.Region, dense.Pick(f.Cut.W, from), f.Cut.Theta}
	}
	return f
}

// rowAt returns the first row that has the given features.
func (d data) rowAt(point []float64) int {
	return slices.IndexFunc(dense.Indices(d.rows()), func(r int) bool { return d.x.At(0, r) == point[0] && slices.Equal(d.x.Col(r), point) })
}
