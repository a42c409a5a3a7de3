package models

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/unit"
)

func TestBlendIsTheWeightedSum(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	a, b, x := randomNetwork(rng, 3, 2, unit.Sigmoid, unit.Gaussian), randomNetwork(rng, 3, 2, unit.Gaussian, unit.Linear, unit.Sigmoid), randomMatrix(rng, 3, 9)
	want := a.Evaluate(x).Data
	floats.Scale(0.25, want)
	floats.AddScaled(want, 0.75, b.Evaluate(x).Data)
	if blend := Blend([]Network{a, b}, []float64{0.25, 0.75}); len(blend.Blocks) != 3 || !floats.EqualApprox(blend.Evaluate(x).Data, want, 1e-13) {
		t.Errorf("%d blocks give %v, want 3 that give %v", len(blend.Blocks), blend.Evaluate(x).Data, want)
	}
}

func TestSelectAndRemapKeepWhatUnitsCompute(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	n, x := randomNetwork(rng, 3, 1, unit.Sigmoid, unit.Gaussian), randomMatrix(rng, 3, 9)
	kept := []int{0, n.Units() - 1}
	if !floats.EqualApprox(n.Select(kept).Values(x).Data, n.Values(x).PickRows(kept).Data, 1e-14) {
		t.Error("Select changed a unit")
	}
	from := []int{2, -1, 0, 1}
	wider, moved := n.Remap(from), x.PickRows(from)
	copy(moved.Row(1), x.Row(0))
	if !floats.EqualApprox(wider.Evaluate(moved).Data, n.Evaluate(x).Data, 1e-14) || !slices.Equal(wider.UsedInputs(), []int{0, 2, 3}) {
		t.Errorf("Remap changed the network, or it uses %v", wider.UsedInputs())
	}
}

type sharedMetric struct{ unit.Kind }

func (sharedMetric) Fields() []unit.Field {
	return []unit.Field{{Name: "m", PerInput: true, Shared: true}, {Name: "t", PerInput: true}}
}

func TestASharedFieldStaysWithItsBlock(t *testing.T) {
	block := unit.NewBlock(sharedMetric{}, 2, 2, dense.FromRows([]float64{1, 2}), dense.FromRows([]float64{3, 4}, []float64{5, 6}))
	if got := block.Select([]int{1}).Params; !slices.Equal(got, []float64{1, 2, 5, 6}) {
		t.Errorf("Select left %v", got)
	}
	if n := NewNetwork(2, 1, block, block); len(n.Blocks) != 2 {
		t.Error("two blocks, each with its own shared metric, were joined")
	}
}
