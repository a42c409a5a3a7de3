package unit

import "basislab/models/formula"

// ThinPlate is the unit r² ln r, for r = s|x − t| with one s for its block. It grows without bound, so it has no width.
var ThinPlate Kind = derive(
	description{
		name: "thin-plate", label: "thin plate", family: OtherFamily,
		shortFormula: plainThinPlate(roundDistance(sharedScale).formula),
		noWidth:      true,
	},
	roundDistance(sharedScale),
	guardedThinPlate,
)

// logGuard keeps the logarithm finite at the centre, where the unit is 0.
const logGuard = 1e-300

// plainThinPlate is r² ln r = ½r² ln r², given r².
func plainThinPlate(square formula.Expr) formula.Expr {
	return formula.Mul(formula.Scale(0.5, square), formula.Log(square))
}

func guardedThinPlate(square formula.Expr) formula.Expr {
	guarded := formula.Add(square, formula.Constant(logGuard))
	return formula.Mul(formula.Scale(0.5, square), formula.Log(guarded))
}
