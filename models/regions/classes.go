package regions

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models/dense"
)

// ByClasses cuts across the Fisher direction of the two largest classes, where the entropy falls most.
// y has a row of indicators for each class. The gain is 0 unless the χ² test passes the level.
//
// Cost: O(rows·inputs² + inputs³), and a sort of the rows.
func ByClasses(x, y dense.Matrix, rows []int, minRows int, level float64) Split {
	members := rowsByClass(y, rows)
	// The cut moves down the direction, and takes one row at a time from below it to above it.
	countsAbove := make([]float64, y.Rows)
	countsBelow := make([]float64, y.Rows)
	for class, own := range members {
		countsBelow[class] = float64(len(own))
	}

	slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) })
	if len(members[1]) == 0 {
		return Split{}
	}
	w, _ := fisherPlane(x.PickCols(members[0]), x.PickCols(members[1]))
	z := project(x, w)
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b int) int { return cmp.Compare(z[b], z[a]) })

	var best Split
	for cut := 1; cut <= len(rows)-minRows; cut++ {
		indicators := y.Col(rows[cut-1])
		floats.Add(countsAbove, indicators)
		floats.Sub(countsBelow, indicators)
		above, below := z[rows[cut-1]], z[rows[cut]]
		if cut < minRows || !(above > below) {
			continue
		}
		gain := entropyGain(countsAbove, countsBelow, x.Cols)
		p := pearsonTest(countsAbove, countsBelow)
		if gain > best.Gain && p < level {
			best = Split{W: w, Theta: -(above + below) / 2, Sides: [2][]int{rows[:cut], rows[cut:]}, Gain: gain, P: p}
		}
	}
	return best
}

func rowsByClass(y dense.Matrix, rows []int) [][]int {
	members := make([][]int, y.Rows)
	for _, r := range rows {
		class := floats.MaxIdx(y.Col(r))
		members[class] = append(members[class], r)
	}
	return members
}

// project returns w·x for each column of x.
func project(x dense.Matrix, w []float64) []float64 {
	z := dense.New(1, x.Cols)
	z.AddProduct(1, dense.RowVector(w), x)
	return z.Data
}

// fisherRidge, for each row, keeps the Fisher direction defined when the scatter is singular.
const fisherRidge = 1e-9

// fisherPlane returns the plane w·x + θ that fits +1 to the columns of first and −1
// to those of second by least squares. Its w lies along Fisher's discriminant.
func fisherPlane(first, second dense.Matrix) (w []float64, theta float64) {
	x := first.Beside(second)
	rows := float64(x.Cols)
	means := make([]float64, x.Rows)
	w = make([]float64, x.Rows) // It starts as the right-hand side of the normal equations.
	for j, feature := range x.RowSlices() {
		means[j] = mean(feature)
		floats.AddConst(-means[j], feature)
		w[j] = floats.Sum(feature[:first.Cols]) - floats.Sum(feature[first.Cols:])
	}
	scatter := dense.New(x.Rows, x.Rows)
	scatter.AddGram(x)
	var factor dense.Cholesky
	if factor.Factor(scatter, slices.Repeat([]float64{fisherRidge * rows}, x.Rows)) {
		factor.Solve(w)
	}
	meanTarget := float64(first.Cols-second.Cols) / rows
	return w, meanTarget - floats.Dot(w, means)
}

// entropyGain is the fall in entropy that a split gives, weighted by the region's
// share of all rows. It takes each class's count on either side.
func entropyGain(left, right []float64, allRows int) float64 {
	both := floats.AddTo(make([]float64, len(left)), left, right)
	return (totalEntropy(both) - totalEntropy(left) - totalEntropy(right)) / float64(allRows)
}

// totalEntropy is the entropy of the classes' shares, times the number of rows.
func totalEntropy(counts []float64) float64 {
	rows := floats.Sum(counts)
	shares := dense.Scaled(1/rows, counts)
	return rows * stat.Entropy(shares)
}

// pearsonTest returns the p-value of Pearson's χ² test of whether the classes' shares differ between the sides.
// The right side's terms are the left's times n_left/n_right, so
//
//	χ² = n/n_right · Σ_class (left − expected)²/expected.
func pearsonTest(left, right []float64) float64 {
	leftRows := floats.Sum(left)
	rightRows := floats.Sum(right)
	rows := leftRows + rightRows
	var leftTerms, classes float64
	for class, observed := range left {
		count := observed + right[class]
		if count > 0 {
			expected := count * leftRows / rows
			leftTerms += (observed - expected) * (observed - expected) / expected
			classes++
		}
	}
	return distuv.ChiSquared{K: max(classes-1, 1)}.Survival(leftTerms * rows / rightRows)
}
