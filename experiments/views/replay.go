package views

import (
	"math"
	"slices"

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

const (
	// A replay has a grid for every step, so each is coarser than a slice's.
	replayCurvePoints = 161
	replaySide        = 40
	// maxReplayedUnits bounds the networks whose units are drawn. A step has no shares by which to choose among more.
	maxReplayedUnits = 2 * drawnUnits
)

// HasReplay reports whether the recipe built its network step by step.
func (s *Source) HasReplay() bool { return len(s.result.Replay) > 0 }

// Replay returns every step, and last the finished network. It switches no unit off.
func (s *Source) Replay(cut Cut) (*Replay, error) {
	m := s.Model
	plane, err := plot.ChoosePlane(m.Inputs, s.result.Relevance, cut.X, cut.Y)
	if err != nil {
		return nil, err
	}
	view := &Replay{Target: s.answerAxis(), Size: replayCurvePoints}
	view.X, view.Y = plane.Axes(m.Inputs)
	if plane.IsSurface() {
		view.Size = replaySide
	}
	s.addSteps(view, plane.Grid(m.Inputs, view.Size))

	if rows, ok := s.result.Rows(); ok {
		view.Points = plot.NewPoints(rows.Train, plane)
		for step, anchors := range rows.ReplayAnchors {
			view.Steps[step].Anchors = plot.NewPoints(anchors, plane)
		}
	}
	return view, nil
}

// addSteps draws each frame on the grid.
func (s *Source) addSteps(view *Replay, raw dense.Matrix) {
	finished := fit.Frame{Kind: "done", Text: "The finished network.", Network: &s.Model.Network}
	frames := append(slices.Clip(s.result.Replay), finished)
	regions := newPartition(raw.Cols)
	for _, frame := range frames {
		step := Step{Kind: frame.Kind, Text: frame.Text, Scores: frame.Scores}
		if frame.Cut != nil {
			sides := s.cutSides(frame.Cut, raw)
			if view.Y != nil {
				step.Boundary = plot.ZeroContour(sides, regions.margins[frame.Cut.Region], view.Size)
			}
			regions.split(frame.Cut.Region, sides)
			step.Regions = slices.Clone(regions.ofPoint)
		}
		if frame.Network != nil {
			step.State = s.stateOf(*frame.Network, raw, view)
		}
		view.Steps = append(view.Steps, step)
	}
}

// partition divides the points of a grid into regions, one split after another.
type partition struct {
	ofPoint []int
	// margins holds, for each region, each point's distance from its nearest border: positive inside, negative outside.
	margins [][]float64
}

// newPartition starts with one region, which has no border.
func newPartition(points int) *partition {
	return &partition{
		ofPoint: make([]int, points),
		margins: [][]float64{slices.Repeat([]float64{math.Inf(1)}, points)},
	}
}

// split makes a new region of the part of an old one where sides is negative.
func (p *partition) split(oldRegion int, sides []float64) {
	newRegion := len(p.margins)
	oldMargin := p.margins[oldRegion]
	newMargin := make([]float64, len(sides))
	for r, side := range sides {
		newMargin[r] = min(oldMargin[r], -side)
		oldMargin[r] = min(oldMargin[r], side)
		if side < 0 && p.ofPoint[r] == oldRegion {
			p.ofPoint[r] = newRegion
		}
	}
	p.margins = append(p.margins, newMargin)
}

// cutSides returns the signed distance of each point from a cut.
func (s *Source) cutSides(cut *fit.Cut, raw dense.Matrix) []float64 {
	border := unit.Shape{Weights: cut.W, Offset: cut.Theta}
	sides := make([]float64, raw.Cols)
	for from, to := range dense.Blocks(raw.Cols) {
		features := s.Model.Features(raw.ColRange(from, to))
		copy(sides[from:], border.Coordinates(features))
	}
	return sides
}

// stateOf draws one step's network on the grid.
func (s *Source) stateOf(network models.Network, raw dense.Matrix, view *Replay) *State {
	state := &State{
		Description: DescribeUnits(fit.CountUnits(network)),
		Parameters:  network.NeededSize(),
		Error:       s.result.TrainingError(network),
		Units:       []SliceUnit{},
	}
	onGrid := plot.Evaluate(s.Model, network, raw)
	predictions := s.Model.Interpret(network.OutputsFrom(onGrid.Values))
	if view.Y != nil && s.Model.Classifies() {
		state.Classes = likelihood.Likeliest(predictions)
	} else {
		state.Answers = view.Target.RoundedRows(predictions)
	}
	if network.Units() > maxReplayedUnits {
		return state
	}
	for k := range network.Units() {
		block, at := network.Unit(k)
		drawn := SliceUnit{UnitRef: plot.RefOfKind(block.Kind)}
		if view.Y != nil {
			drawn.Outline = plot.Outline(block.Kind.Shape(block, at), onGrid.Coordinates.Row(k), view.Size)
		} else {
			drawn.Curve = plot.Rounded(onGrid.Values.Row(k))
		}
		state.Units = append(state.Units, drawn)
	}
	return state
}
