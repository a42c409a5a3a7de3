package views

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// Cut chooses a slice through the model.
type Cut struct {
	// X and Y name inputs. Left empty, they are the most relevant ones; if Y is X, the slice is a curve.
	X, Y string
	// Off lists the numbers of the units that are held at their resting value.
	Off []int
}

// Slice is the model along one input or over two, with the others held at
// typical values. A surface's grid runs along X first.
type Slice struct {
	XName  string     `json:"x_name"`
	YName  string     `json:"y_name"`
	X      plot.Axis  `json:"x"`
	Y      *plot.Axis `json:"y,omitempty" doc:"Absent for a curve."`
	Target plot.Axis  `json:"target"`
	Size   int        `json:"size" doc:"Grid points along each axis, ends included."`
	// Answers has one series for a regression and for a surface of classes (the
	// top probability), and otherwise one for each class.
	Answers [][]Float `json:"answers"`
	Classes []int     `json:"classes,omitempty" doc:"The likeliest class at each point of a surface."`
	Lower   []Float   `json:"lower,omitempty"`
	Upper   []Float   `json:"upper,omitempty"`
	// Regions and Territory give each point its leaf of the tree, and the number of the unit with most effect, or 0.
	Regions    []int         `json:"regions"`
	Territory  []int         `json:"territory"`
	Leaves     []Region      `json:"leaves" doc:"The tree's nodes, which regions indexes."`
	Boundaries plot.Segments `json:"boundaries,omitempty"`
	Units      []SliceUnit   `json:"units"`
	// CurveLabel says what the units' curves are.
	CurveLabel string `json:"curve_label"`
	// Error and FullError are on the sampled training rows, with and without the units switched off.
	// They are null for a result that has no rows.
	Error     Float `json:"error"`
	FullError Float `json:"full_error"`
	// Points is nil without the data.
	Points *plot.Points `json:"points,omitempty"`
}

// SliceUnit is a unit within a slice. Only the larger units are drawn.
type SliceUnit struct {
	UnitRef
	Off bool `json:"off"`
	// Curve is what it adds to the answer, on the scale of any link; for classes, its activation.
	Curve []Float `json:"curve,omitempty"`
	// Outline is where it has half its height: an ellipse or a line.
	Outline plot.Segments `json:"outline,omitempty"`
}

const (
	// curvePoints is enough for a curve to look smooth across a page.
	curvePoints = 301
	// drawnUnits is how many of the largest units get a curve or an outline. More would hide the model.
	drawnUnits = 12
	// Where no unit moves the output by leastTerritoryEffect of its deviation, the territory is nobody's.
	leastTerritoryEffect = 0.02

	// A surface has surfaceSide points along each axis. A large model gets as few as leastSurfaceSide, to keep
	// points × units within surfaceCells, for memory, and points × units × features within surfaceWork, for time.
	surfaceSide      = 90
	leastSurfaceSide = 24
	surfaceCells     = 4e6
	surfaceWork      = 4e8
	// encodingUnits is about how many units cost as much as encoding a point's features does.
	encodingUnits = 8
)

func surfaceSideOf(units, features int) int {
	pointsInMemory := surfaceCells / float64(units+1)
	pointsInTime := surfaceWork / float64(features*(units+encodingUnits))
	side := int(math.Sqrt(min(pointsInMemory, pointsInTime)))
	return min(surfaceSide, max(side, leastSurfaceSide))
}

// Slice returns a slice through the model.
func (s *Source) Slice(cut Cut) (*Slice, error) {
	m := s.Model
	plane, err := plot.ChoosePlane(m.Inputs, s.result.Relevance, cut.X, cut.Y)
	if err != nil {
		return nil, err
	}
	view := &Slice{
		XName:      m.Inputs[plane.X].Name,
		YName:      m.Inputs[plane.Y].Name,
		Target:     s.answerAxis(),
		Size:       curvePoints,
		Units:      []SliceUnit{},
		Leaves:     s.Regions().Nodes,
		CurveLabel: s.curveLabel(),
	}
	view.X, view.Y = plane.Axes(m.Inputs)
	if plane.IsSurface() {
		view.Size = surfaceSideOf(m.Network.Units(), m.Network.Inputs)
	}

	raw := plane.Grid(m.Inputs, view.Size)
	onGrid := plot.Evaluate(m, m.Network, raw)
	network := s.switchOff(cut.Off)
	scores := network.OutputsFrom(onGrid.Values)
	s.addAnswers(view, scores)
	if !plane.IsSurface() && m.Interval != nil && len(cut.Off) == 0 {
		lower, upper := m.Bounds(raw, scores.Data, nil)
		view.Lower = view.Target.Rounded(lower)
		view.Upper = view.Target.Rounded(upper)
	}
	view.Territory = s.territory(onGrid, cut.Off)
	s.addUnits(view, onGrid, cut.Off)
	s.addRegions(view, raw)

	view.Error = s.result.ReweightedError(network)
	view.FullError = s.result.ReweightedError(m.Network)
	if rows, ok := s.result.Rows(); ok {
		view.Points = plot.NewPoints(rows.Train, plane)
	}
	return view, nil
}

// answerAxis is logarithmic for a target that was fitted by its logarithm, whose largest values would flatten the rest.
// Its range may be rounded down to 0, so the axis starts where the spread of the logarithms says.
func (s *Source) answerAxis() plot.Axis {
	const deviations = 2.5 // fewer than one normal value in a hundred lies so far below the mean
	axis := s.targetAxis()
	if s.Model.Interval == nil || s.Model.Interval.Median == nil {
		return axis
	}
	logs := s.Model.Interval.Median
	axis.Low = max(axis.Low, Float(math.Exp(logs.Mean-deviations*logs.Scale)))
	axis.Log = true
	return axis
}

