package models

import (
	"slices"
	"testing"

	"basislab/models/dense"
	"basislab/models/unit"
)

func TestSizesLeaveOutWhatAPredictionDoesNotNeed(t *testing.T) {
	// The Gaussian ignores its second input, though its centre has a place there.
	// The rest of its centre is 0, and so is the bias.
	gaussian := unit.NewBlock(unit.Gaussian, 1, 2, dense.FromRows([]float64{3, 0}), dense.FromRows([]float64{0, 5}))
	n := NewNetwork(2, 1, gaussian)
	n.Weights.Data[0] = 2
	if n.Size() != 6 || n.LiveSize() != 5 || n.NeededSize() != 2 {
		t.Errorf("the sizes are %d, %d and %d, want 6, 5 and 2", n.Size(), n.LiveSize(), n.NeededSize())
	}
	want := []Slot{
		{Role: unit.Sensitivity, Input: 0},
		{Role: unit.Sensitivity, Input: 1},
		{Role: unit.Position, Input: 0},
		{Role: unit.Position, Input: 1},
		{Role: unit.OutputWeight},
		{Role: unit.OutputBias},
	}
	if !slices.Equal(n.Slots(), want) {
		t.Errorf("the slots are %v", n.Slots())
	}
}
