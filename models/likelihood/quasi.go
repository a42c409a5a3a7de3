package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

// Quasi is a number of which only the mean and the variance are modelled. The mean μ follows the score through
// a canonical link, and the variance is φ·V(μ), with a dispersion φ that is learned as the noise of a [Gaussian] is.
// The fitted mean is consistent whatever the true distribution, so the target need not be a whole number.
//
// Source: Wedderburn (1974), Biometrika 61.
type Quasi struct {
	family
	leastDispersion float64
}

// family is what tells one quasi-likelihood from another.
type family interface {
	// Scaling is that of [Shape].
	Scaling(mean, deviation float64) (shift, scale float64)
	// Score is the link. It is infinite at a limit of the mean, and beyond.
	Score(mean float64) float64
	// Variance is V(μ). Under the canonical link it is also the derivative of the mean by the score.
	Variance(mean float64) float64

	mean(score float64) float64
	halfDeviance(mean, y float64) float64
}

// farthestScore keeps a mean off its limits, so that its variance and its deviance are finite.
const farthestScore = 30

// HasIdentityLink is false.
func (Quasi) HasIdentityLink() bool { return false }

// Outputs is 1.
func (Quasi) Outputs() int { return 1 }

// Classes is 0.
func (Quasi) Classes() int { return 0 }

// IsLeastSquares is false.
func (Quasi) IsLeastSquares() bool { return false }

// Terms is 1.
func (Quasi) Terms() int { return 1 }

func (q Quasi) boundedMean(score float64) float64 {
	return q.mean(min(max(score, -farthestScore), farthestScore))
}

// Link writes the means into buffer.
func (q Quasi) Link(buffer *dense.Matrix, scores dense.Matrix) dense.Matrix {
	buffer.Resize(1, scores.Cols)
	for r, score := range scores.Row(0) {
		buffer.Data[r] = q.boundedMean(score)
	}
	return *buffer
}

// Target is the mean whose link is z. It reaches the limits, where z is infinite.
func (q Quasi) Target(z float64) float64 { return q.mean(z) }

// Loss is half the deviance.
func (q Quasi) Loss(means, y dense.Matrix, weights []float64) float64 {
	loss := 0.0
	targets := y.Row(0)
	for r, mean := range means.Row(0) {
		ofRow := max(q.halfDeviance(mean, targets[r]), 0) // rounding can take an exact fit below 0
		if weights != nil {
			ofRow *= weights[r]
		}
		loss += ofRow
	}
	return loss
}

// MeanError is the mean deviance.
func (Quasi) MeanError(loss, rows float64) float64 { return 2 * loss / rows }

// ConstantScores is the link of the mean.
func (q Quasi) ConstantScores(y dense.Matrix, weights []float64) []float64 {
	score := q.Score(stat.Mean(y.Row(0), weights))
	return []float64{min(max(score, -farthestScore), farthestScore)} // a fold may hold nothing but zeros
}

const (
	// imaginedCounts, each of the size of the dispersion, are spread evenly over the rows.
	imaginedCounts = 2
	// A target may exceed winsorRatio times its mean by winsorDeviations, and by one such count.
	winsorRatio, winsorDeviations = 2, 5
)

// Winsorise draws in the targets that lie far above their means. It then moves all a little towards their
// average, as Firth's correction does: a run of targets at a limit would pull its scores to infinity.
func (q Quasi) Winsorise(y, scores dense.Matrix) dense.Matrix {
	means := q.Link(new(dense.Matrix), scores)
	dispersion := q.Dispersion(means, y, nil)
	average := stat.Mean(y.Row(0), nil)
	imagined := imaginedCounts * dispersion
	share := imagined / (imagined + float64(y.Cols)*q.Variance(average) + LeastNoiseVariance)

	winsorised := y.Clone()
	for r, mean := range means.Data {
		most := winsorRatio*mean + winsorDeviations*math.Sqrt(dispersion*q.Variance(mean)) + dispersion
		winsorised.Data[r] = (1-share)*min(y.At(0, r), most) + share*average
	}
	return winsorised
}

