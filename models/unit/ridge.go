package unit

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// Sigmoid is the unit σ(w·x + θ), with σ(z) = 1/(1+e⁻ᶻ).
var Sigmoid Kind = &ridge{About{"sigmoid", "sigmoid", "sigmoid"}, logistic, formula.Apply(formula.OpLogistic, projection)}

// Linear is the unit w·x + θ.
var Linear Kind = &ridge{About{"linear", "linear unit", "other"}, identity, projection}

var (
	projection  = formula.Apply(formula.OpAdd, formula.Apply(formula.OpSumInputs, formula.Apply(formula.OpMul, formula.Param("w"), formula.Feature)), formula.Param("theta"))
	ridgeFields = []Field{{Name: "w", Role: Sensitivity, PerInput: true}, {Name: "theta", Role: Offset}}
)

// ridge is any unit g(w·x + θ).
type ridge struct {
	About
	activation
	formula formula.Expr
}

func (r *ridge) Fields() []Field       { return ridgeFields }
func (r *ridge) Formula() formula.Expr { return r.formula }

func (r *ridge) Shape(b Block, unit int) Shape {
	return Shape{Weights: b.Field(0).Row(unit), Offset: b.Field(1).At(unit, 0), Profile: r.at}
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
