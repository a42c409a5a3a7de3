package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
)

const (
	// leastSlopeRows is how many misses it takes to tell whether the width changes with the answer.
	leastSlopeRows = 30
	// reachRows is the sample on which each input's reach is measured.
	reachRows = 200
	// leastReach, of the squared width, lets even an unused input widen the interval far beyond its range.
	leastReach = 0.01
	// leastWidth keeps the logarithm of an exact fit's width finite.
	leastWidth = 1e-12
)

// learnInterval sizes a [models.Interval] from the errors expected on new rows.
// The logarithm of a miss is taken to be linear in the answer, and the width is
// the conformal quantile of the misses about that line.
func learnInterval(j *job, misses []miss, model *models.Model, raw dense.Matrix) *models.Interval {
	low := slices.Min(j.data.y.Data)
	high := slices.Max(j.data.y.Data)
	answers := make([]float64, len(misses))
	sizes := make([]float64, len(misses))
	for r, m := range misses {
		answers[r] = min(max(m.answer, low), high)
		sizes[r] = m.size
	}
	interval := &models.Interval{Slope: widthSlope(answers, sizes)}
	for r := range sizes {
		sizes[r] /= math.Exp(interval.Slope * answers[r])
	}
	interval.LogWidth = math.Log(halfWidth(sizes) + leastWidth)

	// Beyond its range an input may move the answer as much as it does within it.
	rng := j.stream(intervalStream)
	rows := dense.Sample(rng, raw.Cols, reachRows)
	interval.Reach = model.ShuffleChanges(j.ctx, raw.PickCols(rows), rng.Perm(len(rows)))
	floats.AddConst(leastReach*math.Exp(2*interval.LogWidth), interval.Reach)
	interval.Cover = coverOf(model, raw, interval.Reach, rng)
	return interval
}

// widthSlope regresses the logarithm of the errors' sizes on the answers. The
// slope is shrunk by 1 − 2/t², where t² ≈ n·ρ², and held within ±1.
func widthSlope(answers, sizes []float64) float64 {
	if len(answers) < leastSlopeRows || !dense.Varies(answers) {
		return 0
	}
	floor := stat.Mean(sizes, nil)/4 + leastWidth // or an error near zero would decide the line
	logs := make([]float64, len(sizes))
	for r, size := range sizes {
		logs[r] = math.Log(size + floor)
	}
	_, slope := stat.LinearRegression(answers, logs, nil, false)
	rho := stat.Correlation(answers, logs, nil)
	tSquared := float64(len(answers)) * rho * rho
	if !(tSquared > 2) {
		return 0
	}
	return min(max(slope*(1-2/tSquared), -1), 1)
}

// conformalRank is the rank, among n errors, that a new one stays within with the chance [models.Coverage].
func conformalRank(n int) int { return int(math.Ceil(models.Coverage * float64(n+1))) }

// halfWidth returns the size that a new error stays within with the chance
// [models.Coverage]. It sorts sizes.
//
// The largest of n errors is exceeded with the chance 1/(n + 1), so fewer than
// nine have no such rank. Their errors are taken to be normal instead, which
// makes a new one, over their root mean square, follow Student's t. One degree
// of freedom goes to the fit that the errors share.
func halfWidth(sizes []float64) float64 {
	slices.Sort(sizes)
	n := len(sizes)
	if rank := conformalRank(n); rank <= n {
		return sizes[rank-1]
	}
	student := distuv.StudentsT{Sigma: 1, Nu: float64(max(n-1, 1))}
	rootMeanSquare := floats.Norm(sizes, 2) / math.Sqrt(float64(n))
	return max(student.Quantile((1+models.Coverage)/2)*rootMeanSquare, sizes[n-1])
}

// intervalNotes says so if the interval rests on an assumption.
func intervalNotes(misses []miss) []message.Note {
	if conformalRank(len(misses)) <= len(misses) {
		return nil
	}
	const text = "The 90%% interval rests on only %s, so it assumes that the errors are normal."
	return []message.Note{message.Notef(text, message.Count(len(misses), "error"))}
}
