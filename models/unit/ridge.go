package unit

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// Sigmoid is the unit σ(w·x + θ), with σ(z) = 1/(1+e⁻ᶻ).
var Sigmoid Kind = &ridge{
	description: description{
		name: "sigmoid", label: "sigmoid", family: SigmoidFamily,
		fields:  projection.fields,
		formula: formula.Logistic(projection.formula),
	},
	activation: logistic,
}

// Linear is the unit w·x + θ.
var Linear Kind = &ridge{
	description: description{
		name: "linear", label: "linear unit", family: OtherFamily,
		fields:  projection.fields,
		formula: projection.formula,
	},
	activation: identity,
}

// Exponential is the unit exp(w·x + θ).
var Exponential Kind = &ridge{
	description: description{
		name: "exponential", label: "exponential", family: OtherFamily,
		fields:  projection.fields,
		formula: formula.Exp(projection.formula),
	},
	activation: exponential,
}

// ridge is a kind g(w·x + θ), written by hand so that a whole block is one matrix product.
type ridge struct {
	description
	activation lastStep
}

func (r *ridge) Shape(b Block, unit int) Shape {
	s := projection.shape(b, unit)
	s.Profile = r.activation.at
	return s
}

func (r *ridge) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	weights := b.Field(0)
	thresholds := b.Field(1).Data
	dst.Fill(thresholds)
	dst.AddProduct(1, weights, x)
	for k := range b.Units {
		r.activation.apply(dst.Row(k))
	}
}

// Jacobian uses ∂φ/∂θ = g′ and ∂φ/∂w_j = g′·x_j.
func (r *ridge) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	firstThreshold := b.Units * b.Inputs
	for k := range b.Units {
		byThreshold := scale.Row(k)
		r.activation.chain(byThreshold, values.Row(k))
		for j := range b.Inputs {
			simd.MulAffine(dst.Row(k*b.Inputs+j), byThreshold, x.Row(j), 1, 0)
		}
		copy(dst.Row(firstThreshold+k), byThreshold)
	}
}

func (r *ridge) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	byWeights := dst.Field(0)
	byThreshold := dst.Field(1).Data
	for k := range b.Units {
		r.activation.chain(scale.Row(k), values.Row(k))
		byThreshold[k] += floats.Sum(scale.Row(k))
	}
	byWeights.AddDots(1, scale, x)
}