// curveLabel is short, since it stands along a low plot.
func (s *Source) curveLabel() string {
	switch {
	case s.Model.Classifies():
		return "activation"
	case s.Model.Target.Link == models.LogLink:
		return "adds to the log"
	case s.Model.Target.Link == models.LogitLink:
		return "adds to the log-odds"
	}
	return "each unit adds"
}

// GroupColumn names the column of the model's groups, whether or not the reader may see them. It is empty if there are none.
func (s *Source) GroupColumn() string {
	if s.Model.Groups != nil {
		return s.Model.Groups.Column
	}
	return s.result.WithheldGroups
}

// switchOff returns the network with the numbered units held at rest: each one's resting value moves into the bias.
func (s *Source) switchOff(numbers []int) models.Network {
	network := s.Model.Network.Clone()
	if network.Bias == nil {
		network.Bias = make([]float64, network.Outputs())
	}
	for _, u := range s.result.Units {
		if !slices.Contains(numbers, u.Number) {
			continue
		}
		for output := range network.Outputs() {
			network.Bias[output] += network.Weights.At(output, u.Index) * float64(u.Rest)
			network.Weights.Set(output, u.Index, 0)
		}
	}
	return network
}

// addAnswers draws the predictions. A surface has room for one series, so of classes it shows the likeliest.
func (s *Source) addAnswers(view *Slice, scores dense.Matrix) {
	predictions := s.Model.Interpret(scores)
	if view.Y == nil || !s.Model.Classifies() {
		view.Answers = view.Target.RoundedRows(predictions)
		return
	}
	view.Classes = likelihood.Likeliest(predictions)
	topProbability := make([]float64, predictions.Cols)
	for r, class := range view.Classes {
		topProbability[r] = predictions.At(class, r)
	}
	view.Answers = [][]Float{plot.Rounded(topProbability)}
}

// territory gives each point the number of the unit that has most effect there, or 0.
func (s *Source) territory(onGrid plot.Evaluation, off []int) []int {
	points := onGrid.Values.Cols
	numbers := make([]int, points)
	strongest := slices.Repeat([]float64{leastTerritoryEffect}, points)
	for _, u := range s.result.Units {
		if slices.Contains(off, u.Number) {
			continue
		}
		for r, effect := range u.Effects(onGrid) {
			if effect > strongest[r] {
				strongest[r] = effect
				numbers[r] = u.Number
			}
		}
	}
	return numbers
}

// addUnits lists every unit, and draws the larger ones. It overwrites the evaluation.
func (s *Source) addUnits(view *Slice, onGrid plot.Evaluation, off []int) {
	for _, u := range s.result.Units {
		listed := SliceUnit{UnitRef: u.Ref(), Off: slices.Contains(off, u.Number)}
		values := onGrid.Values.Row(u.Index)
		switch {
		case u.Number > drawnUnits:
			// It has a switch, and no drawing.
		case view.Y != nil:
			listed.Outline = plot.Outline(u.Shape, onGrid.Coordinates.Row(u.Index), view.Size)
		case s.Model.Classifies():
			listed.Curve = plot.Rounded(values)
		default:
			floats.Scale(u.Weights[0]*s.Model.Target.Scale, values)
			listed.Curve = plot.Rounded(values)
		}
		view.Units = append(view.Units, listed)
	}
}

// addRegions gives each point of the grid its leaf, and traces the borders on a surface.
func (s *Source) addRegions(view *Slice, raw dense.Matrix) {
	tree := s.result.Regions()
	sides := s.borderSides(tree, raw)
	view.Regions = make([]int, raw.Cols)
	for r := range view.Regions {
		view.Regions[r] = leafOf(tree, sides.Col(r))
	}
	if view.Y != nil {
		view.Boundaries = traceBorders(tree, 0, sides, nil, view.Size)
	}
}

// borderSides returns each point's signed distance from each node's border (nodes × points). A leaf's row is zero.
func (s *Source) borderSides(tree []experiments.RegionDigest, raw dense.Matrix) dense.Matrix {
	borders := make([]unit.Shape, len(tree))
	for i, node := range tree {
		borders[i] = unit.Shape{Weights: experiments.Cast[float64](node.Normal), Offset: float64(node.Offset)}
	}
	sides := dense.New(len(tree), raw.Cols)
	for from, to := range dense.Blocks(raw.Cols) {
		features := s.Model.Inputs.Features(raw.ColRange(from, to))
		for i, node := range tree {
			if node.Children != 0 {
				copy(sides.Row(i)[from:], borders[i].Coordinates(features))
			}
		}
	}
	return sides
}

// leafOf follows a point down the tree, given its signed distance from each node's border.
func leafOf(tree []experiments.RegionDigest, sides []float64) int {
	node := 0
	for tree[node].Children != 0 {
		if sides[node] >= 0 {
			node = tree[node].Children
		} else {
			node = tree[node].Children + 1
		}
	}
	return node
}

// traceBorders traces the borders within a node. margin is each point's distance from the nearest border of the node's
// ancestors, positive inside the node. It is nil for the root.
func traceBorders(tree []experiments.RegionDigest, node int, sides dense.Matrix, margin []float64, size int) plot.Segments {
	firstChild := tree[node].Children
	if firstChild == 0 {
		return nil
	}
	borders := plot.ZeroContour(sides.Row(node), margin, size)
	for child, sign := range []float64{1, -1} {
		childMargin := floats.ScaleTo(make([]float64, sides.Cols), sign, sides.Row(node))
		for r := range margin {
			childMargin[r] = min(childMargin[r], margin[r])
		}
		borders = append(borders, traceBorders(tree, firstChild+child, sides, childMargin, size)...)
	}
	return borders
}
