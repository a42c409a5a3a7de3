package models

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func TestLargeScoresDoNotOverflow(t *testing.T) {
	m := &Model{Target: Variable{Type: table.Category}}
	ofThree := m.Interpret(dense.From(3, 1, []float64{900, 0, -900})).Data
	if !slices.Equal(ofThree, []float64{1, 0, 0}) {
		t.Errorf("the probabilities of three classes are %v", ofThree)
	}
	ofTwo := m.Interpret(dense.From(1, 1, []float64{-900})).Data
	if !floats.EqualApprox(ofTwo, []float64{1, 0}, 1e-60) {
		t.Errorf("the probabilities of two classes are %v", ofTwo)
	}
}

// BenchmarkScores predicts 100,000 rows of 8 inputs with 16 sigmoids and 16 Gaussians.
func BenchmarkScores(b *testing.B) {
	number := Variable{Type: table.Number, Scale: 1}
	sigmoids := unit.ZeroBlock(unit.Sigmoid, 16, 8)
	gaussians := unit.ZeroBlock(unit.Gaussian, 16, 8)
	m := &Model{
		Inputs: slices.Repeat(Inputs{{Variable: number}}, 8),
		Target: number,
		Layer:  Layer{Network: NewNetwork(8, 1, sigmoids, gaussians)},
	}
	rng := rand.New(rand.NewPCG(1, 1))
	params := m.Network.Params()
	for i := range params {
		params[i] = 0.5 * rng.NormFloat64()
	}
	m.Network.SetParams(params)
	raw := m.Inputs.SyntheticRows(100_000)
	for b.Loop() {
		m.Interpret(m.Scores(raw))
	}
}
