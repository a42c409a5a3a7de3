package stack

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
)

// Relevance returns each feature's share in what the stack's networks do.
func (s *Stack) Relevance() []float64 {
	networks, weights := s.Networks()
	return relevanceTo(networks, weights, s.Rows.X)
}

// relevanceTo returns each feature's share in what some networks do at the columns of x. A unit's share
// of its network's output goes to its features by the squares of their weights, times their variances.
func relevanceTo(networks []models.Network, weights []float64, x dense.Matrix) []float64 {
	x = x.PickCols(dense.Spaced(x.Cols, relevanceRows))
	const trace = 1e-300 // a unit, or every network, may be a constant
	variances := make([]float64, x.Rows)
	for j, feature := range x.RowSlices() {
		variances[j] = stat.PopVariance(feature, nil)
	}
	relevance := make([]float64, x.Rows)
	parts := make([]float64, x.Rows)
	for i, n := range networks {
		for k, share := range n.Shares(n.Values(x)) {
			block, at := n.Unit(k)
			inputWeights := block.Field(0).Row(at)
			floats.MulTo(parts, inputWeights, inputWeights)
			floats.Mul(parts, variances)
			floats.AddScaled(relevance, (weights[i]+leastNetworkWeight)*share/(floats.Sum(parts)+trace), parts)
		}
	}
	floats.Scale(1/(floats.Sum(relevance)+trace), relevance)
	return relevance
}

// MetricOf weighs each feature's square by its relevance, so that a typical column of x lies 1 from the mean.
func MetricOf(relevance []float64, x dense.Matrix) []float64 {
	floor := relevanceFloor / float64(len(relevance))
	metric := make([]float64, len(relevance))
	for j, share := range relevance {
		metric[j] = math.Sqrt(share + floor)
	}
	return cluster.Normalised(x, metric)
}
