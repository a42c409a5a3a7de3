package hybrid

import (
	"math/rand/v2"
	"slices"

	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
)

// syntheticRows returns up to so many points like the rows, on which the student learns what the teacher does around them.
// A point's numbers lie in the plane of a row and two of its neighbours, so that inputs which move together still do.
// An input of few values has none between them, so it takes the row's, or else the nearer neighbour's.
func syntheticRows(p train.Problem, metric []float64, count int, rng *rand.Rand) dense.Matrix {
	count = min(count, max(mostSyntheticCells/p.Features(), fewestSyntheticRows))
	neighbours := cluster.NewNeighbours(p.X, metric, rng)
	isDiscrete := discreteFeatures(neighbours.Rows, p.Scales)
	rows := neighbours.Rows.Transposed()
	// A category's features must come from one row. The first of them tosses the coin for all, whatever the columns' order.
	leaders := make([]int, p.Features())
	for j, owner := range p.Owners {
		leaders[j] = slices.Index(p.Owners, owner)
	}

	synthetic := dense.New(count, p.Features())
	isSwapped := make([]bool, p.Features())
	for _, point := range synthetic.RowSlices() {
		drawn := neighbours.Draw(planeRows, rng)
		row := rows.Row(drawn[0])
		near := rows.Row(drawn[1])
		next := rows.Row(drawn[2])
		towardsNear := meanStep + stepDeviation*rng.NormFloat64()
		towardsNext := stepDeviation * rng.NormFloat64()
		swapChance := leastSwapChance + (mostSwapChance-leastSwapChance)*rng.Float64()
		for j := range point {
			if !isDiscrete[j] {
				point[j] = row[j] + towardsNear*(near[j]-row[j]) + towardsNext*(next[j]-row[j])
				continue
			}
			if leaders[j] == j {
				isSwapped[j] = rng.Float64() < swapChance
			}
			point[j] = row[j]
			if isSwapped[leaders[j]] {
				point[j] = near[j]
			}
		}
	}
	return withinRanges(synthetic.Transposed(), p.X)
}

// withinRanges reflects each synthetic value, in place, into the range of its feature on the real rows.
// The teacher only guesses beyond it, and the student would spend units on those guesses.
func withinRanges(synthetic, rows dense.Matrix) dense.Matrix {
	for j, feature := range synthetic.RowSlices() {
		low := slices.Min(rows.Row(j))
		high := slices.Max(rows.Row(j))
		for r, value := range feature {
			edge := min(max(value, low), high)
			feature[r] = min(max(2*edge-value, low), high)
		}
	}
	return synthetic
}

// discreteFeatures marks the indicators, and the numbers that repeat a few values.
func discreteFeatures(x dense.Matrix, scales []float64) []bool {
	isDiscrete := make([]bool, x.Rows)
	for j, feature := range x.RowSlices() {
		values := len(slices.Compact(slices.Sorted(slices.Values(feature))))
		isDiscrete[j] = scales[j] == 0 || values <= min(mostDiscreteValues, x.Cols/leastRowsPerValue)
	}
	return isDiscrete
}
