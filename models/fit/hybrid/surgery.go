package hybrid

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
)

// bestUnits returns at most so many of a pool's units, with the output weights under which they
// best give some scores on the sample. Optimal Brain Surgeon removes the others, one at a time.
func (l *lesson) bestUnits(pool models.Network, scores dense.Matrix, units int) models.Network {
	basis := train.BasisWithConstant(pool.Values(l.sample.X), l.rootWeights)
	weighted := scores.Clone()
	for _, row := range weighted.RowSlices() {
		floats.Mul(row, l.rootWeights)
	}
	equations := train.NewLargeNormalEquations(l.ctx, basis, weighted)
	ridge := surgeonRidge * l.price(pool) * float64(l.sample.Rows())
	for !equations.SetRidge(ridge) && ridge < mostSurgeonRidge {
		ridge *= surgeonRidgeGrowth
	}

	surgeon := train.NewSurgeon(equations, pool.Units())
	for len(surgeon.Kept) > units {
		surgeon.RemoveLeastSalient()
	}
	n := pool.Select(surgeon.Kept)
	n.Weights = surgeon.Weights.PickCols(surgeon.Kept)
	n.Bias = surgeon.Weights.Col(pool.Units())
	return n
}