// Gradient is μ − y.
func (Quasi) Gradient(dst *dense.Matrix, means, y dense.Matrix) { Gaussian{}.Gradient(dst, means, y) }

// Curvatures are V(μ).
func (q Quasi) Curvatures(means dense.Matrix) []float64 {
	curvatures := make([]float64, means.Cols)
	for r, mean := range means.Row(0) {
		curvatures[r] = q.Variance(mean)
	}
	return curvatures
}

// GaussNewton gives the root √V(μ), and Pearson's residual (μ − y)/√V(μ).
func (q Quasi) GaussNewton(roots dense.Matrix, residuals []float64, _ int, means, y dense.Matrix) {
	q.SketchHessian(roots, means, 0)
	floats.SubTo(residuals, means.Row(0), y.Row(0))
	floats.Div(residuals, roots.Row(0))
}

// SketchHessian gives the exact root, √V(μ).
func (q Quasi) SketchHessian(roots, means dense.Matrix, _ int) {
	for r, mean := range means.Row(0) {
		roots.Set(0, r, math.Sqrt(q.Variance(mean)))
	}
}

// NoisePrecision treats the deviance as a sum of squares. [Quasi.Dispersion] says by how much that errs.
func (Quasi) NoisePrecision(loss, degreesOfFreedom float64) float64 {
	return Gaussian{}.NoisePrecision(loss, degreesOfFreedom)
}

// LogLikelihood is the extended quasi-likelihood at its best dispersion (Nelder and Pregibon 1987).
func (Quasi) LogLikelihood(loss, rows float64) float64 { return Gaussian{}.LogLikelihood(loss, rows) }

// Optimism is that of generalised cross-validation.
func (Quasi) Optimism(degreesOfFreedom, rows float64) float64 {
	return Gaussian{}.Optimism(degreesOfFreedom, rows)
}

// grainShare, of the grain, is the least dispersion that is believed. That of Poisson's or binomial counts is one grain.
const grainShare = 0.5

// ForTargets returns the likelihood with a floor under its dispersion, if some of y lie at a limit. The smallest
// distance of any other from a limit is then their grain, such as one count. A network can cut a few events
// off from the zeros around them exactly, and without the floor would take that for a table free of noise.
func (q Quasi) ForTargets(y []float64) Quasi {
	grain := math.Inf(1)
	reachesLimit := false
	for _, target := range y {
		variance := q.Variance(target) // near a limit, the distance from it
		if variance > 0 {
			grain = min(grain, variance)
		} else {
			reachesLimit = true
		}
	}
	if reachesLimit {
		q.leastDispersion = grainShare * min(grain, 1) // 1 is the most that a scaled target's dispersion can be
	}
	return q
}

// Dispersion is Σ(y − μ)²/ΣV(μ). Unlike the mean of Pearson's squares, no row of a tiny mean can decide it.
func (q Quasi) Dispersion(means, y dense.Matrix, weights []float64) float64 {
	meanSquare := 2 * Gaussian{}.Loss(means, y, weights) / TotalWeight(weights, y.Cols)
	return max(meanSquare/stat.Mean(q.Curvatures(means), weights), q.leastDispersion)
}

// Miss is the size of Pearson's residual.
func (q Quasi) Miss(score, y float64) float64 {
	mean := q.boundedMean(score)
	return math.Abs(y-mean) / math.Sqrt(q.Variance(mean))
}

// Reach goes to the scores of μ ± miss·√V(μ). It is infinite on a side where that passes a limit.
func (q Quasi) Reach(score, miss float64) (down, up float64) {
	mean := q.boundedMean(score)
	halfWidth := miss * math.Sqrt(q.Variance(mean))
	return q.Score(mean) - q.Score(mean-halfWidth), q.Score(mean+halfWidth) - q.Score(mean)
}
