package mixed

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

const (
	// offsetRounds is enough for the variances to settle, since each round is also a Newton step.
	offsetRounds = 25
	// longestStep, on the scale of the scores, keeps Newton's step from overshooting where the loss is nearly flat.
	longestStep = 1.5
	// leastOffsetVariance keeps the prior's precision finite.
	leastOffsetVariance = 1e-9
)

// Offsets is each group's random intercept.
type Offsets struct {
	// Groups lists the groups that have rows, in ascending order, and Values is outputs × those.
	Groups []int
	Values dense.Matrix
	// Narrowing is the deviation of a known group's next error, over that of a new group's.
	Narrowing float64
}

// FitOffsets returns the most probable intercept of each group, given a network's scores, under a normal prior
// whose variance follows MacKay's rule. For a number these are the best linear unbiased predictions. p.Groups must be set.
//
// Cost: O(outputs·rows) for each round.
func FitOffsets(p train.Problem, scores dense.Matrix) Offsets {
	groups := Runs(p.Groups)
	f := offsetFit{problem: p, groups: groups, offsets: dense.New(p.Outputs(), len(groups)), variance: 1}
	f.scores = scores.Clone()
	for range offsetRounds {
		f.step()
	}
	offsets := Offsets{Values: f.offsets, Narrowing: f.narrowing}
	for _, group := range groups {
		offsets.Groups = append(offsets.Groups, p.Groups[group[0]])
	}
	return offsets
}

type offsetFit struct {
	problem train.Problem
	groups  [][]int
	offsets dense.Matrix
	scores  dense.Matrix // with the offsets
	// variance is the prior's, and freedom is how many offsets of an output the rows determine.
	variance, freedom float64
	narrowing         float64
}

// step takes a Newton step in each offset, and then updates the variances.
func (f *offsetFit) step() {
	p := f.problem
	predictions := p.Predictions(f.scores)
	curvatures := p.Curvatures(predictions)
	var gradient dense.Matrix
	p.Gradient(&gradient, predictions)
	dispersion := f.dispersion(gradient, curvatures)
	ridge := dispersion / f.variance
	// The curvature is the mean over the classes. This many times that is more than any one class's own.
	caution := max(float64(p.Classes())/2, 1)

	f.freedom = 0
	for g, group := range f.groups {
		curvature := sumOver(curvatures, group)
		f.freedom += curvature / (curvature + ridge)
		for output, offsets := range f.offsets.RowSlices() {
			slope := sumOver(gradient.Row(output), group) + ridge*offsets[g]
			change := min(max(-slope/(caution*curvature+ridge), -longestStep), longestStep)
			offsets[g] += change
			for _, r := range group {
				f.scores.Row(output)[r] += change
			}
		}
	}
	squares := floats.Dot(f.offsets.Data, f.offsets.Data)
	f.variance = max(squares/(f.freedom*float64(p.Outputs())), leastOffsetVariance)

	noise := dispersion / stat.Mean(curvatures, nil)
	doubt := f.variance * (1 - f.freedom/float64(len(f.groups)))
	f.narrowing = math.Sqrt((noise + doubt) / (noise + f.variance))
}

// dispersion is the noise's variance, from Pearson's statistic. The deviance would understate that of sparse counts.
func (f *offsetFit) dispersion(gradient dense.Matrix, curvatures []float64) float64 {
	pearson := 0.0
	for r, square := range gradient.ColumnSquares() {
		pearson += square / curvatures[r]
	}
	freedom := max(f.problem.TotalWeight()-f.freedom, 1)
	return max(1/f.problem.Likelihood.NoisePrecision(pearson/2, freedom), likelihood.LeastNoiseVariance)
}
