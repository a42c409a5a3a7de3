package validate

import (
	"slices"

	"basislab/models/dense"
	"basislab/models/fit/mixed"
)

// isClearInTime takes each stretch of time for one observation, or for less where neighbouring ones are alike.
func (e Evidence) isClearInTime(c contest) bool {
	units := e.Scheme.Units(e.Rows)
	agreement := c.agreement()
	// Where our own errors keep their sign for long, so may our luck.
	r := persistence(units, deviations(agreement))
	for _, own := range c.ourErrors().RowSlices() {
		r = max(r, persistence(units, own))
	}
	return meanOver(units, agreement, r).IsPositive(findingLevel) || e.isPlainInEachSplit(c)
}

// isClearInSteps judges a contest of the changes from row to row. Two series that drift may go the same way for a long
// time by chance, but not step for step. The steps have no long memory, so the stretches of time count in full.
func (e Evidence) isClearInSteps(steps contest) bool {
	return meanOver(e.Scheme.Units(e.Rows), steps.agreement(), 0).IsPositive(findingLevel)
}

const (
	// Luck does not divide the squared error by plainGainInTime in two windows running, unless our errors wander.
	plainGainInTime = 5
	// A random walk is near its latest level and far from its mean, whatever the inputs. The gain must therefore
	// also pass our squared error over wanderShare of the squares of its steps, which is about 2/(1 − autocorrelation).
	wanderShare = 0.25
)

// isPlainInEachSplit reports whether there are several windows of time, and the gain is plain in every one.
func (e Evidence) isPlainInEachSplit(c contest) bool {
	wander := c.ourError() / (wanderShare*c.after(e.steps).ourError() + c.rounding)
	from := 0
	for _, split := range e.Splits {
		to := from + len(split.Test)
		window := c.after(func(m dense.Matrix) dense.Matrix { return m.ColRange(from, to) })
		if !window.isPlain(max(plainGainInTime, wander)) {
			return false
		}
		from = to
	}
	return len(e.Splits) > 1 && len(e.Rows) >= fewUnits
}

// steps returns the change in each value from the row before it in time. That is 0 for the first row of each
// split, where the predictions come from another fit.
func (e Evidence) steps(m dense.Matrix) dense.Matrix {
	steps := dense.New(m.Rows, m.Cols)
	first := 0
	for _, split := range e.Splits {
		order := slices.Concat(mixed.Runs(dense.Pick(e.Scheme.Times, split.Test))...)
		for class, values := range m.ColRange(first, first+len(order)).RowSlices() {
			for i, r := range order[1:] {
				steps.Set(class, first+r, values[r]-values[order[i]])
			}
		}
		first += len(order)
	}
	return steps
}
