package cluster

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// Neighbours finds rows that lie near each other. It looks only among a few at
// random, so a search costs the same for any size of table.
type Neighbours struct {
	// Rows is a sample of the rows, shuffled, so that any run of its columns is a random choice.
	Rows dense.Matrix

	metric  []float64
	squares []float64 // a buffer, with an entry for each candidate
}

const (
	// neighbourRows is the size of that sample.
	neighbourRows = 2000
	// neighbourCandidates is how many of them one search looks at.
	neighbourCandidates = 24
)

// NewNeighbours prepares to search among the columns of x.
func NewNeighbours(x dense.Matrix, metric []float64, rng *rand.Rand) *Neighbours {
	sample := dense.Sample(rng, x.Cols, neighbourRows)
	shuffled := dense.Pick(sample, rng.Perm(len(sample)))
	candidates := min(neighbourCandidates, (len(sample)+1)/2)
	return &Neighbours{Rows: x.PickCols(shuffled), metric: metric, squares: make([]float64, candidates)}
}

// Draw returns so many columns of Rows: one at random, then the candidates that are nearest to it.
func (n *Neighbours) Draw(count int, rng *rand.Rand) []int {
	row := rng.IntN(n.Rows.Cols)
	first := rng.IntN(n.Rows.Cols - len(n.squares) + 1)
	candidates := n.Rows.ColRange(first, first+len(n.squares))
	candidates.SquaredDistances(n.squares, n.metric, n.Rows.Col(row))

	drawn := []int{row}
	for len(drawn) < count {
		taken := drawn[len(drawn)-1] - first
		if taken >= 0 && taken < len(n.squares) {
			n.squares[taken] = math.Inf(1)
		}
		drawn = append(drawn, first+floats.MinIdx(n.squares))
	}
	return drawn
}
