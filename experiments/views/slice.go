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
	// Curve is what it adds to the answer; for classes, its activation.
	Curve []Float `json:"curve,omitempty"`
	// Outline is where it has half its height: an ellipse or a line.
	Outline plot.Segments `json:"outline,omitempty"`
}

const (
	curvePoints = 301
	drawnUnits  = 12

	// A surface has surfaceSide points along each axis, or as few as leastSurfaceSide
	// to keep its points × units, and points × units × features, within these bounds.
	surfaceSide, leastSurfaceSide = 90, 24
	surfaceCells, surfaceWork     = 4e6, 4e8
	// encodingUnits is about how many units cost as much as encoding a point's features does.
	encodingUnits = 8
)

func surfaceSideOf(units, features int) int {
	points := min(surfaceCells/float64(units+1), surfaceWork/float64(features*(units+encodingUnits)))
	return min(surfaceSide, max(int(math.Sqrt(points)), leastSurfaceSide))
}

// Slice returns a slice through the model.
func (s *Source) Slice(cut Cut) (*Slice, error) {
	plane, err := plot.ChoosePlane(s.Model.Inputs, s.detail.Relevance, cut.X, cut.Y)
	first, second := plane.X, plane.Y
	if err != nil {
		return nil, err
	}
	m, inputs := s.Model, s.Model.Inputs
	view := &Slice{XName: inputs[first].Name, YName: inputs[second].Name, X: plot.AxisOf(inputs[first].Variable), Target: s.targetAxis(), Size: curvePoints}
	if second != first {
		view.Y, view.Size = new(plot.AxisOf(inputs[second].Variable)), surfaceSideOf(len(s.units), m.Network.Inputs)
	}
	raw := plane.Grid(inputs, view.Size)
	network := s.without(cut.Off)
	on := evaluate(m, m.Network, raw)
	scores := network.Weigh(on.values)
	answers := m.Interpret(scores)
	if view.Y != nil && m.Classifies() {
		view.Classes = likelihood.Likeliest(answers)
		for r, class := range view.Classes {
			answers.Set(0, r, answers.At(class, r))
		}
		answers = answers.RowRange(0, 1)
	}
	for _, series := range answers.RowSlices() {
		view.Answers = append(view.Answers, plot.Rounded(series))
	}
	if view.Y == nil && m.Interval != nil && len(cut.Off) == 0 {
		lower, upper := m.Bounds(raw, scores.Data)
		view.Lower, view.Upper = plot.Rounded(lower), plot.Rounded(upper)
	}
	s.addUnits(view, on, cut.Off)
	s.addRegions(view, raw)
	view.Error, view.FullError = s.errorOf(network), s.errorOf(m.Network)
	view.Points = s.points(s.detail.Train, first, second)
	return view, nil
}

// without returns the network with the numbered units held at rest.
func (s *Source) without(off []int) models.Network {
	n := s.Model.Network.Clone()
	if n.Bias == nil {
		n.Bias = make([]float64, n.Outputs())
	}
	for _, u := range s.units {
		for o := 0; o < n.Outputs() && slices.Contains(off, u.Number); o++ {
			n.Bias[o] += n.Weights.At(o, u.index) * float64(u.onRows.Rest)
			n.Weights.Set(o, u.index, 0)
		}
	}
	return n
}

// errorOf returns the error, on the sample, of the model's units under other output weights.
func (s *Source) errorOf(n models.Network) Float {
	if !s.hasRows() {
		return Float(math.NaN())
	}
	return s.sample.errorOf(s.Model, n.Weigh(s.sample.values))
}

func (s *Source) addUnits(view *Slice, on evaluation, off []int) {
	// Where no unit moves the output by this much of its deviation, the territory is nobody's.
	strongest := slices.Repeat([]float64{0.02}, on.values.Cols)
	view.Territory = make([]int, on.values.Cols)
	for i, u := range s.units {
		drawn, row := SliceUnit{UnitRef: u.UnitRef, Off: slices.Contains(off, u.Number)}, on.values.Row(u.index)
		coordinates := on.coordinates.Row(u.index)
		for r, effect := range u.effects(coordinates, row) {
			if effect > strongest[r] && !drawn.Off {
				strongest[r], view.Territory[r] = effect, u.Number
			}
		}
		switch {
		case i >= drawnUnits:
		case view.Y != nil:
			drawn.Outline = outline(u.shape, coordinates, view.Size)
		case s.Model.Classifies():
			drawn.Curve = plot.Rounded(row)
		default:
			floats.Scale(u.weights[0]*s.Model.Target.Scale, row)
			drawn.Curve = plot.Rounded(row)
		}
		view.Units = append(view.Units, drawn)
	}
}

// outline traces a ridge unit's midline, or where a radial unit falls to half
// of the height that it reaches within the slice. It overwrites field, the unit's coordinate at each point.
func outline(shape unit.Shape, field []float64, size int) plot.Segments {
	if shape.Radial() {
		peak := shape.Profile(floats.Min(field))
		if peak < 0.02 || shape.Profile(100) > peak { // out of reach, or no bump at all
			return nil
		}
		for r, distance := range field {
			field[r] = shape.Profile(distance) - peak/2
		}
	}
	return plot.ZeroContour(field, nil, size)
}

// addRegions gives each point of the grid its leaf, and traces the borders on a surface.
func (s *Source) addRegions(view *Slice, raw dense.Matrix) {
	tree := s.regions()
	planes := make([]unit.Shape, len(tree))
	for i, node := range tree {
		planes[i] = unit.Shape{Weights: experiments.Cast[float64](node.Normal), Offset: float64(node.Offset)}
	}
	fields := dense.New(len(tree), raw.Cols)
	for from, to := range dense.Blocks(raw.Cols) {
		features := s.Model.Inputs.Features(raw.ColRange(from, to))
		for i, node := range tree {
			if node.Children != 0 {
				copy(fields.Row(i)[from:], planes[i].Coordinates(features))
			}
		}
	}

	view.Leaves = s.Regions().Nodes
	view.Regions = make([]int, raw.Cols)
	for r := range view.Regions {
		view.Regions[r] = leafOf(tree, fields.Col(r))
	}
	if view.Y != nil {
		view.Boundaries = traceBorders(tree, 0, fields, nil, view.Size)
	}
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

// traceBorders traces the borders within a node. room is positive inside it: the least of its ancestors' signed borders.
func traceBorders(tree []experiments.RegionDigest, node int, fields dense.Matrix, room []float64, size int) plot.Segments {
	if tree[node].Children == 0 {
		return nil
	}
	field := fields.Row(node)
	borders := plot.ZeroContour(field, room, size)
	for child, side := range []float64{1, -1} {
		inside := floats.ScaleTo(make([]float64, len(field)), side, field)
		for r := range room {
			inside[r] = min(inside[r], room[r])
		}
		borders = append(borders, traceBorders(tree, tree[node].Children+child, fields, inside, size)...)
	}
	return borders
}

// points places some of the rows along one input or two. It is nil without the data.
func (s *Source) points(rows experiments.Rows, first, second int) *plot.Points {
	if !s.WithData {
		return nil
	}
	return plot.NewPoints(rows, plot.Plane{X: first, Y: second})
}
