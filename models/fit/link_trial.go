package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// The sketch is a quick model by which links are screened: a line, and some random sigmoids for the curves.
const (
	// sketchRows bounds its rows, and sketchFeatures its features, which are those that explain the most alone.
	sketchRows, sketchFeatures = 500, 30
	// It has a sigmoid for every rowsPerSketchUnit, up to sketchUnits.
	rowsPerSketchUnit, sketchUnits = 5, 30
)

const (
	// varianceFloor, of the mean variance, is added to each row's, so that no row of a tiny mean decides a density.
	varianceFloor = 0.01
	// A miss counts as outlierMultiple times their usualQuantile at most, so that no mistyped value does either.
	usualQuantile, outlierMultiple = 0.9, 3
)

// trial is how a model of one link does on rows that were left out.
type trial struct {
	task Task
	// errors holds, by the task's row, each error of the predicted mean in the user's units.
	errors map[int]float64
	// typicalShare is the median of their sizes, each over its prediction, on the rows that are not 0.
	typicalShare float64
	// logDensity is the mean over those rows, in the user's units, less a constant. The
	// density is Laplace's, and its width follows the mean as the target's family has it.
	logDensity float64
}

// newTrial judges the left-out residuals of a model. trained is its target as it was in training.
func newTrial(task Task, trained models.Variable, residuals []train.Residual) trial {
	target := trained
	if fitsLogarithm(trained) {
		target = retransformed(trained, task, residuals)
	}
	t := trial{task: task, errors: map[int]float64{}}
	widths := relativeWidths(trained, residuals)
	var shares, misses, logWidths, weights []float64
	for i, residual := range residuals {
		y := task.Y[residual.Row]
		prediction := target.Prediction(residual.Score)
		t.errors[residual.Row] = prediction - y
		miss := math.Abs(prediction-y) / widths[i]
		if fitsLogarithm(trained) {
			miss = trained.Scale * math.Abs(trained.Standardise(y)-residual.Score)
			widths[i] = y // the Jacobian of the logarithm
		}
		if y > 0 { // a zero's share is always 1
			shares = append(shares, math.Abs(prediction-y)/prediction)
		}
		misses = append(misses, miss)
		logWidths = append(logWidths, math.Log(widths[i]))
		weights = append(weights, task.Sampling.Weight(residual.Row))
	}

	mostMiss := outlierMultiple * quantile(usualQuantile, misses)
	for i, miss := range misses {
		misses[i] = min(miss, mostMiss)
	}
	t.logDensity = -stat.Mean(logWidths, weights) - math.Log(stat.Mean(misses, weights))
	t.typicalShare = quantile(0.5, shares)
	return t
}

// quantile is NaN if there are no values.
func quantile(share float64, values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)))]
}

// relativeWidths returns the deviation that the target's likelihood gives each row, up to a common factor.
func relativeWidths(target models.Variable, residuals []train.Residual) []float64 {
	distribution := target.Likelihood()
	widths := distribution.Curvatures(distribution.Link(new(dense.Matrix), train.ScoresOf(residuals)))
	floor := varianceFloor * stat.Mean(widths, nil)
	for i, variance := range widths {
		widths[i] = math.Sqrt(variance + floor)
	}
	return widths
}

// errorExcess returns by how many standard errors a trial's squared error exceeds another's, on the rows that both have.
func (t trial) errorExcess(other trial) float64 {
	var differences []float64
	for row := range t.task.Y {
		own, isOwn := t.errors[row]
		theirs, isTheirs := other.errors[row]
		if isOwn && isTheirs {
			weight := t.task.Sampling.Weight(row)
			differences = append(differences, weight*(own*own-theirs*theirs))
		}
	}
	mean, deviation := stat.MeanStdDev(differences, nil)
	return mean / stat.StdErr(deviation, float64(len(differences)))
}

// sketch returns the trial of the quick model under a task's link, on a sample of its rows.
func sketch(ctx context.Context, task Task) (trial, error) {
	task = task.sample(sketchRows)
	task.Sampling.Groups = task.blocks()
	model := new(models.Model)
	p, err := features.Encode(ctx, model, task.rows(), features.Warped)
	if err != nil {
		return trial{}, err
	}
	x := p.X.PickRows(sortFeatures(p.X))
	x = x.PickRows(train.LeadingFeatures(x, p.Y, sketchFeatures))
	if train.TotalVariance(x) > likelihood.LeastNoiseVariance {
		units := min(p.Rows()/rowsPerSketchUnit, sketchUnits)
		x = x.Above(train.RandomSigmoids(x, units, task.linkStream()).Values(x))
	}
	trainer, err := train.FitOutputs(ctx, p.WithX(x))
	if err != nil {
		return trial{}, err
	}
	residuals, err := trainer.LeaveOneOut(ctx)
	if err != nil {
		return trial{}, err
	}
	return newTrial(task, model.Target, residuals), nil
}
