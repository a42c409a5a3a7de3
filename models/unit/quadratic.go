package unit

import (
	"slices"

	"basislab/models/formula"
)

// SquareSigmoid is the unit σ(w·x + θ + Σ v_j x_j²) (Flake 1998).
var SquareSigmoid Kind = derive(
	description{name: "square-sigmoid", label: "squared-input unit", family: OtherFamily},
	projectionPlus(
		Field{Name: "v", Role: Sensitivity, PerInput: true},
		formula.Mul(formula.Param("v"), formula.Square(formula.Feature)),
	),
	formula.Logistic,
)

// QuadraticSigmoid is the unit σ(w·x + θ + xᵀVx) (Lee et al. 1986). A block has one V, so each unit takes a block.
var QuadraticSigmoid Kind = derive(
	description{name: "quadratic-sigmoid", label: "higher-order unit", family: OtherFamily},
	projectionPlus(matrixField("V"), formula.Mul(formula.Feature, formula.Mix("V", formula.Feature))),
	formula.Logistic,
)

// projectionPlus is w·x + θ + Σ_j term_j, for a term that reads one more field. Its shape is that of the linear part.
func projectionPlus(field Field, term formula.Expr) coordinate {
	return coordinate{
		fields:      append(slices.Clone(projection.fields), field),
		formula:     formula.Add(projection.formula, formula.Sum(term)),
		shape:       projection.shape,
		approximate: true,
	}
}
