package mixed

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/train"
)

const (
	// mostLines and mostBent bound the features that get a line, and those of them that also get bends.
	mostLines, mostBent = 40, 12
	// allBends is shared among the bent features, each of which gets at most mostBends.
	allBends, mostBends = 48, 16
	// sigmoids is how many random projections stand in for interactions.
	sigmoids = 24
)

// basis is the fixed functions of the features. Functions of one set share a prior: each line is a set, as are the
// bends of each feature, and all the sigmoids.
type basis struct {
	// features lists those that have a line, the most correlated with the target first.
	features []int
	bends    []bend
	// projections has a row for each sigmoid: its weights on the first features, then its threshold.
	projections dense.Matrix
}

// bend is |x − knot|, where x is the feature of some line.
type bend struct {
	line int
	knot float64
}

// newBasis chooses the functions for some standardised features and their targets.
func newBasis(x, y dense.Matrix) basis {
	b := basis{features: leadingFeatures(x, y)}
	bent := min(len(b.features), mostBent)
	for line := range bent {
		for _, knot := range innerKnots(x.Row(b.features[line]), min(allBends/bent, mostBends)) {
			b.bends = append(b.bends, bend{line: line, knot: knot})
		}
	}
	b.projections = dense.New(0, bent+1)
	if bent > 1 {
		rng := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // repeatable by design
		b.projections = dense.New(sigmoids, bent+1)
		for i := range b.projections.Data {
			b.projections.Data[i] = 2 * rng.NormFloat64() / math.Sqrt(float64(bent+1))
		}
	}
	return b
}

func leadingFeatures(x, y dense.Matrix) []int {
	unexplained := make([]float64, x.Rows)
	for j, values := range x.RowSlices() {
		unexplained[j] = -train.Explained(values, y)
	}
	order := make([]int, x.Rows)
	floats.ArgsortStable(unexplained, order)
	return order[:min(len(order), mostLines)]
}

// innerKnots returns up to so many distinct quantiles, without the least and the greatest value, where a bend is a line.
func innerKnots(values []float64, count int) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	var knots []float64
	for k := range count {
		knot := sorted[(k+1)*len(sorted)/(count+1)]
		if knot > sorted[0] && knot < sorted[len(sorted)-1] {
			knots = append(knots, knot)
		}
	}
	return slices.Compact(knots)
}

// sets numbers the set of each function. The constant comes first, and is set 0.
func (b basis) sets() []int {
	lines := len(b.features)
	sets := dense.Indices(1 + lines)
	for _, bend := range b.bends {
		sets = append(sets, 1+lines+bend.line)
	}
	return append(sets, slices.Repeat([]int{1 + lines + mostBent}, b.projections.Rows)...)
}

// values returns each function's value on each column of x.
func (b basis) values(x dense.Matrix) dense.Matrix {
	constant := dense.New(1, x.Cols)
	constant.Fill([]float64{1})
	lines := x.PickRows(b.features)

	bends := dense.New(len(b.bends), x.Cols)
	for k, bend := range b.bends {
		for r, v := range lines.Row(bend.line) {
			bends.Row(k)[r] = math.Abs(v - bend.knot)
		}
	}

	steps := dense.New(b.projections.Rows, x.Cols)
	if steps.Rows > 0 {
		steps.AddProduct(1, b.projections, lines.RowRange(0, b.projections.Cols-1).Above(constant))
	}
	for i, z := range steps.Data {
		steps.Data[i] = z / math.Sqrt(1+z*z) // a sigmoid that needs no exponential
	}
	return constant.Above(lines).Above(bends).Above(steps)
}
