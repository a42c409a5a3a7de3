package unit

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"basislab/models/formula"
)

// The other ridge units of both papers.
var (
	// Exponential is exp(w·x + θ).
	Exponential Kind = &ridge{About{"exponential", "exponential", "other"}, exponential, formula.Apply(formula.OpExp, projection)}
	// Sine is sin(w·x + θ).
	Sine Kind = derive(About{"sine", "sine", "other"}, flat, unary(formula.OpSine))
	// ConstrainedSigmoid is σ(w·x − |w|²/4 − 1), which on the sphere is σ(−|x − w/2|²).
	ConstrainedSigmoid Kind = derive(About{"constrained-sigmoid", "constrained sigmoid", "sigmoid"}, geometry{
		ridgeFields[:1], sub(total(mul(formula.Param("w"), formula.Feature)), add(times(0.25, total(squared(formula.Param("w")))), formula.Constant(1))),
		func(b Block, unit int) Shape {
			w := b.row("w", unit)
			return Shape{Weights: w, Offset: -floats.Dot(w, w)/4 - 1}
		}, false,
	}, unary(formula.OpLogistic))
	// SquareSigmoid is σ(w·x + θ + Σ v_j x_j²) (Flake 1998).
	SquareSigmoid Kind = derive(About{"square-sigmoid", "squared-input unit", "other"},
		flat.plus(Field{Name: "v", Role: Sensitivity, PerInput: true}, mul(formula.Param("v"), squared(formula.Feature))), unary(formula.OpLogistic))
	// QuadraticSigmoid is σ(w·x + θ + xᵀVx) (Lee et al. 1986). A block has one V, so each unit takes a block.
	QuadraticSigmoid Kind = derive(About{"quadratic-sigmoid", "higher-order unit", "other"},
		flat.plus(squareField("V"), mul(formula.Feature, formula.Mix("V", formula.Feature))), unary(formula.OpLogistic))
	// Curve is a smooth function of a projection z: a0·z + Σ a_i·σ(CurveSteepness·(z − knot_i)).
	Curve Kind = derive(About{"curve", "ridge function", "other"}, flat, curveProfile, curveFields()...)
)

// The other radial units. Their fields start with the scale, if they have one, then the centre t.
var (
	// RoundGaussian is exp(−½ s²|x − t|²), and EqualGaussian is the same with one s for its block.
	RoundGaussian Kind = derive(About{"round-gaussian", "round Gaussian", "gaussian"}, round(false), bell)
	EqualGaussian Kind = derive(About{"equal-gaussian", "equal-width Gaussian", "gaussian"}, round(true), bell)
	// UnitGaussian is exp(−|x − t|²). On the sphere, the length of t sets its width.
	UnitGaussian Kind = derive(About{"unit-gaussian", "unit-scale Gaussian", "gaussian"}, geometry{
		[]Field{centreField}, times(2, total(squared(fromCentre))),
		func(b Block, unit int) Shape {
			return Shape{Weights: slices.Repeat([]float64{math.Sqrt2}, b.Inputs), Centre: b.row("t", unit)}
		}, false,
	}, bell)
	// MetricGaussian is exp(−½ Σ m_j²(x_j − t_j)²), with one m for its block.
	MetricGaussian Kind = derive(About{"metric-gaussian", "shared-metric Gaussian", "gaussian"}, geometry{
		[]Field{{Name: "m", Role: Sensitivity, PerInput: true, Shared: true}, centreField}, total(squared(mul(formula.Param("m"), fromCentre))),
		func(b Block, unit int) Shape { return Shape{Weights: b.row("m", unit), Centre: b.row("t", unit)} }, false,
	}, bell)
	// RotatedGaussian is exp(−½|W(x − t)|²), with one W for its block.
	RotatedGaussian Kind = derive(About{"rotated-gaussian", "full-metric Gaussian", "other"}, geometry{
		[]Field{squareField("W"), centreField}, total(squared(formula.Mix("W", fromCentre))),
		func(b Block, unit int) Shape {
			lengths := b.Field(0).ColumnSquares()
			for j, square := range lengths {
				lengths[j] = math.Sqrt(square)
			}
			return Shape{Weights: lengths, Centre: b.row("t", unit)}
		}, true,
	}, bell)
	// ThinPlate is r² ln r, for r = s|x − t|.
	ThinPlate Kind = derive(About{"thin-plate", "thin plate", "other"}, round(true), func(q formula.Expr) formula.Expr {
		return mul(times(0.5, q), formula.Apply(formula.OpLog, add(q, formula.Constant(1e-300))))
	})
	// These are three Gaussians on one centre, of scales s, p·s and q·s and of heights 1, a and b.
	// The scales are each unit's own, the same for all, or in the ratio 1 : 2 : 4.
	FreeScales   = threeScales("free-scales", false, formula.Param("p"), formula.Param("q"))
	CommonScales = threeScales("common-scales", true, formula.Param("p"), formula.Param("q"))
	RatioScales  = threeScales("ratio-scales", false, formula.Constant(2), formula.Constant(4))
)

var (
	fromCentre = sub(formula.Feature, formula.Param("t"))
	flat       = geometry{ridgeFields, projection, func(b Block, unit int) Shape {
		return Shape{Weights: b.row("w", unit), Offset: b.number("theta", unit)}
	}, false}
)

func (g geometry) plus(f Field, term formula.Expr) geometry {
	return geometry{append(slices.Clone(g.fields), f), add(g.inner, total(term)), g.place, true}
}

func squareField(name string) Field {
	return Field{Name: name, Role: Sensitivity, PerInput: true, Shared: true, Square: true}
}

func round(shared bool) geometry {
	return geometry{
		[]Field{{Name: "s", Role: Offset, Shared: shared}, centreField}, mul(squared(formula.Param("s")), total(squared(fromCentre))),
		func(b Block, unit int) Shape {
			return Shape{Weights: slices.Repeat([]float64{math.Abs(b.number("s", unit))}, b.Inputs), Centre: b.row("t", unit)}
		}, false,
	}
}

func bell(square formula.Expr) formula.Expr { return formula.Apply(formula.OpExp, times(-0.5, square)) }

func threeScales(name string, shared bool, p, q formula.Expr) Kind {
	fields := []Field{{Name: "a", Role: OutputWeight}, {Name: "b", Role: OutputWeight}}
	if p.Op == formula.OpParam {
		fields = append(fields, Field{Name: "p", Role: Offset, Shared: shared}, Field{Name: "q", Role: Offset, Shared: shared})
	}
	return derive(About{name, "three-scale unit", "other"}, round(shared), func(square formula.Expr) formula.Expr {
		return add(add(bell(square), mul(formula.Param("a"), bell(mul(squared(p), square)))), mul(formula.Param("b"), bell(mul(squared(q), square))))
	}, fields...)
}

// CurveKnots are where the steps of a [Curve] lie. They span a standardised input.
var CurveKnots = floats.Span(make([]float64, 9), -2, 2)

// CurveSteepness makes neighbouring steps overlap.
const CurveSteepness = 4

func curveFields() (fields []Field) {
	for i := range len(CurveKnots) + 1 {
		fields = append(fields, Field{Name: "a" + strconv.Itoa(i), Role: OutputWeight})
	}
	return fields
}

func curveProfile(z formula.Expr) formula.Expr {
	fields := curveFields()
	curve := mul(formula.Param(fields[0].Name), z)
	for i, knot := range CurveKnots {
		curve = add(curve, mul(formula.Param(fields[i+1].Name), formula.Apply(formula.OpLogistic, times(CurveSteepness, sub(z, formula.Constant(knot))))))
	}
	return curve
}
