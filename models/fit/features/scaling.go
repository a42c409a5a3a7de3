package features

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/table"
)

// Scaling is how a recipe wants its numbers.
type Scaling int

const (
	// Standardised numbers have mean 0 and deviation 1.
	Standardised Scaling = iota
	// Warped numbers are standardised too, after a warp if they have a long tail.
	Warped
	// Cyclic is Warped, and a date also offers its cycles. It suits a recipe that can ignore a feature.
	Cyclic
	// Boxed numbers lie within [−1, 1], and are untouched if they lie there already. The target keeps its zero.
	Boxed
)

func learnTarget(target models.Variable, raw []float64, scaling Scaling) models.Variable {
	if target.Type != table.Category {
		target = standardised(target, raw)
	}
	distribution := target.Likelihood()
	if target.Link != "" && distribution.IsLeastSquares() {
		target.Mean, target.Scale = linkedMoments(target, raw)
	}
	target.Mean, target.Scale = distribution.Scaling(target.Mean, target.Scale)
	if scaling == Boxed && target.Link == "" && distribution.HasIdentityLink() {
		target.Mean = 0
		target.Scale = max(-target.Low, target.High)
	}
	return target
}

// linkedMoments returns the mean and the deviation of some values after the target's link.
func linkedMoments(target models.Variable, raw []float64) (mean, deviation float64) {
	target.Mean, target.Scale = 0, 1
	linked := make([]float64, len(raw))
	for r, y := range raw {
		linked[r] = target.Standardise(y)
	}
	return stat.PopMeanStdDev(linked, nil)
}

// Gaps get a feature of their own only if there are so many, and so many in a
// hundred rows. A handful cannot show what a gap means.
const leastFlaggedGaps, leastFlaggedPercent = 5, 1

// learnInput learns the scaling of one input. y is the target, on the scale of the scores.
func learnInput(v models.Variable, raw []float64, y dense.Matrix, scaling Scaling) models.Input {
	present := raw
	if floats.HasNaN(raw) {
		present = dense.Present(raw)
	}
	gaps := len(raw) - len(present)
	flagsGaps := gaps >= leastFlaggedGaps && 100*gaps >= leastFlaggedPercent*len(raw)

	v.Warp = nil
	if v.Type == table.Category {
		v.Scale = indicatorScale(len(v.Levels))
		return models.Input{Variable: v, Shares: levelShares(len(v.Levels), present), FlagsGaps: flagsGaps}
	}
	if (scaling == Warped || scaling == Cyclic) && v.Type == table.Number {
		v.Warp = chooseWarp(raw, y)
	}
	v = standardised(v, present)
	if scaling == Boxed && v.HasRange() {
		v = boxed(v, present)
	}
	in := models.Input{Variable: v, FlagsGaps: flagsGaps}
	if scaling == Cyclic && v.Type == table.Date {
		in.Cycles = visibleCycles(present)
	}
	return in
}

// indicatorScale puts any two levels 2 apart, as two typical values of a number are.
// They differ in two indicators, unless they are the only two, and share one.
func indicatorScale(levels int) float64 {
	if levels == 2 {
		return 0.5
	}
	return math.Sqrt(0.5)
}

func levelShares(levels int, present []float64) []float64 {
	shares := make([]float64, levels)
	for _, level := range present {
		if level != models.NewLevel {
			shares[int(level)]++
		}
	}
	floats.Scale(1/float64(max(len(present), 1)), shares)
	return shares
}

// standardised gives v the range of the values, and their mean and deviation after its warp.
func standardised(v models.Variable, present []float64) models.Variable {
	v.Scale = 1
	if len(present) == 0 {
		return v
	}
	v.Low, v.High = privacy.Range(present)
	mean, deviation := stat.PopMeanStdDev(warped(v.Warp, present), nil)
	v.Mean = mean
	if dense.Varies(present) && deviation > 0 {
		v.Scale = deviation
	}
	return v
}

func boxed(v models.Variable, present []float64) models.Variable {
	isOutside := func(x float64) bool { return math.Abs(x) > 1 }
	if !slices.ContainsFunc(present, isOutside) {
		v.Mean, v.Scale = 0, 1
		return v
	}
	v.Mean = (v.Low + v.High) / 2
	v.Scale = (v.High - v.Low) / 2
	return v
}
