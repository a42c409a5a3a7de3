package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
)

// miss is an answer for a row that was not trained on, or an estimate of one.
type miss struct{ answer, size float64 }

func missesOf(answers, y []float64) []miss {
	misses := make([]miss, len(answers))
	for r, answer := range answers {
		misses[r] = miss{answer, math.Abs(answer - y[r])}
	}
	return misses
}

func answersOf(misses []miss) []float64 {
	answers := make([]float64, len(misses))
	for r, m := range misses {
		answers[r] = m.answer
	}
	return answers
}

// learnInterval sizes a [models.Interval]. The logarithm of a miss is taken to
// be linear in the answer, and the width is the conformal quantile of the
// misses about that line.
func learnInterval(j *job, misses []miss, model *models.Model, raw dense.Matrix) *models.Interval {
	answers, sizes := make([]float64, len(misses)), make([]float64, len(misses))
	low, high := slices.Min(j.data.y.Data), slices.Max(j.data.y.Data)
	for r, m := range misses {
		answers[r], sizes[r] = min(max(m.answer, low), high), m.size
	}
	interval, floor := &models.Interval{}, stat.Mean(sizes, nil)/4+1e-12
	if n := float64(len(misses)); n >= 30 && Varies(answers) {
		logs := make([]float64, len(sizes))
		for r, size := range sizes {
			logs[r] = math.Log(size + floor)
		}
		_, slope := stat.LinearRegression(answers, logs, nil, false)
		if rho := stat.Correlation(answers, logs, nil); n*rho*rho > 2 { // shrunk by its standard error
			interval.Slope = min(max(slope*(1-2/(n*rho*rho)), -1), 1)
		}
	}
	for r := range sizes {
		sizes[r] /= math.Exp(interval.Slope * answers[r])
	}
	slices.Sort(sizes)
	rank := int(math.Ceil(models.Coverage * float64(len(sizes)+1)))
	interval.LogWidth = math.Log(sizes[min(rank, len(sizes))-1] + 1e-12)

	// Beyond its range an input may move the answer as much as it does within it.
	rng := j.stream(intervalStream)
	rows := dense.Sample(rng, raw.Cols, 200)
	interval.Reach = model.ShuffleChanges(raw.PickCols(rows), rng.Perm(len(rows)))
	floats.AddConst(0.01*math.Exp(2*interval.LogWidth), interval.Reach)
	interval.Cover = coverOf(model, raw, interval.Reach, rng)
	return interval
}
