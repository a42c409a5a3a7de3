// Package interval learns a model's 90% prediction interval. interval.go sizes
// it from left-out residuals, terms.go lets that size follow the inputs, and
// cover.go finds the holes among the training rows, in which it widens. runs.go serves a table without noise.
package interval

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/privacy"
)

const (
	// leastSlopeRows is how many residuals it takes to tell whether the width changes with the score.
	leastSlopeRows = 30
	// reachRows is the sample on which each input's reach is measured.
	reachRows = 200
	// leastReach, of the squared width, lets even an unused input widen the interval far beyond its range.
	leastReach = 0.01
	// leastWidth keeps the logarithm of an exact fit's width finite.
	leastWidth = 1e-12
)

// Training is what an interval is learned from.
type Training struct {
	// Raw is the training rows (inputs × rows), and Y their targets, as the likelihood fits them.
	Raw dense.Matrix
	Y   []float64
	// Groups, if not nil, labels the rows that share an error.
	Groups []int
	// Residuals are those to expect on new rows.
	Residuals []train.Residual
	// FollowsInputs allows the width its [models.WidthTerm]s.
	FollowsInputs bool
	// Interpolated marks a network that passes through the rows, with one unit on each.
	Interpolated bool
}

// Learn returns the interval of a finished model, whose likelihood must have one. The logarithm of a
// residual's size is taken to be linear in the score, plus a term for each input that clearly moves it.
// The width is the conformal quantile of the sizes about that model.
func Learn(ctx context.Context, model *models.Model, t Training, rng *rand.Rand) *models.Interval {
	interval := new(models.Interval)
	usualScores := models.Span{Low: slices.Min(t.Y), High: slices.Max(t.Y)}
	if model.Target.Link != "" {
		usualScores = scoreSpan(t.Residuals)
		interval.Scores = &usualScores
	}
	scores := make([]float64, len(t.Residuals))
	sizes := make([]float64, len(t.Residuals))
	for r, residual := range t.Residuals {
		scores[r] = usualScores.Hold(residual.Score)
		sizes[r] = residual.Size
	}
	interval.Slope = widthSlope(scores, sizes)
	for r := range sizes {
		sizes[r] /= math.Exp(interval.Slope * scores[r])
	}
	if t.FollowsInputs && len(sizes) >= leastTermRows {
		interval.Terms, sizes = followInputs(model.Inputs, t, sizes)
	}
	interval.LogWidth = math.Log(halfWidth(sizes) + leastWidth)

	// Beyond its range an input may move the prediction as much as it does within it.
	rows := dense.Sample(rng, t.Raw.Cols, reachRows)
	interval.Reach = model.ShuffleChanges(ctx, t.Raw.PickCols(rows), rng.Perm(len(rows)))
	floats.AddConst(leastReach*math.Exp(2*interval.LogWidth), interval.Reach)
	if t.Interpolated {
		return betweenRuns(model, t, interval)
	}
	interval.Cover = coverOf(model.Inputs, t.Raw, interval.Reach, rng)
	return interval
}

// scoreSpan encloses the residuals' scores, with round ends.
func scoreSpan(residuals []train.Residual) models.Span {
	scores := train.ScoresOf(residuals).Data
	low, high := privacy.RoundOutwards(slices.Min(scores), slices.Max(scores))
	return models.Span{Low: low, High: high}
}

// followInputs returns the width's terms, if there are any, and the sizes to expect of new residuals about them.
func followInputs(inputs models.Inputs, t Training, sizes []float64) ([]models.WidthTerm, []float64) {
	sample := dense.Spaced(len(sizes), mostTermRows)
	rows := make([]int, len(sample))
	for at, r := range sample {
		rows[at] = t.Residuals[r].Row
	}
	var groups []int
	if t.Groups != nil {
		groups = dense.Pick(t.Groups, rows)
	}
	sampled := dense.Pick(sizes, sample)
	terms, logFactors := learnTerms(inputs, t.Raw.PickCols(rows), groups, sampled)
	if terms == nil {
		return nil, sizes
	}
	for r, logFactor := range logFactors {
		sampled[r] /= math.Exp(logFactor)
	}
	return terms, sampled
}

// widthSlope regresses the logarithm of the residuals' sizes on the scores. The
// slope is shrunk by 1 − 2/t², where t² ≈ n·ρ², and held within ±1.
func widthSlope(scores, sizes []float64) float64 {
	if len(scores) < leastSlopeRows || !dense.Varies(scores) {
		return 0
	}
	floor := stat.Mean(sizes, nil)/4 + leastWidth // or a residual near zero would decide the line
	logs := make([]float64, len(sizes))
	for r, size := range sizes {
		logs[r] = math.Log(size + floor)
	}
	_, slope := stat.LinearRegression(scores, logs, nil, false)
	rho := stat.Correlation(scores, logs, nil)
	tSquared := float64(len(scores)) * rho * rho
	if math.IsNaN(tSquared) || tSquared <= 2 {
		return 0
	}
	return min(max(slope*(1-2/tSquared), -1), 1)
}

// conformalRank is the rank, among n residuals, that a new one stays within with the chance [models.Coverage].
func conformalRank(n int) int { return int(math.Ceil(models.Coverage * float64(n+1))) }

// halfWidth returns the size that a new residual stays within with the chance
// [models.Coverage]. It sorts sizes.
//
// The largest of n residuals is exceeded with the chance 1/(n + 1), so fewer than
// nine have no such rank. They are taken to be normal instead, which makes a new
// one, over their root mean square, follow Student's t. One degree of freedom
// goes to the fit that they share.
func halfWidth(sizes []float64) float64 {
	slices.Sort(sizes)
	n := len(sizes)
	rank := conformalRank(n)
	if rank <= n {
		return sizes[rank-1]
	}
	student := distuv.StudentsT{Sigma: 1, Nu: float64(max(n-1, 1))}
	rootMeanSquare := floats.Norm(sizes, 2) / math.Sqrt(float64(n))
	return max(student.Quantile((1+models.Coverage)/2)*rootMeanSquare, sizes[n-1])
}

// Notes tells the user if an interval from so many residuals rests on an assumption.
func Notes(residuals int) []message.Note {
	if conformalRank(residuals) <= residuals {
		return nil
	}
	const text = "The 90%% interval rests on only %s, so it assumes that the errors are normal."
	return []message.Note{message.Notef(text, message.Count(residuals, "error"))}
}
