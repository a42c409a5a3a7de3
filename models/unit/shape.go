package unit

import (
	"math"

	"basislab/models/dense"
)

// Shape describes a unit as a profile over one coordinate: the distance
// |Weights ⊙ (x − Centre)| if it has a centre, else the projection
// Weights·x + Offset.
type Shape struct {
	Centre, Weights []float64
	Offset          float64
	Profile         func(coordinate float64) float64
	// Relative marks a unit whose value also depends on the others, or on a second factor, so that Profile only suggests it.
	Relative bool

	// exact, if not nil, gives the projection or the squared distance, which the fields above then only approximate.
	exact func(x dense.Matrix) []float64
}

// Radial reports whether the coordinate is a distance.
func (s Shape) Radial() bool { return s.Centre != nil }

// Coordinates returns the coordinate of each column of x.
func (s Shape) Coordinates(x dense.Matrix) []float64 {
	out := dense.New(1, x.Cols)
	switch {
	case s.exact != nil:
		for from, to := range dense.Blocks(x.Cols) {
			copy(out.Data[from:], s.exact(x.ColRange(from, to)))
		}
	case s.Radial():
		x.SquaredDistances(out.Data, s.Weights, s.Centre)
	default:
		out.Fill([]float64{s.Offset})
		out.AddProduct(1, dense.From(1, x.Rows, s.Weights), x)
	}
	if s.Radial() {
		for i, square := range out.Data {
			out.Data[i] = math.Sqrt(square)
		}
	}
	return out.Data
}
