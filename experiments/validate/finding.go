package validate

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/mixed"
	"math"
	"slices"
)

// Finding is what the held-out rows show about the target and the inputs.
type Finding string

// The findings: no model beats the mean, a line does as well as the network, or the network beats every line.
const (
	Nothing   Finding = "none"
	Linear    Finding = "linear"
	Nonlinear Finding = "nonlinear"
)

// Evidence is the predictions that a finding is drawn from. Each has a column for each tested row, and one row
// for a number or one for each class.
type Evidence struct {
	Scheme Scheme
	// Rows are the tested rows, and Splits those that tested them.
	Rows   []int
	Splits []Split
	// Actual is the target, as a model that is always right would predict it.
	Actual   dense.Matrix
	Constant dense.Matrix
	Model    dense.Matrix
	// Lines were fitted to the table, and Flattened are the lines that are nearest to the model. A network that does no
	// better than those has only left out inputs or outliers.
	Lines, Flattened []dense.Matrix
	// IsRelative marks a target whose scatter grows with its size.
	IsRelative bool
}

const (
	// findingLevel is stricter than usual, because folds that train on each other's test rows make the statistic
	// vary more than a t does, and because a finding has several chances.
	findingLevel = 0.005
	// leastCurveGain is the share of a line's squared error that a network must save: 2% of the typical error.
	leastCurveGain = 0.04
	// exactShare, of the target's variance, is an error that only rounding leaves.
	exactShare = 1e-8
)

// Finding says whether anything beats the mean, and whether the model beats every line.
func (e Evidence) Finding() Finding {
	modelFinds := e.beats(e.Model, e.Constant, 0)
	lineFinds := slices.ContainsFunc(e.Lines, func(line dense.Matrix) bool { return e.beats(line, e.Constant, 0) })
	if !modelFinds && !lineFinds {
		return Nothing
	}
	doesAsWell := func(line dense.Matrix) bool { return !e.beats(e.Model, line, leastCurveGain) }
	if !modelFinds || slices.ContainsFunc(slices.Concat(e.Lines, e.Flattened), doesAsWell) {
		return Linear
	}
	return Nonlinear
}

// beats reports whether ours saves some share of a simpler rival's squared error, and is beyond noise in doing so.
//
// The test is not on the difference of the squared errors, which charges a model for the noise in its weights and so
// misses half of a real effect's t. It asks whether the model's departures from the rival foretell the rival's errors.
//
// Source: Clark and West (2007), Approximately normal tests for equal predictive accuracy in nested models.
func (e Evidence) beats(ours, rival dense.Matrix, leastGain float64) bool {
	errors := dense.New(e.Actual.Rows, len(e.Rows))
	departures := dense.New(e.Actual.Rows, len(e.Rows))
	var ourError, rivalError, constantError float64
	for class, actual := range e.Actual.RowSlices() {
		for r, y := range actual {
			own := ours.At(class, r)
			other := rival.At(class, r)
			weight := e.weight(own, other, e.Constant.At(class, r))
			errors.Set(class, r, math.Sqrt(weight)*(y-other))
			departures.Set(class, r, math.Sqrt(weight)*(own-other))
			ourError += weight * (y - own) * (y - own)
			rivalError += weight * (y - other) * (y - other)
			constantError += weight * math.Pow(y-e.Constant.At(class, r), 2)
		}
	}
	if rivalError < exactShare*constantError || ourError >= (1-leastGain)*rivalError {
		return false
	}
	switch e.Scheme.Kind {
	case ByTime:
		return e.agreeInTime(errors, departures) || e.isPlainInEachSplit(errors, departures)
	case ByGroups:
		return e.agreeInGroups(errors, departures, rivalError/ourError)
	}
	isPlain := len(e.Rows) >= fewUnits && rivalError > plainGain*ourError
	return isPlain || e.Scheme.MeanOver(e.Rows, products(errors, departures)).IsPositive(findingLevel)
}

