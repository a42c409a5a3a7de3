package models

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/unit"
)

func randomMatrix(rng *rand.Rand, rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = 0.7 * rng.NormFloat64()
	}
	return m
}

// randomNetwork has a few units of each kind.
func randomNetwork(rng *rand.Rand, inputs, outputs int, kinds ...unit.Kind) Network {
	var blocks []unit.Block
	for _, kind := range kinds {
		blocks = append(blocks, unit.ZeroBlock(kind, 1+rng.IntN(5), inputs))
	}
	n := NewNetwork(inputs, outputs, blocks...)
	n.SetParams(randomMatrix(rng, 1, n.Size()).Data)
	return n
}

func TestBlendIsTheWeightedSum(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	a := randomNetwork(rng, 3, 2, unit.Sigmoid, unit.Gaussian)
	b := randomNetwork(rng, 3, 2, unit.Gaussian, unit.Linear, unit.Sigmoid)
	x := randomMatrix(rng, 3, 9)
	want := a.Evaluate(x).Data
	floats.Scale(0.25, want)
	floats.AddScaled(want, 0.75, b.Evaluate(x).Data)
	blend := Blend([]Network{a, b}, []float64{0.25, 0.75})
	got := blend.Evaluate(x).Data
	if len(blend.Blocks) != 3 || !floats.EqualApprox(got, want, 1e-13) {
		t.Errorf("%d blocks give %v, want 3 that give %v", len(blend.Blocks), got, want)
	}
}

func TestSelectKeepsWhatUnitsCompute(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	n := randomNetwork(rng, 3, 1, unit.Sigmoid, unit.Gaussian)
	x := randomMatrix(rng, 3, 9)
	kept := []int{0, n.Units() - 1}
	if !floats.EqualApprox(n.Select(kept).Values(x).Data, n.Values(x).PickRows(kept).Data, 1e-14) {
		t.Error("Select changed a unit")
	}
}

func TestARemappedNetworkIgnoresItsNewInput(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	n := randomNetwork(rng, 3, 1, unit.Sigmoid, unit.Gaussian)
	x := randomMatrix(rng, 3, 9)
	from := []int{2, -1, 0, 1}
	wider := n.Remap(from)
	moved := x.PickRows(from)
	copy(moved.Row(1), x.Row(0))
	if !floats.EqualApprox(wider.Evaluate(moved).Data, n.Evaluate(x).Data, 1e-14) {
		t.Error("Remap changed the outputs")
	}
	if !slices.Equal(wider.UsedInputs(), []int{0, 2, 3}) {
		t.Errorf("it uses the inputs %v", wider.UsedInputs())
	}
}

func TestBlocksWithASharedFieldStayApart(t *testing.T) {
	block := unit.ZeroBlock(unit.MetricGaussian, 2, 2)
	if len(NewNetwork(2, 1, block, block).Blocks) != 2 {
		t.Error("two blocks, each with its own shared metric, were joined")
	}
}
