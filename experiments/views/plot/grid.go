package plot

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
)

// Plane holds the indices of the inputs that vary in a plot. If they are the same, the plot is a curve.
type Plane struct{ X, Y int }

// IsSurface reports whether two inputs vary.
func (p Plane) IsSurface() bool { return p.X != p.Y }

// Axes describes the inputs that vary. y is nil for a curve.
func (p Plane) Axes(inputs models.Inputs) (x Axis, y *Axis) {
	x = AxisOf(inputs[p.X].Variable)
	if p.IsSurface() {
		y = new(AxisOf(inputs[p.Y].Variable))
	}
	return x, y
}

// ChoosePlane finds the inputs named x and y. An empty name stands for the best input that is left.
func ChoosePlane(inputs models.Inputs, relevance []Float, x, y string) (Plane, error) {
	for _, name := range []string{y, x} {
		if name != "" && indexOf(inputs, name) < 0 {
			return Plane{}, message.Errorf("the model has no input %s", message.Quote(name))
		}
	}
	preferred := preferredInputs(inputs, relevance)
	plane := Plane{X: preferred[0]}
	if x != "" {
		plane.X = indexOf(inputs, x)
	}
	switch {
	case y != "":
		plane.Y = indexOf(inputs, y)
	case plane.X == preferred[0] && len(inputs) > 1:
		plane.Y = preferred[1]
	default:
		plane.Y = preferred[0]
	}
	return plane, nil
}

func indexOf(inputs models.Inputs, name string) int {
	return slices.IndexFunc(inputs, func(in models.Input) bool { return in.Name == name })
}

// preferredInputs orders the inputs by relevance, with numbers first since they make a better picture than categories.
// Two inputs alone keep the table's order, as longitude and latitude should.
func preferredInputs(inputs models.Inputs, relevance []Float) []int {
	if len(inputs) == 2 && inputs[0].Levels == nil {
		return []int{0, 1}
	}
	var numbers, categories []int
	for _, i := range Largest(relevance, len(inputs)) {
		if len(inputs[i].Levels) == 0 {
			numbers = append(numbers, i)
		} else {
			categories = append(categories, i)
		}
	}
	return append(numbers, categories...)
}

// Grid returns raw values (inputs × points), with size points along each axis of the plane and the other inputs at
// typical values. A surface's points run along X first.
func (p Plane) Grid(inputs models.Inputs, size int) dense.Matrix {
	points := size
	if p.IsSurface() {
		points = size * size
	}
	raw := dense.New(len(inputs), points)
	raw.Fill(typicalRow(inputs))

	xSteps := steps(inputs[p.X].Variable, size)
	ySteps := steps(inputs[p.Y].Variable, size)
	for r := range points {
		raw.Set(p.X, r, xSteps[r%size])
		if p.IsSurface() {
			raw.Set(p.Y, r, ySteps[r/size])
		}
	}
	return raw
}

// typicalRow has each number at the centre of its scale, and each category at its commonest level.
func typicalRow(inputs models.Inputs) []float64 {
	typical := make([]float64, len(inputs))
	for i, in := range inputs {
		if in.Levels == nil {
			typical[i] = in.Restore(0)
		} else {
			typical[i] = float64(floats.MaxIdx(in.Shares))
		}
	}
	return typical
}

// steps spreads n raw values over a variable's axis. For a category, each is the nearest level.
func steps(v models.Variable, n int) []float64 {
	axis := AxisOf(v)
	values := Linspace(axis.Low, axis.High, n)
	if axis.Levels == nil {
		return values
	}
	lastLevel := float64(len(axis.Levels) - 1)
	for i, value := range values {
		values[i] = min(max(math.Round(value), 0), lastLevel)
	}
	return values
}
