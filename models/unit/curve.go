package unit

import (
	"strconv"

	"gonum.org/v1/gonum/floats"

	"basislab/models/formula"
)

// Curve is a smooth function of a projection z = w·x + θ: a line, and a step at each knot.
//
//	a0·z + Σ a_i·σ(CurveSteepness·(z − knot_i))
var Curve Kind = derive(
	description{
		name: "curve", label: "ridge function", family: OtherFamily,
		fields:       curveFields(),
		shortFormula: formula.Named("g", projection.formula), // Its ten terms would not fit on a line.
	},
	projection,
	curveProfile,
)

// CurveKnots are where the steps of a [Curve] lie. They span a standardised input.
var CurveKnots = floats.Span(make([]float64, 9), -2, 2)

// CurveSteepness makes neighbouring steps overlap.
const CurveSteepness = 4

// curveFields lists a0, a1, …: the slope of the line, then the height of each step.
func curveFields() []Field {
	var fields []Field
	for i := range len(CurveKnots) + 1 {
		fields = append(fields, Field{Name: "a" + strconv.Itoa(i), Role: OutputWeight})
	}
	return fields
}

func curveProfile(z formula.Expr) formula.Expr {
	fields := curveFields()
	curve := formula.Mul(formula.Param(fields[0].Name), z)
	for i, knot := range CurveKnots {
		height := formula.Param(fields[i+1].Name)
		fromKnot := formula.Sub(z, formula.Constant(knot))
		step := formula.Logistic(formula.Scale(CurveSteepness, fromKnot))
		curve = formula.Add(curve, formula.Mul(height, step))
	}
	return curve
}
