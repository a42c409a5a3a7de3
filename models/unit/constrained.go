package unit

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/formula"
)

// ConstrainedSigmoid is the unit σ(w·x − |w|²/4 − 1), which on the sphere is σ(−|x − w/2|²).
var ConstrainedSigmoid Kind = derive(
	description{name: "constrained-sigmoid", label: "constrained sigmoid", family: SigmoidFamily},
	constrainedProjection(),
	formula.Logistic,
)

// constrainedProjection is a projection whose threshold follows from its weights.
func constrainedProjection() coordinate {
	quarterNorm := formula.Scale(0.25, squaredNorm(formula.Param("w")))
	return coordinate{
		fields:  []Field{weightsField},
		formula: formula.Sub(weightedSum, formula.Add(quarterNorm, formula.Constant(1))),
		shape: func(b Block, unit int) Shape {
			w := b.vector("w", unit)
			return Shape{Weights: w, Offset: -floats.Dot(w, w)/4 - 1}
		},
	}
}
