package unit

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// Gaussian is the unit exp(−½ Σ m_j²(x_j − t_j)²), with a centre t and a
// diagonal metric m of its own.
var Gaussian Kind = &gaussian{description{
	name: "gaussian", label: "Gaussian", family: GaussianFamily,
	fields:  []Field{{Name: "m", Role: Sensitivity, PerInput: true}, centreField},
	formula: bell(metricDistance),
}}

// metricDistance is Σ m_j²(x_j − t_j)².
var metricDistance = squaredNorm(formula.Mul(formula.Param("m"), fromCentre))

// bell is exp(−½r²), given r².
func bell(square formula.Expr) formula.Expr { return formula.Exp(formula.Scale(-0.5, square)) }

// bellProfile is exp(−½r²), given r.
func bellProfile(r float64) float64 { return math.Exp(-r * r / 2) }

// gaussian is written by hand, because the default fit spends its time in it.
type gaussian struct{ description }

func (*gaussian) Shape(b Block, unit int) Shape {
	return Shape{Weights: b.Field(0).Row(unit), Centre: b.Field(1).Row(unit), Profile: bellProfile}
}

func (*gaussian) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	metrics := b.Field(0)
	centres := b.Field(1)
	for k := range b.Units {
		row := dst.Row(k)
		x.SquaredDistances(row, metrics.Row(k), centres.Row(k))
		simd.Exp(row, -0.5)
	}
}

// Jacobian uses ∂φ/∂m = −φ·m(x − t)² and ∂φ/∂t = φ·m²(x − t).
func (*gaussian) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	metrics := b.Field(0)
	centres := b.Field(1)
	for k := range b.Units {
		weighted := scale.Row(k)
		formula.ChainExp(weighted, values.Row(k))
		for j, m := range metrics.Row(k) {
			t := centres.At(k, j)
			byMetric := dst.Row(k*b.Inputs + j)
			simd.MulAffine(byMetric, weighted, x.Row(j), m, t)
			simd.MulAffine(byMetric, byMetric, x.Row(j), -1, t)
			byCentre := dst.Row((b.Units+k)*b.Inputs + j)
			simd.MulAffine(byCentre, weighted, x.Row(j), m*m, t)
		}
	}
}

// AddGradient needs only the moments S_n = Σ_r scale_r·φ_r·x_rⁿ for n = 0, 1, 2, which are matrix products:
//
//	Σ_r scale_r·∂φ/∂t = m²(S₁ − t·S₀)
//	Σ_r scale_r·∂φ/∂m = −m(S₂ − 2t·S₁ + t²·S₀)
func (*gaussian) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	for k := range b.Units {
		formula.ChainExp(scale.Row(k), values.Row(k))
	}
	sums := momentBuffers.Get().(*moments)
	defer momentBuffers.Put(sums)
	sums.take(scale, x)
	s1, s2 := sums.first.Data, sums.second.Data
	m := b.Field(0).Data
	t := b.Field(1).Data
	byMetric := dst.Field(0).Data
	byCentre := dst.Field(1).Data
	for k := range b.Units {
		s0 := floats.Sum(scale.Row(k))
		for i := k * b.Inputs; i < (k+1)*b.Inputs; i++ {
			byCentre[i] += m[i] * m[i] * (s1[i] - t[i]*s0)
			byMetric[i] -= m[i] * (s2[i] - t[i]*(2*s1[i]-t[i]*s0))
		}
	}
}

// moments holds Σ_r weights_kr·x_jr and Σ_r weights_kr·x_jr², by unit k and then input j.
type moments struct {
	first, second dense.Matrix
	squares       dense.Matrix // of x
}

// momentBuffers spares the garbage collector, since a training takes thousands of gradients.
var momentBuffers = sync.Pool{New: func() any { return new(moments) }}

func (m *moments) take(weights, x dense.Matrix) {
	m.squares.Resize(x.Rows, x.Cols)
	for j := range x.Rows {
		simd.MulAffine(m.squares.Row(j), x.Row(j), x.Row(j), 1, 0)
	}
	writeDots(&m.first, weights, x)
	writeDots(&m.second, weights, m.squares)
}

func writeDots(dst *dense.Matrix, a, b dense.Matrix) {
	dst.Resize(a.Rows, b.Rows)
	dst.Fill(nil)
	dst.AddDots(1, a, b)
}
