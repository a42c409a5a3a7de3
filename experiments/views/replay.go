package views

import (
	"math"
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// Replay is the construction of a network, seen along one input or over two.
type Replay struct {
	X      plot.Axis  `json:"x"`
	Y      *plot.Axis `json:"y,omitempty" doc:"Absent for a curve."`
	Target plot.Axis  `json:"target"`
	Size   int        `json:"size"`
	// Points is nil without the data.
	Points *plot.Points `json:"points,omitempty"`
	Steps  []Step       `json:"steps"`
}

// Step is one step of a replay. What it does not change is left out.
type Step struct {
	Kind   string      `json:"kind"`
	Text   string      `json:"text"`
	Scores []fit.Score `json:"scores,omitempty"`
	// Anchors is nil without the data.
	Anchors *plot.Points `json:"anchors,omitempty"`
	// Boundary is a split's new border, and Regions then gives each grid point its region.
	Boundary plot.Segments `json:"boundary,omitempty"`
	Regions  []int         `json:"regions,omitempty"`
	State    *State        `json:"state,omitempty"`
}

// State is the network after a step.
type State struct {
	Description string `json:"description"`
	Parameters  int    `json:"parameters"`
	// Error is on the sampled training rows: the root mean square, or the share of wrong classes.
	Error   Float       `json:"error"`
	Answers [][]Float   `json:"answers,omitempty"`
	Classes []int       `json:"classes,omitempty"`
	Units   []SliceUnit `json:"units"`
}

const replayCurvePoints, replaySide = 161, 40

// HasReplay reports whether the recipe built its network step by step.
func (s *Source) HasReplay() bool { return len(s.detail.Replay) > 0 }

// Replay returns every step, and last the finished network.
func (s *Source) Replay(cut Cut) (*Replay, error) {
	plane, err := plot.ChoosePlane(s.Model.Inputs, s.detail.Relevance, cut.X, cut.Y)
	first, second := plane.X, plane.Y
	if err != nil {
		return nil, err
	}
	inputs := s.Model.Inputs
	view := &Replay{X: plot.AxisOf(inputs[first].Variable), Target: s.targetAxis(), Size: replayCurvePoints}
	if second != first {
		view.Y, view.Size = new(plot.AxisOf(inputs[second].Variable)), replaySide
	}
	view.Points = s.points(s.detail.Train, first, second)
	raw := plane.Grid(inputs, view.Size)
	// room is positive inside a region, as the least of its signed borders.
	regions, room := make([]int, raw.Cols), [][]float64{slices.Repeat([]float64{math.Inf(1)}, raw.Cols)}
	finished := experiments.Frame{Frame: fit.Frame{Kind: "done", Text: "The finished network.", Network: &s.Model.Network}}
	for _, f := range append(slices.Clip(s.detail.Replay), finished) {
		step := Step{Kind: f.Kind, Text: f.Text, Scores: f.Scores}
		if f.Rows != nil {
			step.Anchors = s.points(*f.Rows, first, second)
		}
		if c := f.Cut; c != nil {
			field := s.sidesOf(c, raw)
			old, fresh := room[c.Region], make([]float64, raw.Cols)
			if view.Y != nil {
				step.Boundary = plot.ZeroContour(field, old, view.Size)
			}
			for r, side := range field {
				if fresh[r], old[r] = min(old[r], -side), min(old[r], side); side < 0 && regions[r] == c.Region {
					regions[r] = len(room)
				}
			}
			room, step.Regions = append(room, fresh), slices.Clone(regions)
		}
		if f.Network != nil {
			step.State = s.stateOf(*f.Network, raw, view)
		}
		view.Steps = append(view.Steps, step)
	}
	return view, nil
}

// sidesOf returns the signed distance of each point from a cut.
func (s *Source) sidesOf(c *fit.Cut, raw dense.Matrix) []float64 {
	plane := unit.Shape{Weights: c.W, Offset: c.Theta}
	sides := make([]float64, raw.Cols)
	for from, to := range dense.Blocks(raw.Cols) {
		copy(sides[from:], plane.Coordinates(s.Model.Features(raw.ColRange(from, to))))
	}
	return sides
}

func (s *Source) stateOf(n models.Network, raw dense.Matrix, view *Replay) *State {
	state := &State{Description: DescribeUnits(fit.CountUnits(n)), Parameters: n.NeededSize(), Error: Float(math.NaN()), Units: []SliceUnit{}}
	if s.hasRows() {
		state.Error = s.sample.errorOf(s.Model, n.Evaluate(s.sample.x))
	}
	on := evaluate(s.Model, n, raw)
	answers := s.Model.Interpret(n.Weigh(on.values))
	if view.Y != nil && s.Model.Classifies() {
		state.Classes = likelihood.Likeliest(answers)
	} else {
		for _, series := range answers.RowSlices() {
			state.Answers = append(state.Answers, plot.Rounded(series))
		}
	}
	for k := 0; k < n.Units() && n.Units() <= 2*drawnUnits; k++ {
		b, at := n.Unit(k)
		drawn := SliceUnit{UnitRef: UnitRef{Kind: b.Kind.Name(), Label: b.Kind.Label(), Family: b.Kind.Family()}}
		if view.Y != nil {
			drawn.Outline = outline(b.Kind.Shape(b, at), on.coordinates.Row(k), view.Size)
		} else {
			drawn.Curve = plot.Rounded(on.values.Row(k))
		}
		state.Units = append(state.Units, drawn)
	}
	return state
}
