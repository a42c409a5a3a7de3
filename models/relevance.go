package models

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

// ShuffleChanges returns, for each input, the mean squared change in the
// answers when that input alone is put in the given order. It is 0 for an
// input that no unit uses. Answers are probabilities, or standardised values.
// It stops early once ctx has ended, which the caller must check.
func (m *Model) ShuffleChanges(ctx context.Context, raw dense.Matrix, order []int) []float64 {
	used, owners := m.Network.UsedInputs(), m.Inputs.Owners()
	network := m.Network.Remap(used)
	if m.Sphere != nil { // there every feature moves every coordinate
		used, network = dense.Indices(len(owners)), m.Network
	}
	x := m.Inputs.Features(raw).PickRows(used)
	answers := func(x dense.Matrix) []float64 {
		x = m.Sphere.Apply(x)
		if m.Classifies() {
			return m.Interpret(network.Evaluate(x)).Data
		}
		return network.Evaluate(x).Data
	}
	plain, changes := answers(x), make([]float64, len(m.Inputs))
	usedOwners := dense.Pick(owners, used)
	for _, input := range slices.Compact(slices.Clone(usedOwners)) {
		if ctx.Err() != nil {
			break
		}
		// An input's features are neighbours, and owners ascends.
		from, _ := slices.BinarySearch(usedOwners, input)
		to, _ := slices.BinarySearch(usedOwners, input+1)
		features := x.RowRange(from, to)
		kept := features.Clone()
		features.Copy(kept.PickCols(order))
		distance := floats.Distance(answers(x), plain, 2)
		changes[input] = distance * distance / float64(raw.Cols)
		features.Copy(kept)
	}
	return changes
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
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	}
	return shares
}

// Ranks numbers the units from 1, by their falling share on some rows.
func (m *Model) Ranks(raw dense.Matrix) []int {
	return RanksOf(m.Network.Shares(m.Network.Values(m.Features(raw))))
}

// RanksOf numbers shares from 1, the largest first.
func RanksOf(shares []float64) []int {
	shares = floats.ScaleTo(make([]float64, len(shares)), -1, shares)
	order, ranks := make([]int, len(shares)), make([]int, len(shares))
	floats.ArgsortStable(shares, order)
	for rank, k := range order {
		ranks[k] = rank + 1
	}
	return ranks
}
