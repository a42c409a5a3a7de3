package unit

import (
	"math"

	"basislab/models/formula"
)

// These Gaussians tie their widths together, across the inputs or across the units of a block.
// Their fields are the scale, if they have one, and then the centre t.

// RoundGaussian is the unit exp(−½ s²|x − t|²).
var RoundGaussian Kind = derive(
	description{name: "round-gaussian", label: "round Gaussian", family: GaussianFamily},
	roundDistance(ownScale),
	bell,
)

// EqualGaussian is [RoundGaussian] with one s for its block.
var EqualGaussian Kind = derive(
	description{name: "equal-gaussian", label: "equal-width Gaussian", family: GaussianFamily},
	roundDistance(sharedScale),
	bell,
)

// UnitGaussian is the unit exp(−|x − t|²). On the sphere, the length of t sets its width.
var UnitGaussian Kind = derive(
	description{name: "unit-gaussian", label: "unit-scale Gaussian", family: GaussianFamily},
	coordinate{
		fields:  []Field{centreField},
		formula: formula.Scale(2, squaredNorm(fromCentre)),
		shape:   func(b Block, unit int) Shape { return roundShape(b.vector("t", unit), math.Sqrt2) },
	},
	bell,
)

// MetricGaussian is the unit exp(−½ Σ m_j²(x_j − t_j)²), with one m for its block.
var MetricGaussian Kind = derive(
	description{name: "metric-gaussian", label: "shared-metric Gaussian", family: GaussianFamily},
	coordinate{
		fields:  []Field{{Name: "m", Role: Sensitivity, PerInput: true, Shared: true}, centreField},
		formula: metricDistance,
		shape: func(b Block, unit int) Shape {
			return Shape{Weights: b.vector("m", unit), Centre: b.vector("t", unit)}
		},
	},
	bell,
)

// RotatedGaussian is the unit exp(−½|W(x − t)|²), with one W for its block.
// Its axes are not those of the inputs, so it is not of the [GaussianFamily].
var RotatedGaussian Kind = derive(
	description{name: "rotated-gaussian", label: "full-metric Gaussian", family: OtherFamily},
	coordinate{
		fields:      []Field{matrixField("W"), centreField},
		formula:     squaredNorm(formula.Mix("W", fromCentre)),
		shape:       rotatedShape,
		approximate: true,
	},
	bell,
)

// rotatedShape weighs an input by the length of its column of W, which is exact along that input's axis.
func rotatedShape(b Block, unit int) Shape {
	lengths := b.Field(0).ColumnSquares()
	for j, square := range lengths {
		lengths[j] = math.Sqrt(square)
	}
	return Shape{Weights: lengths, Centre: b.vector("t", unit)}
}
