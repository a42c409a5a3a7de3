package ridge

import (
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// Additive is a generalised additive model, fitted by ridge regression on a basis of curves.
var Additive = &fit.Recipe{
	Name:    "additive",
	Summary: "A smooth curve of each input, added up, with no interactions.",
	Scaling: features.Warped,
	Limit:   limitAdditive,
	Train:   fitAdditive,
}

// maxAdditiveFeatures bounds the normal equations, at ten terms for each.
const maxAdditiveFeatures = 200

// additiveRidges run from nearly none to nearly a constant.
var additiveRidges = []float64{1e-4, 1e-2, 0.1, 1, 10, 100}

func limitAdditive(job *fit.Job) error {
	if job.Problem.Features() > maxAdditiveFeatures {
		const text = "has ten weights for each feature, and takes %d features at most, not %d"
		return message.Errorf(text, maxAdditiveFeatures, job.Problem.Features())
	}
	return nil
}

func fitAdditive(job *fit.Job) (*fit.Outcome, error) {
	job.Progress.Advance("Fitting the curves", 0)
	p := job.Problem.Sample(job.Stream(fit.FoldStream), train.TrainingRows)
	terms := len(unit.CurveKnots) + 1 // a line, and a step at each knot

	// The basis has a curve for each term of each feature.
	oneTermEach := dense.Identity(terms)
	basis := curvesAlongAxes(p.Features(), terms, func(int) dense.Matrix { return oneTermEach })
	best := train.Ridge(basis.Values(p.X), p.Labels(), p.Sampling, additiveRidges...)
	if !best.Solved() {
		return nil, fit.ErrOverflow
	}

	// The model gathers a feature's terms into one curve for each output.
	coefficients := best.Weights
	curves := curvesAlongAxes(p.Features(), p.Outputs(), func(feature int) dense.Matrix {
		return coefficients.ColRange(feature*terms, (feature+1)*terms)
	})
	best.Units = []unit.Block{curves}
	best.Weights = dense.New(p.Outputs(), curves.Units)
	for k := range curves.Units {
		best.Weights.Set(k%p.Outputs(), k, 1)
	}
	return fit.OutcomeOf(best, p)
}

// curvesAlongAxes gives each feature so many curves. coefficientsOf returns theirs, a row for each curve.
func curvesAlongAxes(features, curvesEach int, coefficientsOf func(feature int) dense.Matrix) unit.Block {
	curves := unit.ZeroBlock(unit.Curve, features*curvesEach, features)
	directions := curves.Field(0)
	for feature := range features {
		for curve, coefficients := range coefficientsOf(feature).RowSlices() {
			k := feature*curvesEach + curve
			directions.Set(k, feature, 1)
			for term, coefficient := range coefficients {
				curves.Field(firstCurveField + term).Data[k] = coefficient
			}
		}
	}
	return curves
}
