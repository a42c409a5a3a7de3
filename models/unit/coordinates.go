package unit

import (
	"math"
	"slices"

	"basislab/models/formula"
)

// coordinate is the one number that a unit makes of its inputs, before its profile applies.
type coordinate struct {
	// fields are those that it reads.
	fields []Field
	// formula is the projection or, for a radial unit, the squared distance.
	formula formula.Expr
	// shape gives a unit's Weights, and its Centre or Offset.
	shape func(b Block, unit int) Shape
	// approximate marks a coordinate that shape does not describe exactly.
	approximate bool
}

// The fields and terms that many kinds have.
var (
	weightsField   = Field{Name: "w", Role: Sensitivity, PerInput: true}
	thresholdField = Field{Name: "theta", Symbol: "θ", Role: Offset}
	centreField    = Field{Name: "t", Role: Position, PerInput: true}
	ownScale       = Field{Name: "s", Role: Offset}
	sharedScale    = Field{Name: "s", Role: Offset, Shared: true}

	// weightedSum is w·x.
	weightedSum = formula.Sum(formula.Mul(formula.Param("w"), formula.Feature))
	// fromCentre is x_j − t_j.
	fromCentre = formula.Sub(formula.Feature, formula.Param("t"))
)

// matrixField is an inputs × inputs matrix that the units of a block share.
func matrixField(name string) Field {
	return Field{Name: name, Role: Sensitivity, PerInput: true, Shared: true, Square: true}
}

// projection is w·x + θ.
var projection = coordinate{
	fields:  []Field{weightsField, thresholdField},
	formula: formula.Add(weightedSum, formula.Param("theta")),
	shape: func(b Block, unit int) Shape {
		return Shape{Weights: b.Field(0).Row(unit), Offset: b.Field(1).At(unit, 0)}
	},
}

// roundDistance is s²|x − t|². The field of s is ownScale or sharedScale.
func roundDistance(scale Field) coordinate {
	return coordinate{
		fields:  []Field{scale, centreField},
		formula: formula.Mul(formula.Square(formula.Param("s")), squaredNorm(fromCentre)),
		shape: func(b Block, unit int) Shape {
			return roundShape(b.vector("t", unit), math.Abs(b.scalar("s", unit)))
		},
	}
}

// roundShape has the same weight on every input.
func roundShape(centre []float64, weight float64) Shape {
	return Shape{Centre: centre, Weights: slices.Repeat([]float64{weight}, len(centre))}
}

// squaredNorm is Σ_j term_j².
func squaredNorm(term formula.Expr) formula.Expr { return formula.Sum(formula.Square(term)) }
