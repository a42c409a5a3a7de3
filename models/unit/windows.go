package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// The values of these units add up to 1 over their block, so that the output is
// a weighted mean. Their fields are one s for the block, and the centres t.

// Parzen is a round Gaussian of scale s, over the sum of its block's.
var Parzen Kind = &parzen{
	description: description{
		name: "parzen", label: "Parzen window", family: OtherFamily,
		fields:  parzenExponent.fields,
		formula: formula.Share(parzenExponent.formula),
	},
}

// Neighbour is 1/k if its centre is among the k nearest, and else 0. The field s holds k.
var Neighbour Kind = &neighbour{
	description: description{
		name: "neighbour", label: "neighbour", family: OtherFamily,
		fields:    []Field{sharedScale, centreField},
		formula:   formula.None,
		noWidth:   true,
		noProfile: true,
	},
}

// window is a kind whose values follow from the distances to all the centres of its block.
type window interface {
	Kind
	// weigh turns one row's squared distances into weights, which need not add up to 1.
	weigh(squares []float64, s float64)
}

// WindowValues turns one row's squared distances into the values of [Parzen] or [Neighbour] units whose field s is given.
func WindowValues(kind Kind, squares []float64, s float64) {
	kind.(window).weigh(squares, s)
	floats.Scale(1/floats.Sum(squares), squares)
}

func writeWindowValues(kind window, dst dense.Matrix, b Block, x dense.Matrix) {
	s := b.scalar("s", 0)
	centres := b.Field(1).Transposed()
	shares := make([]float64, b.Units)
	for r := range x.Cols {
		centres.SquaredDistancesTo(shares, x.Col(r))
		WindowValues(kind, shares, s)
		for k, share := range shares {
			dst.Set(k, r, share)
		}
	}
}

func windowShape(centre []float64, scale float64) Shape {
	s := roundShape(centre, scale)
	s.Profile = bellProfile
	s.Relative = true
	return s
}

// parzen is the softmax of parzenExponent over a block.
type parzen struct{ description }

// parzenExponent is −½ s²|x − t|².
var parzenExponent = derive(description{}, roundDistance(sharedScale), func(square formula.Expr) formula.Expr {
	return formula.Scale(-0.5, square)
})

func (*parzen) weigh(squares []float64, s float64) {
	floats.AddConst(-floats.Min(squares), squares) // Otherwise every weight of a far row would underflow.
	simd.Exp(squares, -s*s/2)
}

func (*parzen) Shape(b Block, unit int) Shape {
	return windowShape(b.vector("t", unit), math.Abs(b.scalar("s", unit)))
}

func (p *parzen) Values(dst dense.Matrix, b Block, x dense.Matrix) { writeWindowValues(p, dst, b, x) }

func (*parzen) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	chainSoftmax(scale, values)
	parzenExponent.Jacobian(dst, b, x, values, scale)
}

func (*parzen) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	chainSoftmax(scale, values)
	parzenExponent.AddGradient(dst, b, x, values, scale)
}

// chainSoftmax turns a gradient g by the softmax φ into the gradient by its exponents, φ_k·(g_k − Σ_l g_l·φ_l).
func chainSoftmax(gradient, values dense.Matrix) {
	for r := range gradient.Cols {
		mean := floats.Dot(gradient.Col(r), values.Col(r))
		for k := range gradient.Rows {
			gradient.Set(k, r, values.At(k, r)*(gradient.At(k, r)-mean))
		}
	}
}

// neighbour is piecewise constant, so its derivatives are zero.
type neighbour struct{ description }

// tieTolerance is the relative difference within which squared distances count as equal.
const tieTolerance = 1e-9

// weigh counts all the centres that tie with the k-th nearest, so that their order decides nothing.
func (*neighbour) weigh(squares []float64, s float64) {
	k := min(max(math.Round(s), 1), float64(len(squares)))
	reach := kthSmallest(squares, int(k)) * (1 + tieTolerance)
	for i, square := range squares {
		if square <= reach {
			squares[i] = 1
		} else {
			squares[i] = 0
		}
	}
}

// kthSmallest counts from 1. It keeps only the k smallest values so far, because k is mostly small.
func kthSmallest(values []float64, k int) float64 {
	smallest := slices.Sorted(slices.Values(values[:k]))
	for _, v := range values[k:] {
		if v < smallest[k-1] {
			at, _ := slices.BinarySearch(smallest, v)
			smallest = slices.Insert(smallest[:k-1], at, v)
		}
	}
	return smallest[k-1]
}

func (*neighbour) Shape(b Block, unit int) Shape { return windowShape(b.vector("t", unit), 1) }

func (n *neighbour) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	writeWindowValues(n, dst, b, x)
}

func (*neighbour) Jacobian(dst dense.Matrix, _ Block, _, _, _ dense.Matrix) { dst.Fill(nil) }

func (*neighbour) AddGradient(_, _ Block, _, _, _ dense.Matrix) {}
