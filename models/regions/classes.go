package regions

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models/dense"
)

// Fisher returns the plane w·x + θ that fits +1 to the columns of first and −1
// to those of second by least squares. A small ridge keeps it defined when the scatter is singular.
func Fisher(first, second dense.Matrix) (w []float64, theta float64) {
	x, n := first.Beside(second), float64(first.Cols+second.Cols)
	w, means := make([]float64, x.Rows), make([]float64, x.Rows)
	for j, row := range x.RowSlices() {
		means[j] = mean(row)
		floats.AddConst(-means[j], row)
		w[j] = floats.Sum(row[:first.Cols]) - floats.Sum(row[first.Cols:])
	}
	scatter := dense.New(x.Rows, x.Rows)
	scatter.AddGram(x)
	var factor dense.Cholesky
	if factor.Factor(scatter, slices.Repeat([]float64{1e-9 * n}, x.Rows)) {
		factor.Solve(w)
	}
	return w, float64(first.Cols-second.Cols)/n - floats.Dot(w, means)
}

// ClassGain scores a split from each class's count on either side. gain is the
// fall in entropy, weighted by the region's share of all rows; p is Pearson's
// χ² test of whether the sides differ.
func ClassGain(left, right []float64, allRows int) (gain, p float64) {
	both := floats.AddTo(make([]float64, len(left)), left, right)
	entropy := func(counts []float64) float64 {
		n := floats.Sum(counts)
		return n * stat.Entropy(floats.ScaleTo(make([]float64, len(counts)), 1/n, counts))
	}
	var chiSquare, classes float64
	for class, count := range both {
		if expected := count * floats.Sum(left) / floats.Sum(both); count > 0 {
			chiSquare, classes = chiSquare+(left[class]-expected)*(left[class]-expected)/expected, classes+1
		}
	}
	p = distuv.ChiSquared{K: max(classes-1, 1)}.Survival(chiSquare * floats.Sum(both) / floats.Sum(right))
	return (entropy(both) - entropy(left) - entropy(right)) / float64(allRows), p
}

// Split is a proposal to divide a region by the plane W·x + Theta = 0.
type Split struct {
	W     []float64
	Theta float64
	// Sides holds the rows on the positive side, then the rest.
	Sides [2][]int
	// Gain is 0 if the region should stay whole.
	Gain float64
	// Anchors are the rows with the largest and the smallest target, for a regression.
	Anchors []int
	// P is the χ² test's, for classes.
	P float64
}

// ByAnchors splits some rows between their largest and their smallest target.
func ByAnchors(x, y dense.Matrix, rows []int, minRows int) Split {
	t := &Tree{x: x, targets: y, metric: slices.Repeat([]float64{1}, x.Rows), minRows: minRows}
	t.add(rows)
	n := t.Nodes[0]
	w, theta := t.Boundary(n)
	return Split{W: w, Theta: theta, Sides: n.sides, Gain: n.Gain, Anchors: []int{n.High, n.Low}}
}

// ByClasses cuts across the Fisher direction of the two largest classes, where the entropy falls most.
// y has a row of indicators for each class. The gain is 0 unless the χ² test passes the level.
func ByClasses(x, y dense.Matrix, rows []int, minRows int, level float64) (best Split) {
	members, right := make([][]int, y.Rows), make([]float64, y.Rows)
	for _, r := range rows {
		class := floats.MaxIdx(y.Col(r))
		members[class] = append(members[class], r)
		right[class]++
	}
	if slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) }); len(members[1]) == 0 {
		return best
	}
	w, _ := Fisher(x.PickCols(members[0]), x.PickCols(members[1]))
	along := dense.New(1, x.Cols)
	along.AddProduct(1, dense.FromRows(w), x)
	z, left := along.Data, make([]float64, y.Rows)
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b int) int { return cmp.Compare(z[b], z[a]) })
	for count := 1; count <= len(rows)-minRows; count++ {
		floats.Add(left, y.Col(rows[count-1]))
		floats.Sub(right, y.Col(rows[count-1]))
		above, below := z[rows[count-1]], z[rows[count]]
		if gain, p := ClassGain(left, right, x.Cols); count >= minRows && above > below && gain > best.Gain && p < level {
			best = Split{W: w, Theta: -(above + below) / 2, Sides: [2][]int{rows[:count], rows[count:]}, Gain: gain, P: p}
		}
	}
	return best
}
