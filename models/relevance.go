package models

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// ShuffleChanges returns, for each input, the mean squared change in the
// answers when that input alone is put in the given order. It is 0 for an
// input that no unit uses. Answers are probabilities, or standardised values.
func (m *Model) ShuffleChanges(raw dense.Matrix, order []int) []float64 {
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
	for _, input := range slices.Compact(dense.Pick(owners, used)) {
		moved := x.Clone()
		for f, feature := range used {
			if owners[feature] == input {
				copy(moved.Row(f), dense.Pick(x.Row(f), order))
			}
		}
		distance := floats.Distance(answers(moved), plain, 2)
		changes[input] = distance * distance / float64(raw.Cols)
	}
	return changes
}
