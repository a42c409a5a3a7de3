package hybrid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
)

// prototypeDesign is the shape of a network of class prototypes.
type prototypeDesign struct {
	units  int
	metric []float64
	// ridge and gain turn a least-squares fit to the class indicators into starting weights.
	ridge, gain float64
}

// designTrial is a design with its loss on held rows.
type designTrial struct {
	design prototypeDesign
	loss   float64
}

// designPrototypes tries a few metrics, widths, ridges and gains, and keeps the
// design whose least-squares start has the least log loss on the held rows.
func designPrototypes(job *fit.Job, folds []train.Fold, minUnits int) (prototypeDesign, error) {
	p := job.Problem
	rows := float64(p.Rows())
	units := int(min(rows/rowsPerPrototype, prototypesPerRootRow*math.Sqrt(rows), maxPrototypes))
	units = max(units, p.Classes(), minUnits)

	metrics := candidateMetrics(p.Sample(job.Stream(fit.FoldStream), trialRows))
	trials := make([][]designTrial, len(metrics))
	err := job.Parallel(len(metrics), func(i int) error {
		trials[i] = tryMetric(job, folds, metrics[i], min(units, maxTrialPrototypes+p.Classes()))
		return job.Context.Err()
	})
	if err != nil {
		return prototypeDesign{}, err
	}

	best := leastLoss(slices.Concat(trials...))
	best.units = units
	narrowing := min(math.Pow(max(rows/trialRows, 1), narrowingPower), maxNarrowing)
	best.metric = dense.Scaled(narrowing, best.metric)
	return best, nil
}

func leastLoss(trials []designTrial) prototypeDesign {
	losses := make([]float64, len(trials))
	for i, trial := range trials {
		losses[i] = trial.loss
	}
	return trials[floats.MinIdx(losses)].design
}

// tryMetric tries the designs under one metric, fold after fold, until enough rows have judged them.
func tryMetric(job *fit.Job, folds []train.Fold, metric []float64, units int) []designTrial {
	rng := job.Stream(fit.FoldStream)
	var totals []designTrial
	judged := 0
	for _, fold := range folds {
		fold.Train = fold.Train.Sample(rng, trialRows)
		fold.Held = fold.Held.Sample(rng, trialHeldRows)
		trials := tryDesigns(fold, metric, classCentres(fold.Train, metric, units, rng))
		for i, earlier := range totals {
			trials[i].loss += earlier.loss
		}
		totals = trials

		judged += fold.Held.Rows()
		if judged >= enoughJudgedRows || job.Context.Err() != nil {
			break
		}
	}
	return totals
}

// tryDesigns tries every sharpness, ridge and gain on one fold.
func tryDesigns(fold train.Fold, metric []float64, centres [][]float64) []designTrial {
	var trials []designTrial
	var probabilities dense.Matrix
	for _, sharpness := range designSharpnesses {
		sharpened := dense.Scaled(sharpness, metric)
		gaussians := gaussiansAt(centres, sharpened)
		equations := indicatorEquations(gaussians.Values(fold.Train.X), fold.Train)
		heldValues := gaussians.Values(fold.Held.X)
		for _, ridge := range designRidges {
			fitted := train.OutputLayer(solveIndicators(equations, ridge)).Evaluate(heldValues)
			for _, gain := range designGains {
				scores := fitted.Clone()
				floats.Scale(gain, scores.Data)
				trials = append(trials, designTrial{
					design: prototypeDesign{metric: sharpened, ridge: ridge, gain: gain},
					loss:   fold.Held.Loss(fold.Held.Likelihood.Link(&probabilities, scores)),
				})
			}
		}
	}
	return trials
}

// candidateMetrics weighs the features equally; by how well each separates the
// classes; and, if they look like one kind of measurement, in the user's own units.
func candidateMetrics(p train.Problem) [][]float64 {
	metrics := [][]float64{cluster.Euclidean(p.Features()), separations(p)}
	leastScale := slices.Min(p.Scales)
	if leastScale > 0 && slices.Max(p.Scales) < maxScaleRatio*leastScale {
		metrics = append(metrics, p.Scales)
	}
	for i, metric := range metrics {
		metrics[i] = normalisedMetric(p.X, metric)
	}
	return metrics
}

// separations returns, for each feature, about how far it and its square correlate with the classes beyond chance.
func separations(p train.Problem) []float64 {
	chance := float64(p.Classes()) / float64(p.Rows()) // each squared correlation is about 1/rows
	separations := make([]float64, p.Features())
	squares := make([]float64, p.Rows())
	for j, x := range p.X.RowSlices() {
		floats.MulTo(squares, x, x)
		explained := train.Explained(x, p.Y) + squareShare*train.Explained(squares, p.Y)
		separations[j] = math.Sqrt(max(explained-chanceMultiple*chance, chance/chanceDivisor))
	}
	return separations
}

// normalisedMetric returns the metric scaled so that a typical column of x lies at distance 1 from the mean.
func normalisedMetric(x dense.Matrix, metric []float64) []float64 {
	squaredDistance := 1e-12 // the columns may all be equal
	for j, weight := range metric {
		squaredDistance += weight * weight * stat.PopVariance(x.Row(j), nil)
	}
	return dense.Scaled(1/math.Sqrt(squaredDistance), metric)
}
