package ridge

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// The memo's four schemes.
const (
	schemeMLP         = "mlp"
	schemeConstrained = "constrained_mlp"
	schemeGRBF        = "grbf"
	schemeMultiscale  = "multiscale_grbf"
)

const (
	// The logarithm of a starting unit's steepness is random up to steepnessLogRange.
	steepnessLogRange = 1.8
	// directionNoise is about how far its direction lies from a random row, on the sphere of radius 1.
	directionNoise = 0.5
	// At steepness 1, these make a unit of each scheme about as wide as the sphere.
	sigmoidLength, constrainedLength, gaussianLength = 1.5, 1.2, 0.6
	broadScale, narrowScale                          = 0.4, 0.6
	// startingRidge, of the longest unit's squared length, only keeps the starting output weights' equations solvable.
	startingRidge = 1e-6
)

// randomStarts returns random networks whose output weights are fitted by least squares.
func (m multistart) randomStarts(centres, count int) []models.Network {
	const leastSquaredLength = 1e-12 // every unit may be zero on every row
	// Under any other link the labels are no guide to the scores, and the output weights start at 0.
	labelsGuideScores := m.problem.Likelihood.HasIdentityLink() || m.problem.Classes() > 0
	starts := make([]models.Network, count)
	for i := range starts {
		n := m.randomNetwork(centres)
		equations := train.NewNormalEquations(n.Values(m.problem.X), m.problem.Labels())
		ridge := startingRidge * (floats.Max(equations.SquaredLengths()) + leastSquaredLength)
		if labelsGuideScores && equations.SetRidge(ridge) {
			n.Weights = equations.Solve()
		}
		starts[i] = n
	}
	return starts
}

// randomNetwork has no bias, as the memo's have none.
func (m multistart) randomNetwork(centres int) models.Network {
	blocks := make([]unit.Block, centres)
	for k := range blocks {
		blocks[k] = m.randomCentre()
	}
	n := models.NewNetwork(m.problem.Features(), m.problem.Outputs(), blocks...)
	n.Bias = nil
	return n
}

// randomCentre returns the unit, or the two, of one centre. It faces a random row, more or less, at a random steepness.
func (m multistart) randomCentre() unit.Block {
	inputs := m.problem.Features()
	steepness := math.Exp(steepnessLogRange * m.rng.Float64())
	direction := m.randomRow()
	for j := range direction {
		direction[j] += directionNoise * m.rng.NormFloat64() / math.Sqrt(float64(inputs))
	}
	along := func(length float64) dense.Matrix { return dense.FromRows(dense.Scaled(length, direction)) }

	switch schemeSetting.Choice(m.job) {
	case schemeConstrained:
		return unit.NewBlock(unit.ConstrainedSigmoid, 1, inputs, along(constrainedLength*steepness))
	case schemeGRBF:
		return unit.NewBlock(unit.UnitGaussian, 1, inputs, along(gaussianLength*steepness))
	case schemeMultiscale:
		scales := dense.From(2, 1, []float64{broadScale * steepness, narrowScale * steepness})
		return unit.NewBlock(unit.Multiscale, 2, inputs, along(1), scales)
	}
	w := along(sigmoidLength * steepness)
	threshold := -floats.Dot(w.Data, m.randomRow())
	return unit.NewBlock(unit.Sigmoid, 1, inputs, w, dense.From(1, 1, []float64{threshold}))
}

func (m multistart) randomRow() []float64 { return m.problem.X.Col(m.rng.IntN(m.problem.Rows())) }
