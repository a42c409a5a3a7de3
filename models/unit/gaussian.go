package unit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// Gaussian is the unit exp(−½ Σ m_j²(x_j − t_j)²), with a centre t and a
// diagonal metric m of its own.
var Gaussian Kind = gaussian{About{"gaussian", "Gaussian", "gaussian"}}

type gaussian struct{ About }

var gaussianFields = []Field{{Name: "m", Role: Sensitivity, PerInput: true}, {Name: "t", Role: Position, PerInput: true}}

func (gaussian) Fields() []Field { return gaussianFields }

func (gaussian) Formula() formula.Expr {
	term := formula.Apply(formula.OpSquare, formula.Apply(formula.OpMul, formula.Param("m"), formula.Apply(formula.OpSub, formula.Feature, formula.Param("t"))))
	return formula.Apply(formula.OpExp, formula.Apply(formula.OpMul, formula.Constant(-0.5), formula.Apply(formula.OpSumInputs, term)))
}

func (gaussian) Shape(b Block, unit int) Shape {
	return Shape{Weights: b.Field(0).Row(unit), Centre: b.Field(1).Row(unit), Profile: func(r float64) float64 { return math.Exp(-r * r / 2) }}
}

func (gaussian) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	m, t := b.Field(0), b.Field(1)
	for k := range b.Units {
		row := dst.Row(k)
		x.SquaredDistances(row, m.Row(k), t.Row(k))
		simd.Exp(row, -0.5)
	}
}

// Jacobian uses ∂φ/∂t = φ·m²(x − t) and ∂φ/∂m = −φ·m(x − t)².
func (gaussian) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	m, t := b.Field(0), b.Field(1)
	for k := range b.Units {
		weighted := scale.Row(k)
		simd.MulAffine(weighted, weighted, values.Row(k), 1, 0)
		for j, metric := range m.Row(k) {
			byMetric, byCentre := dst.Row(k*b.Inputs+j), dst.Row((b.Units+k)*b.Inputs+j)
			simd.MulAffine(byMetric, weighted, x.Row(j), metric, t.At(k, j))
			simd.MulAffine(byMetric, byMetric, x.Row(j), -1, t.At(k, j))
			simd.MulAffine(byCentre, weighted, x.Row(j), metric*metric, t.At(k, j))
		}
	}
}

// AddGradient needs only the weighted sums of 1, x and x², which are matrix products.
func (gaussian) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	squares := dense.New(x.Rows, x.Cols)
	for j := range x.Rows {
		simd.AddSquare(squares.Row(j), x.Row(j), 1, 0)
	}
	for k := range b.Units {
		simd.MulAffine(scale.Row(k), scale.Row(k), values.Row(k), 1, 0)
	}
	first, second := dense.New(b.Units, b.Inputs), dense.New(b.Units, b.Inputs)
	first.AddDots(1, scale, x)
	second.AddDots(1, scale, squares)
	m, t, byMetric, byCentre := b.Field(0).Data, b.Field(1).Data, dst.Field(0).Data, dst.Field(1).Data
	for k := range b.Units {
		total := floats.Sum(scale.Row(k))
		for i := k * b.Inputs; i < (k+1)*b.Inputs; i++ {
			byCentre[i] += m[i] * m[i] * (first.Data[i] - t[i]*total)
			byMetric[i] -= m[i] * (second.Data[i] - t[i]*(2*first.Data[i]-t[i]*total))
		}
	}
}
