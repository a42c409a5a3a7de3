package boost

import (
	"slices"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

const (
	// mostCuts leaves the top bit of a bin's byte free, for [scoredRows.descend].
	mostCuts = 127
	// cutRows is about how many evenly spaced rows place the cuts.
	cutRows = 4000
)

// cuts holds, for each feature, the ascending values at which a tree may split it.
type cuts [][]float64

// bins holds, for each feature and row, how many of the feature's cuts lie below the row's value.
type bins [][]uint8

// wordBytes is how many rows are compared at once.
const wordBytes = 8

// newByteRow returns a byte for each row, and spare ones up to a whole word.
func newByteRow(rows int) []uint8 { return make([]uint8, simd.RoundUp(rows, wordBytes)) }

// cutsOf puts cuts halfway between neighbouring values: between all, or at even quantiles if they are many.
func cutsOf(x dense.Matrix) cuts {
	rows := dense.Spaced(x.Cols, cutRows)
	all := make(cuts, x.Rows)
	for j := range all {
		sorted := dense.Pick(x.Row(j), rows)
		slices.Sort(sorted)
		values := slices.Compact(slices.Clone(sorted))
		if len(values) > mostCuts+1 {
			values = slices.Compact(dense.Pick(sorted, dense.Spaced(len(sorted), mostCuts+1)))
		}
		for i := 1; i < len(values); i++ {
			all[j] = append(all[j], (values[i-1]+values[i])/2)
		}
	}
	return all
}

func (c cuts) binsOf(x dense.Matrix) bins {
	all := make(bins, x.Rows)
	for j := range all {
		all[j] = newByteRow(x.Cols)
		for r, value := range x.Row(j) {
			all[j][r] = countBelow(c[j], value)
		}
	}
	return all
}

// countBelow is a binary search whose steps do not branch on the values, which no processor could foretell.
func countBelow(ascending []float64, value float64) uint8 {
	count := 0
	for left := len(ascending); left > 0; left /= 2 {
		step := (left + 1) / 2
		isBelow := 0
		if ascending[count+step-1] < value {
			isBelow = 1
		}
		count += isBelow * step
	}
	return uint8(count)
}

// splittable lists the features that have a cut.
func (c cuts) splittable() []int {
	return slices.DeleteFunc(dense.Indices(len(c)), func(j int) bool { return len(c[j]) == 0 })
}
