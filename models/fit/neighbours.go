package fit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// neighbours finds rows that lie near each other, by looking among a few at random.
type neighbours struct {
	rows              dense.Matrix // shuffled
	metric, distances []float64
}

func newNeighbours(x dense.Matrix, metric []float64, rng *rand.Rand) *neighbours {
	const choices = 24
	rows := x.PickCols(dense.Pick(dense.Sample(rng, x.Cols, 2000), rng.Perm(min(x.Cols, 2000))))
	return &neighbours{rows, metric, make([]float64, min(choices, (rows.Cols+1)/2))}
}

// group returns a random column of rows, then others that are near it.
func (n *neighbours) group(size int, rng *rand.Rand) []int {
	row, first := rng.IntN(n.rows.Cols), rng.IntN(n.rows.Cols-len(n.distances)+1)
	n.rows.ColRange(first, first+len(n.distances)).SquaredDistances(n.distances, n.metric, n.rows.Col(row))
	group := []int{row}
	for len(group) < size {
		if taken := group[len(group)-1] - first; taken >= 0 && taken < len(n.distances) {
			n.distances[taken] = math.Inf(1)
		}
		group = append(group, first+floats.MinIdx(n.distances))
	}
	return group
}

// blends returns points between rows and their near neighbours. Indicators are not blended.
func blends(d data, metric []float64, count int, rng *rand.Rand) dense.Matrix {
	// Among many inputs, new rows lie off every line between the few known ones.
	scarce := float64(d.rows()) < 15*float64(d.x.Rows)
	near, out := newNeighbours(d.x, metric, rng), dense.New(d.x.Rows, count)
	for c := range count {
		pair, share := near.group(2, rng), rng.Float64()
		for j := range metric {
			from, to := near.rows.At(j, pair[0]), near.rows.At(j, pair[1])
			switch {
			case scarce:
				out.Set(j, c, from+(to-from)*(share+0.5*rng.NormFloat64()))
			case d.scales[j] > 0:
				out.Set(j, c, from+(to-from)*share)
			default:
				out.Set(j, c, from)
			}
		}
	}
	return out
}
