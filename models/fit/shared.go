package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/features"
	"basislab/models/fit/mixed"
	"basislab/models/fit/train"
)

// runWithSharedErrors is [Recipe.run] for rows that may share errors. A recipe takes every row for new evidence, so
// it would learn each subject's own error as a function of whatever tells the subjects apart. It is therefore
// run on rows that have been made to behave as independent ones do, in up to two steps:
//
//  1. Each row is weighted by what it adds to its group, or to its stretch of time. That is right for the effects
//     which lie between groups, and too cautious for those within them.
//  2. The part of each error that the other rows predict is taken out of the target, and the recipe runs again at
//     full weight. That is one step of generalised least squares, from the first fit and the mixed model.
//
// Both keep a group whole in every inner split. The second needs least squares.
func (r *Recipe) runWithSharedErrors(job *Job, d mixed.Dependence) (*Outcome, error) {
	if d.IsZero() {
		return r.run(job)
	}
	plain := job.Problem
	defer func() { job.Problem = plain }()
	estimate := mixed.Fit(plain.X, plain.Labels(), d)
	if r.UnitOnEachRow {
		return r.runUnweighted(job, estimate)
	}

	job.Problem.Groups = d.Blocks()
	job.Problem.Weights = firstWeights(plain, estimate)
	first, err := r.run(job)
	if err != nil {
		return nil, err
	}
	if !plain.Likelihood.IsLeastSquares() {
		widenForFewGroups(first.Residuals, estimate)
		return first, nil
	}

	firstScores := first.scores(plain.X)
	residuals := plain.Y.Clone()
	floats.Sub(residuals.Data, firstScores.Data)
	estimate = mixed.Fit(plain.X.Above(firstScores), residuals, d)
	outcome := first
	if secondStepPays(job.Problem, estimate) {
		floats.Add(estimate.Fitted.Data, firstScores.Data)
		job.restart()
		job.Problem.Weights = nil
		job.Problem.Y = decorrelated(plain.Y, estimate)
		if outcome, err = r.run(job); err != nil {
			return nil, err
		}
		// The second fit's own residuals lack the shared errors. Leaving a group out is taken to cost it what it cost the first.
		optimism := rootMeanSquare(first.Residuals) / rootMeanSquare(plain.Residuals(firstScores.Data))
		outcome.Residuals = plain.Residuals(outcome.scores(plain.X).Data)
		scaleSizes(outcome.Residuals, max(optimism, 1))
	}
	widenForFewGroups(outcome.Residuals, estimate)
	return outcome, nil
}

// runUnweighted serves a recipe that takes no weights or groups. It has only the second step, from the mixed model alone.
func (r *Recipe) runUnweighted(job *Job, estimate mixed.Estimate) (*Outcome, error) {
	plain := job.Problem
	if !estimate.IsShared() || !plain.Likelihood.IsLeastSquares() {
		return r.run(job)
	}
	job.Problem.Y = decorrelated(plain.Y, estimate)
	outcome, err := r.run(job)
	if err != nil {
		return nil, err
	}
	outcome.Residuals = plain.Residuals(estimate.Fitted.Data)
	widenForFewGroups(outcome.Residuals, estimate)
	return outcome, nil
}

func (o *Outcome) scores(x dense.Matrix) dense.Matrix { return o.Network.Evaluate(o.Sphere.Apply(x)) }

// leastEffectiveRows is the least total weight. A random walk is worth about one row, on which no recipe can run.
const leastEffectiveRows = 5

// firstWeights returns the rows' weights for the first step, or nil. Where no second step can follow, they are only
// as low as the effects that the mixed model sees call for or, if it sees none, as the slowest feature does.
func firstWeights(p train.Problem, estimate mixed.Estimate) []float64 {
	if !estimate.IsShared() {
		return nil
	}
	weights := estimate.Weights()
	effectiveRows := floats.Sum(weights)
	if !p.Likelihood.IsLeastSquares() {
		effectiveRows = max(effectiveRows, float64(p.Rows())/max(designEffectOf(p, estimate), 1))
	}
	effectiveRows = max(effectiveRows, min(leastEffectiveRows, float64(p.Rows())))
	floats.Scale(effectiveRows/floats.Sum(weights), weights)
	return weights
}

