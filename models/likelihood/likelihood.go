// Package likelihood says how a target depends on a network's outputs, which
// are called scores. It holds all that training needs to know about a kind of
// target, so that no trainer asks which task it has.
//
// There is a file for each likelihood: gaussian.go for a number or its logarithm,
// quasi.go and families.go for counts and proportions, and softmax.go for classes.
// To add one, implement [Likelihood] or a family of [Quasi], give it a rule in
// models.Likelihoods, and list it in likelihood_test.go, which checks its derivatives.
//
// Every matrix here has a column for each row of the table. Scores and
// gradients have a row for each output. Targets (y) and predictions have one
// row for a number, and a row for each class with its probability. Weights say
// how many times each row counts, and nil counts each row once.
package likelihood

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// Likelihood is the distribution of a target, given a network's scores.
type Likelihood interface {
	Shape
	Derivatives
	Noise

	// Link turns scores into predictions of y. It may write them into buffer, or return scores itself.
	Link(buffer *dense.Matrix, scores dense.Matrix) dense.Matrix
	// Loss is the negative log likelihood at a noise precision of 1, less its constant.
	Loss(predictions, y dense.Matrix, weights []float64) float64
	// MeanError turns the loss of so many rows into the error that users are shown.
	MeanError(loss, rows float64) float64

	// ConstantScores returns the scores of the model that ignores its inputs.
	ConstantScores(y dense.Matrix, weights []float64) []float64
	// Winsorise returns y with its outliers drawn in towards the scores. It leaves y as it is.
	Winsorise(y, scores dense.Matrix) dense.Matrix
}

// Shape is the facts by which the engine sizes its work and picks a method that suits.
type Shape interface {
	// Scaling gives a target's Mean and Scale. It should bring the scores near 0, where the prior
	// expects them. mean and deviation are those of what is fitted: for least squares, after the link.
	Scaling(mean, deviation float64) (shift, scale float64)
	// HasIdentityLink reports whether a score is the prediction itself, so that the units add up to it.
	HasIdentityLink() bool
	// Outputs is the number of scores for each row.
	Outputs() int
	// Classes is the number of classes, or 0 if the target is a number.
	Classes() int
	// IsLeastSquares reports whether the loss is ½Σ(score − y)². A linear model
	// is then solved in one step, and leverages give leave-one-out residuals.
	IsLeastSquares() bool
}

// Derivatives are those of each row's loss by its scores, at a weight of 1. The Hessian is the
// expected one (Fisher's), which is that at y = prediction. Under a canonical link it is the same at every y.
type Derivatives interface {
	// Gradient writes the first derivatives into dst, which it resizes.
	Gradient(dst *dense.Matrix, predictions, y dense.Matrix)
	// Curvatures returns the second derivative at each row, averaged over the outputs.
	Curvatures(predictions dense.Matrix) []float64

	// Terms is the rank of a row's Hessian.
	Terms() int
	// GaussNewton writes one term of the square root of each row's Hessian, and
	// the residual that goes with it. Summed over the terms,
	//
	//	Σ root·rootᵀ = Hessian,  Σ root·residual = gradient,
	//
	// so a least-squares solver can minimise the loss. It takes at most [dense.BlockSize] rows.
	GaussNewton(roots dense.Matrix, residuals []float64, term int, predictions, y dense.Matrix)
	// SketchHessian writes a single root for each row, whose outer product is
	// near the Hessian on average over the rows. firstRow numbers the first of them.
	SketchHessian(roots, predictions dense.Matrix, firstRow int)
}

// Noise is how a likelihood treats the target's scatter about the predictions.
// Here rows is the sum of the rows' weights.
type Noise interface {
	// NoisePrecision estimates 1/variance from the loss and the residual degrees
	// of freedom. It is 1 for a likelihood that has no such parameter, and training holds it at 1 or more.
	NoisePrecision(loss, degreesOfFreedom float64) float64
	// LogLikelihood turns a loss into the log likelihood at the best noise precision, up to a constant.
	LogLikelihood(loss, rows float64) float64
	// Optimism estimates how far the log likelihood of the training rows exceeds
	// that of as many new rows, for a model of so many effective degrees of freedom.
	Optimism(degreesOfFreedom, rows float64) float64
}

// Dispersed is a likelihood whose mean error can understate its noise, as the deviance of sparse counts does.
type Dispersed interface {
	// Dispersion estimates what the mean error would be if it did not.
	Dispersion(predictions, y dense.Matrix, weights []float64) float64
}

// WithInterval is the likelihood of a number, whose predictions come with an interval. It has one term.
type WithInterval interface {
	Likelihood
	// Target turns a standardised value, which is on the scale of the scores, into y.
	Target(z float64) float64
	// Score is the inverse of Target.
	Score(y float64) float64
	// Miss is how far a target lies from its score: the nonconformity of conformal prediction.
	Miss(score, y float64) float64
	// Reach returns how far below and above a score lie those of the targets that have some miss.
	Reach(score, miss float64) (down, up float64)
}

// Calibrator is a likelihood with a link that can still use a least-squares fit to its targets.
// The recipes that fit by least squares alone refuse any other link but the identity.
type Calibrator interface {
	// Calibrate says how such a fit becomes scores: factor·(fitted − shift).
	// fitted has a row for each output, and should come from rows that were left out.
	Calibrate(fitted, y dense.Matrix, weights []float64) (shift, factor float64)
}

// MeanErrorOf returns the mean error of some scores.
func MeanErrorOf(l Likelihood, scores, y dense.Matrix, weights []float64) float64 {
	predictions := l.Link(new(dense.Matrix), scores)
	return l.MeanError(l.Loss(predictions, y, weights), TotalWeight(weights, y.Cols))
}

// TotalWeight returns the sum of the weights of so many rows.
func TotalWeight(weights []float64, rows int) float64 {
	if weights == nil {
		return float64(rows)
	}
	return floats.Sum(weights)
}
