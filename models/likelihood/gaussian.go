package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// Gaussian is a standardised number with normal noise of unknown variance. Its score is its prediction.
type Gaussian struct{}

// LeastNoiseVariance is the smallest that is believed of a standardised target.
// It keeps the logarithm of an exact fit's error finite.
const LeastNoiseVariance = 1e-10

// Scaling standardises.
func (Gaussian) Scaling(mean, deviation float64) (shift, scale float64) { return mean, deviation }

// HasIdentityLink is true.
func (Gaussian) HasIdentityLink() bool { return true }

// Outputs is 1.
func (Gaussian) Outputs() int { return 1 }

// Classes is 0.
func (Gaussian) Classes() int { return 0 }

// IsLeastSquares is true.
func (Gaussian) IsLeastSquares() bool { return true }

// Link is the identity.
func (Gaussian) Link(_ *dense.Matrix, scores dense.Matrix) dense.Matrix { return scores }

// Loss is ½Σ weight·(prediction − y)².
func (Gaussian) Loss(predictions, y dense.Matrix, weights []float64) float64 {
	if weights == nil {
		distance := floats.Distance(predictions.Row(0), y.Row(0), 2)
		return distance * distance / 2
	}
	squares := 0.0
	for r, weight := range weights {
		residual := predictions.At(0, r) - y.At(0, r)
		squares += weight * residual * residual
	}
	return squares / 2
}

// MeanError is the mean squared error.
func (Gaussian) MeanError(loss, rows float64) float64 { return 2 * loss / rows }

// ConstantScores is 0, the mean of a standardised target.
func (Gaussian) ConstantScores(dense.Matrix, []float64) []float64 { return []float64{0} }

// Gradient is prediction − y.
func (Gaussian) Gradient(dst *dense.Matrix, predictions, y dense.Matrix) {
	dst.Resize(1, y.Cols)
	floats.SubTo(dst.Row(0), predictions.Row(0), y.Row(0))
}

// Curvatures are all 1.
func (Gaussian) Curvatures(predictions dense.Matrix) []float64 {
	return slices.Repeat([]float64{1}, predictions.Cols)
}

// Terms is 1.
func (Gaussian) Terms() int { return 1 }

// GaussNewton gives the root 1, and the residual prediction − y.
func (Gaussian) GaussNewton(roots dense.Matrix, residuals []float64, _ int, predictions, y dense.Matrix) {
	roots.Fill([]float64{1})
	floats.SubTo(residuals, predictions.Row(0), y.Row(0))
}

// SketchHessian gives the exact root, 1.
func (Gaussian) SketchHessian(roots, _ dense.Matrix, _ int) { roots.Fill([]float64{1}) }

// NoisePrecision is the degrees of freedom over the sum of squared residuals.
func (Gaussian) NoisePrecision(loss, degreesOfFreedom float64) float64 {
	return degreesOfFreedom / (2 * loss)
}

// LogLikelihood is −(n/2)·ln(loss).
func (Gaussian) LogLikelihood(loss, rows float64) float64 {
	return -rows / 2 * math.Log(loss+rows*LeastNoiseVariance)
}

// Optimism is −n·ln(1 − γ/n), which makes generalised cross-validation of the
// likelihood (Craven and Wahba 1979).
func (Gaussian) Optimism(degreesOfFreedom, rows float64) float64 {
	const leastResidualShare = 0.01 // keeps the logarithm finite when γ reaches n
	return -rows * math.Log(max(1-degreesOfFreedom/rows, leastResidualShare))
}

// Target is z itself.
func (Gaussian) Target(z float64) float64 { return z }

// Score is y itself.
func (Gaussian) Score(y float64) float64 { return y }

// Miss is |score − y|.
func (Gaussian) Miss(score, y float64) float64 { return math.Abs(score - y) }

// Reach is the miss, to each side.
func (Gaussian) Reach(_, miss float64) (down, up float64) { return miss, miss }

const (
	// winsorRows is about how many evenly spaced rows give the typical residual.
	winsorRows = 500
	// winsorPercentile, of the residuals' sizes, is high enough to spare a target that is mostly zero.
	winsorPercentile = 90
	// winsorMultiple times that percentile is about five deviations of normal noise.
	winsorMultiple = 3
	// winsorSlope widens the limit with the score, to spare a target whose scatter grows with its size.
	winsorSlope = 0.5
)

// Winsorise limits how far each target lies from its score. Least squares on
// the result is one step towards the minimum of Huber's loss.
func (Gaussian) Winsorise(y, scores dense.Matrix) dense.Matrix {
	var sizes []float64
	for r := 0; r < y.Cols; r += 1 + y.Cols/winsorRows {
		sizes = append(sizes, math.Abs(y.At(0, r)-scores.At(0, r)))
	}
	slices.Sort(sizes)
	typicalLimit := winsorMultiple * sizes[len(sizes)*winsorPercentile/100]

	winsorised := y.Clone()
	for r, score := range scores.Row(0) {
		limit := typicalLimit + winsorSlope*math.Abs(score)
		winsorised.Data[r] = min(max(y.At(0, r), score-limit), score+limit)
	}
	return winsorised
}