// leastExplained is the share of the target's variance below which the mixed model is taken to see no effect.
const leastExplained = 0.02

func designEffectOf(p train.Problem, estimate mixed.Estimate) float64 {
	if train.TotalVariance(estimate.Fitted) > leastExplained*train.TotalVariance(p.Labels()) {
		return estimate.DesignEffect(estimate.Fitted)
	}
	largest := 0.0
	for j := range p.Features() {
		largest = max(largest, estimate.DesignEffect(p.X.RowRange(j, j+1)))
	}
	return largest
}

// leastWeightGain is the factor by which the first step's weights must prove too low to be worth a second fit.
const leastWeightGain = 1.5

// secondStepPays reports whether the first step, which fitted p, left something to find. estimate is from its residuals.
func secondStepPays(p train.Problem, estimate mixed.Estimate) bool {
	if floats.Sum(estimate.Weights()) > leastWeightGain*p.TotalWeight() {
		return true
	}
	return estimate.IsShared() && variesWithinGroups(p)
}

func variesWithinGroups(p train.Problem) bool {
	for _, group := range mixed.Runs(p.Groups) {
		if slices.ContainsFunc(p.X.PickCols(group).RowSlices(), dense.Varies) {
			return true
		}
	}
	return false
}

// decorrelated returns the estimate's fit, plus the part of each row's error that is its own.
func decorrelated(y dense.Matrix, estimate mixed.Estimate) dense.Matrix {
	adjusted := y.Clone()
	floats.Sub(adjusted.Data, estimate.Fitted.Data)
	estimate.Decorrelate(adjusted.Data)
	floats.Add(adjusted.Data, estimate.Fitted.Data)
	return adjusted
}

// widenForFewGroups allows for residuals that are many, but tell of few independent errors. Their quantile is then
// as uncertain as that of so few, which for normal errors Student's t makes up for.
func widenForFewGroups(residuals []train.Residual, estimate mixed.Estimate) {
	if !estimate.IsShared() {
		return
	}
	effectiveRows := max(floats.Sum(estimate.Weights()), leastEffectiveRows)
	const upperTail = (1 + models.Coverage) / 2
	student := distuv.StudentsT{Sigma: 1, Nu: effectiveRows - 1}
	scaleSizes(residuals, student.Quantile(upperTail)/distuv.UnitNormal.Quantile(upperTail))
}

func scaleSizes(residuals []train.Residual, factor float64) {
	for r := range residuals {
		residuals[r].Size *= factor
	}
}

// rootMeanSquare is never 0, so that it can divide.
func rootMeanSquare(residuals []train.Residual) float64 {
	const trace = 1e-12
	squares := make([]float64, len(residuals))
	for r, residual := range residuals {
		squares[r] = residual.Size * residual.Size
	}
	return math.Sqrt(stat.Mean(squares, nil)) + trace
}

// SharedVariance returns the share of the target's variance that lies in errors which the task's rows have in common.
// It is 0 unless the evidence favours such errors. It looks at a bounded sample of the rows.
func SharedVariance(ctx context.Context, task Task) (float64, error) {
	task = task.WithRows(task.Dependence.Sample())
	if !dense.Varies(task.Y) {
		return 0, nil
	}
	rows := features.Rows{Inputs: task.Inputs, Target: task.Target, Raw: task.Raw, Y: task.Y}
	p, err := features.Encode(ctx, new(models.Model), rows, features.Warped)
	if err != nil {
		return 0, err
	}
	return mixed.Fit(p.X, p.Labels(), task.Dependence).SharedVariance / train.TotalVariance(p.Labels()), nil
}
