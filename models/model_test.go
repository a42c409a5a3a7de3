package models

import (
	"math/rand/v2"
	"slices"
	"testing"

	"basislab/models/table"
	"basislab/models/unit"
)

// BenchmarkScores predicts 100,000 rows of 8 inputs with 16 sigmoids and 16 Gaussians.
func BenchmarkScores(b *testing.B) {
	number := Variable{Type: table.Number, Scale: 1}
	m := &Model{Inputs: slices.Repeat(Inputs{{Variable: number}}, 8), Target: number, Network: NewNetwork(8, 1, unit.BlankBlock(unit.Sigmoid, 16, 8), unit.BlankBlock(unit.Gaussian, 16, 8))}
	rng, params := rand.New(rand.NewPCG(1, 1)), m.Network.Params()
	for i := range params {
		params[i] = 0.5 * rng.NormFloat64()
	}
	m.Network.SetParams(params)
	for raw := m.Inputs.SyntheticRows(100_000); b.Loop(); {
		m.Interpret(m.Scores(raw))
	}
}
