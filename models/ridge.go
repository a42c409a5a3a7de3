package models

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Sigmoid is the unit σ(w·x + θ), with σ(z) = 1/(1+e⁻ᶻ).
var Sigmoid Kind = &ridge{
	name: "sigmoid", formula: Apply(OpLogistic, projection),
	profile:  func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
	activate: simd.Logistic,
	chain: func(scale, values []float64) { // σ′ = σ(1 − σ)
		simd.MulAffine(scale, scale, values, 1, 0)
		simd.MulAffine(scale, scale, values, -1, 1)
	},
}

// Linear is the unit w·x + θ.
var Linear Kind = &ridge{
	name: "linear", formula: projection,
	profile:  func(z float64) float64 { return z },
	activate: func([]float64) {},
	chain:    func(_, _ []float64) {},
}

var (
	projection  = Apply(OpAdd, Apply(OpSumInputs, Apply(OpMul, Param("w"), Feature)), Param("theta"))
	ridgeFields = []Field{{Name: "w", Role: Sensitivity, PerInput: true}, {Name: "theta", Role: Offset}}
)

// ridge is any unit g(w·x + θ).
type ridge struct {
	name     string
	formula  Expr
	profile  func(z float64) float64
	activate func(z []float64)             // g, in place
	chain    func(scale, values []float64) // multiplies scale by g′, given g
}

func (r *ridge) Name() string    { return r.name }
func (r *ridge) Fields() []Field { return ridgeFields }
func (r *ridge) Formula() Expr   { return r.formula }

func (r *ridge) Shape(b Block, unit int) Shape {
	return Shape{Weights: b.Field(0).Row(unit), Offset: b.Field(1).At(unit, 0), Profile: r.profile}
}

func (r *ridge) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	dst.Fill(b.Field(1).Data)
	dst.AddProduct(1, b.Field(0), x)
	for k := range b.Units {
		r.activate(dst.Row(k))
	}
}

func (r *ridge) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	for k := range b.Units {
		slope := scale.Row(k)
		r.chain(slope, values.Row(k))
		for j := range b.Inputs {
			simd.MulAffine(dst.Row(k*b.Inputs+j), slope, x.Row(j), 1, 0)
		}
		copy(dst.Row(b.Units*b.Inputs+k), slope)
	}
}

func (r *ridge) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	theta := dst.Field(1).Data
	for k := range b.Units {
		r.chain(scale.Row(k), values.Row(k))
		theta[k] += floats.Sum(scale.Row(k))
	}
	dst.Field(0).AddDots(1, scale, x)
}
