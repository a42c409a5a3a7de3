package models

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

// ShuffleChanges returns, for each input, the mean squared change in the
// predictions when that input alone is put in the given order. It is 0 for an
// input that no unit uses. Predictions are probabilities or, for a number, scores, in which an interval is sized.
// It stops early once ctx has ended, which the caller must check.
//
// Cost: a prediction of every row, for each input that is used.
func (m *Model) ShuffleChanges(ctx context.Context, raw dense.Matrix, order []int) []float64 {
	owners := m.Inputs.Owners()
	layers, used := m.reducedLayers(len(owners))
	usedOwners := dense.Pick(owners, used)
	x := m.Inputs.Features(raw).PickRows(used)
	predict := func() []float64 {
		scores := Through(layers, x)
		if m.Classifies() {
			return m.Interpret(scores).Data
		}
		return scores.Data
	}

	unshuffled := predict()
	changes := make([]float64, len(m.Inputs))
	for input := range m.Inputs {
		if ctx.Err() != nil {
			break
		}
		// An input's features are neighbours, and owners ascends.
		from, found := slices.BinarySearch(usedOwners, input)
		if !found {
			continue
		}
		to, _ := slices.BinarySearch(usedOwners, input+1)
		features := x.RowRange(from, to)
		original := features.Clone()
		features.Copy(original.PickCols(order))
		distance := floats.Distance(predict(), unshuffled, 2)
		changes[input] = distance * distance / float64(raw.Cols)
		features.Copy(original)
	}
	return changes
}

// reducedLayers returns the model's layers over only the features that it uses, and lists those.
// On a sphere every feature moves every coordinate, so all are used, and a deep model is taken to use all too.
func (m *Model) reducedLayers(features int) (layers []Layer, used []int) {
	if m.Sphere != nil || !m.IsShallow() {
		return m.Layers(), dense.Indices(features)
	}
	used = m.Network.UsedInputs()
	return []Layer{{Network: m.Network.Remap(used)}}, used
}

// CentredWeights returns unit k's output weights. Among classes their mean is
// taken off, since adding a constant to every score changes nothing.
func (n Network) CentredWeights(k int) []float64 {
	weights := n.Weights.Col(k)
	if len(weights) > 1 {
		floats.AddConst(-stat.Mean(weights, nil), weights)
	}
	return weights
}

// Shares returns each unit's share of the output, given its values on some rows:
// the standard deviation of what it adds, over the sum of those.
func (n Network) Shares(values dense.Matrix) []float64 {
	shares := make([]float64, n.Units())
	for k, row := range values.RowSlices() {
		shares[k] = floats.Norm(n.CentredWeights(k), 2) * stat.PopStdDev(row, nil)
	}
	total := floats.Sum(shares)
	if total > 0 {
		floats.Scale(1/total, shares)
	}
	return shares
}

// Ranks numbers the units from 1, by their falling share on some rows.
func (m *Model) Ranks(raw dense.Matrix) []int {
	values := m.Network.Values(m.Features(raw))
	return RanksOf(m.Network.Shares(values))
}

// RanksOf numbers shares from 1, the largest first.
func RanksOf(shares []float64) []int {
	negated := dense.Scaled(-1, shares)
	order := make([]int, len(shares))
	floats.ArgsortStable(negated, order)
	ranks := make([]int, len(shares))
	for rank, k := range order {
		ranks[k] = rank + 1
	}
	return ranks
}
