package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// The units whose values add up to 1 over their block, so that the output is a weighted mean.
var (
	// Parzen is a Gaussian of scale s over the sum of its block's.
	Parzen Kind = &window{derive(About{"parzen", "Parzen window", "other"}, round(true), halfNegated), false}
	// Neighbour is 1/k if its centre is among the k nearest, and else 0. The field s holds k. It has no formula.
	Neighbour Kind = &window{derive(About{"neighbour", "neighbour", "other"}, round(true), halfNegated), true}
)

func halfNegated(square formula.Expr) formula.Expr { return times(-0.5, square) }

// window shares out 1 among the exponents that its derived kind gives.
type window struct {
	*derived
	nearest bool
}

func (w *window) Formula() formula.Expr {
	if w.nearest {
		return formula.Expr{Op: formula.OpNone}
	}
	return formula.Apply(formula.OpShare, w.whole)
}

func (w *window) Shape(b Block, unit int) Shape {
	s := w.place(b, unit)
	if s.Relative, s.Profile = true, func(r float64) float64 { return math.Exp(-r * r / 2) }; w.nearest {
		s.Weights = slices.Repeat([]float64{1}, b.Inputs)
	}
	return s
}

func (w *window) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	centres := b.Field(1).Transposed()
	shares := make([]float64, b.Units)
	for r := range x.Cols {
		SquaredDistances(shares, centres, x.Col(r))
		ShareOut(w, shares, b.number("s", 0))
		for k, share := range shares {
			dst.Set(k, r, share)
		}
	}
}

// SquaredDistances writes the squared distance from a point to each column of x.
func SquaredDistances(dst []float64, x dense.Matrix, point []float64) {
	x.SquaredDistances(dst, slices.Repeat([]float64{1}, len(point)), point)
}

// ShareOut turns squared distances into the values of [Parzen] or [Neighbour] units whose field s is given.
func ShareOut(kind Kind, squares []float64, s float64) {
	if kind == Parzen {
		floats.AddConst(-floats.Min(squares), squares) // so that a far row still has a nearest window
		simd.Exp(squares, -s*s/2)
	} else {
		// Rows that tie with the k-th all count, so that their order decides nothing.
		reach := smallest(squares, int(min(max(math.Round(s), 1), float64(len(squares))))) * (1 + 1e-9)
		for k, square := range squares {
			if squares[k] = 0; square <= reach {
				squares[k] = 1
			}
		}
	}
	floats.Scale(1/floats.Sum(squares), squares)
}

// smallest returns the k-th smallest value.
func smallest(values []float64, k int) float64 {
	least := slices.Sorted(slices.Values(values[:k]))
	for _, v := range values[k:] {
		if v < least[k-1] {
			at, _ := slices.BinarySearch(least, v)
			least = slices.Insert(least[:k-1], at, v)
		}
	}
	return least[k-1]
}

// throughShares turns the weights of shares φ into those of their exponents: φ·(scale − Σ scale·φ).
func (w *window) throughShares(values, scale dense.Matrix) dense.Matrix {
	for r := range scale.Cols {
		mean := floats.Dot(scale.Col(r), values.Col(r))
		for k := range scale.Rows {
			if scale.Set(k, r, values.At(k, r)*(scale.At(k, r)-mean)); w.nearest {
				scale.Set(k, r, 0)
			}
		}
	}
	return scale
}

func (w *window) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	w.derived.Jacobian(dst, b, x, values, w.throughShares(values, scale))
}

func (w *window) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	w.derived.AddGradient(dst, b, x, values, w.throughShares(values, scale))
}
