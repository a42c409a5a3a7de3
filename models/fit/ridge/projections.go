package ridge

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/sizesearch"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// ProjectionPursuit learns each unit's curve too.
var ProjectionPursuit = &fit.Recipe{
	Name:     "ppr",
	Summary:  "Projection pursuit: a smooth curve of its own along each learned direction.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    sizesearch.Starter(startCurves).Train,
}

// Fourier is a sum of sines.
var Fourier = &fit.Recipe{
	Name:     "fourier",
	Summary:  "Sine waves whose directions, frequencies and phases are learned.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    startAlongRandomDirections(unit.Sine, 1).Train,
}

// Exponential is a sum of exponentials.
var Exponential = &fit.Recipe{
	Name:     "exponential",
	Summary:  "Exponentials of projections. They grow fast beyond the data.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    startAlongRandomDirections(unit.Exponential, exponentialSlope).Train,
}

const (
	// exponentialSlope keeps a starting exponential within a small factor of 1 on the rows.
	exponentialSlope = 0.2
	// curveSlope keeps most rows among a curve's knots, and curveDeviation is that of its random coefficients.
	curveSlope, curveDeviation = 0.6, 0.3
	// firstCurveField follows a curve's w and θ.
	firstCurveField = 2
)

// randomRidges returns units of a kind whose first fields are w and θ. Those are
// a random sigmoid's, times slope, and any other fields are 0.
func randomRidges(kind unit.Kind, slope float64, p train.Problem, units int, rng *rand.Rand) unit.Block {
	sigmoids := train.RandomSigmoids(p.X, units, rng)
	block := unit.ZeroBlock(kind, units, p.Features())
	floats.ScaleTo(block.Params[:len(sigmoids.Params)], slope, sigmoids.Params)
	return block
}

func startAlongRandomDirections(kind unit.Kind, slope float64) sizesearch.Starter {
	return func(_ *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
		return []unit.Block{randomRidges(kind, slope, p, units, rng)}
	}
}

func startCurves(_ *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	curves := randomRidges(unit.Curve, curveSlope, p, units, rng)
	for field := firstCurveField; field < len(unit.Curve.Fields()); field++ {
		coefficients := curves.Field(field).Data
		for k := range coefficients {
			coefficients[k] = curveDeviation * rng.NormFloat64()
		}
	}
	return []unit.Block{curves}
}
