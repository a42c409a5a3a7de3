package validate

import (
	"math"
	"slices"

	"basislab/models/dense"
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
	c := e.contest(ours, rival)
	switch e.Scheme.Kind {
	case ByTime:
		steps := c.after(e.steps)
		return c.saves(leastGain) && e.isClearInTime(c) || steps.saves(leastGain) && e.isClearInSteps(steps)
	case ByGroups:
		within := c.after(e.withinGroups)
		return c.saves(leastGain) && e.isClearInGroups(c) || within.saves(leastGain) && e.isClearWithinGroups(within)
	}
	return c.saves(leastGain) && e.isClearInRows(c)
}

// contest gives each row its weight.
func (e Evidence) contest(ours, rival dense.Matrix) contest {
	c := contest{errors: dense.New(e.Actual.Rows, len(e.Rows)), departures: dense.New(e.Actual.Rows, len(e.Rows))}
	for class, actual := range e.Actual.RowSlices() {
		for r, y := range actual {
			own := ours.At(class, r)
			other := rival.At(class, r)
			weight := e.weight(own, other, e.Constant.At(class, r))
			c.errors.Set(class, r, math.Sqrt(weight)*(y-other))
			c.departures.Set(class, r, math.Sqrt(weight)*(own-other))
			c.rounding += exactShare * weight * math.Pow(y-e.Constant.At(class, r), 2)
		}
	}
	return c
}

// A t-test has little power where a few rows hold most of the error, as the largest of some counts do.
// Luck does not divide the squared error of fewUnits or more by plainGain.
const fewUnits, plainGain = 10, 3

func (e Evidence) isClearInRows(c contest) bool {
	isPlain := len(e.Rows) >= fewUnits && c.isPlain(plainGain)
	return isPlain || e.Scheme.MeanOver(e.Rows, c.agreement()).IsPositive(findingLevel)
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
