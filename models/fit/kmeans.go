package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// kMeans returns up to k centres of the columns of x, under the distance
// |metric ⊙ Δx|: k-means++ seeds (Arthur and Vassilvitskii 2007), then Lloyd's steps.
func kMeans(x dense.Matrix, metric []float64, k int, rng *rand.Rand) [][]float64 {
	nearest, owner, distances := make([]float64, x.Cols), make([]int, x.Cols), make([]float64, x.Cols)
	forget := func() { copy(nearest, slices.Repeat([]float64{math.Inf(1)}, x.Cols)) }
	claim := func(c int, centre []float64) {
		x.SquaredDistances(distances, metric, centre)
		for r, distance := range distances {
			if distance < nearest[r] {
				nearest[r], owner[r] = distance, c
			}
		}
	}
	forget()
	centres := [][]float64{x.Col(rng.IntN(x.Cols))}
	for claim(0, centres[0]); len(centres) < k && floats.Sum(nearest) > 0; {
		centres = append(centres, x.Col(pickWeighted(rng, nearest)))
		claim(len(centres)-1, centres[len(centres)-1])
	}
	for range 6 {
		sums, counts := dense.New(len(centres), x.Rows), make([]float64, len(centres))
		for r, c := range owner {
			counts[c]++
			for j := range x.Rows {
				sums.Data[c*x.Rows+j] += x.At(j, r)
			}
		}
		forget()
		for c, centre := range centres {
			if counts[c] > 0 {
				floats.ScaleTo(centre, 1/counts[c], sums.Row(c))
			}
			claim(c, centre)
		}
	}
	return centres
}

// byNearest lists, for each centre, the columns of x that are nearest to it.
func byNearest(x dense.Matrix, metric []float64, centres [][]float64) [][]int {
	places, groups, squares := dense.FromRows(centres...).Transposed(), make([][]int, len(centres)), make([]float64, len(centres))
	for r := range x.Cols {
		places.SquaredDistances(squares, metric, x.Col(r))
		nearest := floats.MinIdx(squares)
		groups[nearest] = append(groups[nearest], r)
	}
	return groups
}
