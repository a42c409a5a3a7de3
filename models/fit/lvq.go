package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

// lvq returns centres placed by Kohonen's LVQ1: the nearest centre moves
// towards a row of its own class, and away from any other. A numeric target is
// cut into classes of equal size.
func lvq(d data, units int, rng *rand.Rand) (centres [][]float64) {
	labels := likelihood.Likeliest(d.y)
	if !d.classifies() {
		order := dense.Indices(d.rows())
		floats.ArgsortStable(slices.Clone(d.y.Row(0)), order)
		for rank, r := range order {
			labels[r] = rank * min(max(units, 2), 4) / d.rows()
		}
	}
	groups := make([][]int, slices.Max(labels)+1)
	for r, label := range labels {
		groups[label] = append(groups[label], r)
	}
	groups = slices.DeleteFunc(groups, func(rows []int) bool { return len(rows) == 0 })
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	var owners []int
	for i, rows := range groups[:min(len(groups), units)] {
		count := (units - i + len(groups) - 1) / len(groups) // dealt out in turn, largest class first
		for _, centre := range kMeans(d.x.PickCols(rows), slices.Repeat([]float64{1}, d.x.Rows), count, rng) {
			centres, owners = append(centres, centre), append(owners, labels[rows[0]])
		}
	}
	rows, steps := d.x.Transposed(), 100*len(centres)
	for step := range steps {
		r, nearest, least := rng.IntN(rows.Rows), 0, math.Inf(1)
		for c, centre := range centres {
			if distance := floats.Distance(centre, rows.Row(r), 2); distance < least {
				nearest, least = c, distance
			}
		}
		rate := 0.03 * (1 - float64(step)/float64(steps))
		if owners[nearest] != labels[r] {
			rate = -rate
		}
		floats.Scale(1-rate, centres[nearest])
		floats.AddScaled(centres[nearest], rate, rows.Row(r))
	}
	return centres
}
