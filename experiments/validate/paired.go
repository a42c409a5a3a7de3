package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Significance is the p-value below which a difference is called real.
const Significance = 0.05

// tieTolerance is the relative difference that is put down to rounding, as when one mean is summed in two orders.
const tieTolerance = 1e-9

// Tied reports whether two errors are equal, up to rounding.
func Tied[F ~float64](a, b F) bool {
	return scalar.EqualWithinRel(float64(a), float64(b), tieTolerance)
}

// PairedTTest returns the two-sided p-value for the hypothesis that n paired differences have mean zero.
// correlation is the mean correlation ρ between two of them, and
//
//	t = mean / √((1/n + ρ/(1 − ρ))·variance),  with n − 1 degrees of freedom.
//
// With ρ = 0 this is Student's test. Splits of one table share rows, so their differences are correlated. With ρ the
// share of the rows that a split holds out, ρ/(1 − ρ) is test rows over training rows, and this is the corrected
// resampled t-test.
//
// Differences that are all equal, as a few counts of wrong classes can be, have no variance to go by. They get the sign
// test instead, over the number of independent differences that they are worth.
//
// Source: Nadeau and Bengio (2003), Inference for the generalization error.
// Cost: O(n) time.
func PairedTTest(differences []float64, correlation float64) float64 {
	n := float64(len(differences))
	mean, variance := stat.MeanVariance(differences, nil)
	if n < 2 || mean == 0 {
		return 1
	}
	effectiveCount := 1 / (1/n + correlation/(1-correlation))
	if Tied(slices.Min(differences), slices.Max(differences)) {
		return unanimousSignTest(effectiveCount)
	}
	t := mean / math.Sqrt(variance/effectiveCount)
	student := distuv.StudentsT{Sigma: 1, Nu: n - 1}
	return 2 * student.Survival(math.Abs(t))
}

// P returns the two-sided p-value for the hypothesis that the mean is zero, with its variance multiplied by a factor.
func (m Mean) P(factor float64) float64 {
	if m.Value == 0 {
		return 1
	}
	if m.StandardError == 0 {
		return unanimousSignTest((m.freedom + 1) / factor)
	}
	t := m.Value / (m.StandardError * math.Sqrt(factor))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: m.freedom}.Survival(math.Abs(t))
}

// unanimousSignTest returns the chance that so many fair coins all fall on the same side.
func unanimousSignTest(count float64) float64 {
	return min(2*math.Pow(0.5, count), 1)
}

// Holm adjusts the p-values of m tests, so that the chance of any false finding among them stays at the level of one.
// The k-th smallest, counting from 0, is multiplied by m − k, and never falls below a smaller one's.
//
// Source: Holm (1979), A simple sequentially rejective multiple test procedure.
// Cost: one sort of p.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	floats.ArgsortStable(slices.Clone(p), order)
	adjusted := make([]float64, len(p))
	largest := 0.0
	for k, i := range order {
		largest = max(largest, float64(len(p)-k)*p[i])
		adjusted[i] = min(largest, 1)
	}
	return adjusted
}