// A t-test has little power where a few rows hold most of the error, as the largest of some counts do. Luck does not
// divide the squared error of fewUnits or more by plainGain, nor by plainGainInTime in two windows running.
const fewUnits, plainGain, plainGainInTime = 10, 3, 5

// agreeInGroups tests the rival's errors against our departures from it, with each group as one observation.
// Too few groups can show nothing that way, but may still show an effect within them.
func (e Evidence) agreeInGroups(errors, departures dense.Matrix, gain float64) bool {
	units := e.Scheme.Units(e.Rows)
	agreement := meanOver(units, products(errors, departures), 0)
	if agreement.IsPositive(findingLevel) {
		return true
	}
	if math.Round(agreement.freedom+1) >= fewUnits { // one huge group leaves few that count
		return gain > plainGain
	}
	groups := mixed.Runs(units)
	within := products(withinGroups(errors, groups), withinGroups(departures, groups))
	return meanOver(dense.Indices(len(within)), within, 0).IsPositive(findingLevel)
}

// withinGroups returns each value less the mean of its group.
func withinGroups(m dense.Matrix, groups [][]int) dense.Matrix {
	within := dense.New(m.Rows, m.Cols)
	for class, values := range m.RowSlices() {
		for _, group := range groups {
			for i, deviation := range deviations(dense.Pick(values, group)) {
				within.Set(class, group[i], deviation)
			}
		}
	}
	return within
}

// isPlainInEachSplit reports whether there are several windows of time, and the gain is plain in every one.
func (e Evidence) isPlainInEachSplit(errors, departures dense.Matrix) bool {
	ours := errors.Clone()
	floats.Sub(ours.Data, departures.Data)
	ourSquares := ours.ColumnSquares()
	rivalSquares := errors.ColumnSquares()
	from := 0
	for _, split := range e.Splits {
		to := from + len(split.Test)
		if floats.Sum(rivalSquares[from:to]) <= plainGainInTime*floats.Sum(ourSquares[from:to]) {
			return false
		}
		from = to
	}
	return len(e.Splits) > 1 && len(e.Rows) >= fewUnits
}

// agreeInTime tests the rival's errors against our departures from it, and failing that their steps from row to row.
// Two series that drift may go the same way for a long time by chance, but not step for step.
func (e Evidence) agreeInTime(errors, departures dense.Matrix) bool {
	units := e.Scheme.Units(e.Rows)
	agreement := products(errors, departures)
	// Where our own errors keep their sign for long, so may our luck.
	r := persistence(units, deviations(agreement))
	for class, rivals := range errors.RowSlices() {
		own := floats.SubTo(make([]float64, len(rivals)), rivals, departures.Row(class))
		r = max(r, persistence(units, own))
	}
	if meanOver(units, agreement, r).IsPositive(findingLevel) {
		return true
	}
	// The steps have no long memory, so the stretches of time count in full.
	return meanOver(units, products(e.steps(errors), e.steps(departures)), 0).IsPositive(findingLevel)
}

// products returns the dot product of each column of a with that of b.
func products(a, b dense.Matrix) []float64 {
	sums := make([]float64, a.Cols)
	for class, values := range a.RowSlices() {
		for r, value := range values {
			sums[r] += value * b.At(class, r)
		}
	}
	return sums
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

// weight is about 1/variance of a row's target, given two predictions of it. It does not look at the target itself,
// so the true mean still has the least error.
func (e Evidence) weight(a, b, constant float64) float64 {
	// leastSize keeps a prediction near 0, or near certainty, from taking all the weight.
	const leastSize = 0.05
	middle := (a + b) / 2
	switch {
	case e.Actual.Rows > 1:
		return 1 / (middle*(1-middle) + leastSize)
	case e.IsRelative:
		return math.Pow(math.Abs(middle)+leastSize*constant, -2)
	}
	return 1
}
