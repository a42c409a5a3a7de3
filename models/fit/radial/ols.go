package radial

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// OrthogonalLeastSquares is Chen, Cowan and Grant's method (1991).
var OrthogonalLeastSquares = &fit.Recipe{
	Name:     "rbf-ols",
	Summary:  "Gaussians on the rows that orthogonal least squares picks, one at a time.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    placement{place: placeBySelection, usesTarget: true, onRows: true}.train,
}

const (
	// The selection sees selectionRows, and has candidates on selectionCandidates of them, or on as many as it must pick.
	selectionRows, selectionCandidates = 1500, 500
	// Before widening, a candidate's width is a selectionNarrowing-th of the typical distance between rows.
	selectionNarrowing = 4
	// selectionRidge keeps a candidate that the picked ones express from winning by its rounding.
	selectionRidge = 1e-7
)

func placeBySelection(p train.Problem, units int, rng *rand.Rand) layout {
	p = p.Sample(rng, selectionRows)
	centres := p.Sample(rng, max(selectionCandidates, units)).X.Transposed()
	distance := typicalDistance(p.X)
	count := min(units, max(p.Rows()/2, 1))
	return func(widening float64) unit.Block {
		candidates := unitsAt(unit.EqualGaussian, centres, selectionNarrowing/(widening*distance))
		return candidates.Select(selectForward(candidates.Values(p.X), p.Labels(), count))
	}
}

// selectForward picks up to so many rows of candidates. Each time it takes the
// one that explains most of y, and then makes the others orthogonal to it.
func selectForward(candidates, y dense.Matrix, count int) []int {
	remaining, _ := train.Centred(candidates, nil)
	var picked []int
	for len(picked) < count {
		overlaps := dense.New(y.Rows, remaining.Rows)
		overlaps.AddDots(1, y, remaining)
		gains := overlaps.ColumnSquares()
		for k, values := range remaining.RowSlices() {
			gains[k] /= floats.Dot(values, values) + selectionRidge
		}
		best := floats.MaxIdx(gains)
		if slices.Contains(picked, best) {
			break
		}
		picked = append(picked, best)
		projectOut(remaining, best)
	}
	return picked
}

// projectOut makes every row of m orthogonal to what row k is now.
func projectOut(m dense.Matrix, k int) {
	const leastSquaredLength = 1e-300 // row k may be zero
	direction := m.PickRows([]int{k})
	along := dense.New(m.Rows, 1)
	along.AddDots(1, m, direction)
	m.AddProduct(-1/(along.Data[k]+leastSquaredLength), along, direction)
}
