// Package cluster finds centres among rows: by k-means (kmeans.go), by learning
// vector quantisation (lvq.go), and as means of near neighbours (neighbours.go).
//
// Rows are the columns of a matrix, and distances are |metric ⊙ Δx|.
package cluster

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/privacy"
)

// LeastRows is the fewest rows whose mean may be a centre, so that it quotes none of them.
const LeastRows = 3

// lloydSteps is few, since centres are only a start for training.
const lloydSteps = 6

// Euclidean returns the metric that weighs so many features alike.
func Euclidean(features int) []float64 { return slices.Repeat([]float64{1}, features) }

// Normalised returns the metric scaled so that a typical column of x lies at distance 1 from the mean.
func Normalised(x dense.Matrix, metric []float64) []float64 {
	squaredDistance := 1e-12 // the columns may all be equal
	for j, weight := range metric {
		squaredDistance += weight * weight * stat.PopVariance(x.Row(j), nil)
	}
	return dense.Scaled(1/math.Sqrt(squaredDistance), metric)
}

// KMeans returns up to k centres of the columns of x: k-means++ seeds (Arthur
// and Vassilvitskii 2007), then Lloyd's steps. There are fewer if x has fewer different columns.
//
// Cost: O(k·features·rows) for each step.
func KMeans(x dense.Matrix, metric []float64, k int, rng *rand.Rand) [][]float64 {
	a := newAssignment(x, metric)
	centres := [][]float64{x.Col(rng.IntN(x.Cols))}
	a.offer(0, centres[0])
	for len(centres) < k && floats.Sum(a.squares) > 0 {
		seed := x.Col(PickWeighted(rng, a.squares))
		a.offer(len(centres), seed)
		centres = append(centres, seed)
	}
	a.moveToMeans(centres) // the seeding has assigned the rows for the first step
	for range lloydSteps - 1 {
		a.assign(centres)
		a.moveToMeans(centres)
	}
	return centres
}

// assignment holds, for each row, the nearest of the centres that were offered, and its squared distance.
type assignment struct {
	x       dense.Matrix
	metric  []float64
	nearest []int
	squares []float64
	buffer  []float64
}

func newAssignment(x dense.Matrix, metric []float64) *assignment {
	a := &assignment{
		x:       x,
		metric:  metric,
		nearest: make([]int, x.Cols),
		squares: make([]float64, x.Cols),
		buffer:  make([]float64, x.Cols),
	}
	a.reset()
	return a
}

func (a *assignment) reset() {
	for r := range a.squares {
		a.squares[r] = math.Inf(1)
	}
}

// assign gives each row to the nearest of the centres.
func (a *assignment) assign(centres [][]float64) {
	a.reset()
	for c, centre := range centres {
		a.offer(c, centre)
	}
}

// offer gives centre c the rows to which it is nearer than their present one.
func (a *assignment) offer(c int, centre []float64) {
	a.x.SquaredDistances(a.buffer, a.metric, centre)
	for r, square := range a.buffer {
		if square < a.squares[r] {
			a.nearest[r], a.squares[r] = c, square
		}
	}
}

// moveToMeans moves each centre that has rows to their mean.
func (a *assignment) moveToMeans(centres [][]float64) {
	sums := dense.New(len(centres), a.x.Rows)
	counts := make([]float64, len(centres))
	for r, c := range a.nearest {
		counts[c]++
		sum := sums.Row(c)
		for j := range sum {
			sum[j] += a.x.At(j, r)
		}
	}
	for c, centre := range centres {
		if counts[c] > 0 {
			floats.ScaleTo(centre, 1/counts[c], sums.Row(c))
		}
	}
}

// Members lists, for each centre, the columns of x that are nearest to it.
func Members(x dense.Matrix, metric []float64, centres [][]float64) [][]int {
	a := newAssignment(x, metric)
	a.assign(centres)
	members := make([][]int, len(centres))
	for r, c := range a.nearest {
		members[c] = append(members[c], r)
	}
	return members
}

// PrivateMeans replaces each centre by a noisy mean of its members. A cluster of
// fewer than [LeastRows] takes in the next nearest columns, since the mean of one row is that row.
func PrivateMeans(x dense.Matrix, metric []float64, centres [][]float64) [][]float64 {
	squares := make([]float64, x.Cols)
	byDistance := make([]int, x.Cols)
	means := make([][]float64, len(centres))
	for c, members := range Members(x, metric, centres) {
		if len(members) < LeastRows {
			x.SquaredDistances(squares, metric, centres[c])
			floats.ArgsortStable(squares, byDistance)
			members = byDistance[:min(LeastRows, x.Cols)]
		}
		means[c] = privacy.NoisyMean(x.PickCols(members))
	}
	return means
}

// SampleFor returns enough of a problem's rows to place so many centres.
func SampleFor(p train.Problem, centres int, rng *rand.Rand) train.Problem {
	const leastRows, rowsPerCentre = 2000, 10
	return p.Sample(rng, max(leastRows, rowsPerCentre*centres))
}

// KMeansOfSample is Euclidean [KMeans] on such a sample.
func KMeansOfSample(p train.Problem, k int, rng *rand.Rand) [][]float64 {
	return KMeans(SampleFor(p, k, rng).X, Euclidean(p.Features()), k, rng)
}

// PickWeighted draws an index with a chance in proportion to its weight.
func PickWeighted(rng *rand.Rand, weights []float64) int {
	left := rng.Float64() * floats.Sum(weights)
	for i, weight := range weights {
		left -= weight
		if left < 0 {
			return i
		}
	}
	return len(weights) - 1
}
