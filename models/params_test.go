package models

import (
	"slices"
	"testing"

	"basislab/models/dense"
	"basislab/models/unit"
)

func TestSizesLeaveOutWhatAPredictionDoesNotNeed(t *testing.T) {
	// The Gaussian ignores its second input, though its centre has a place there.
	gaussian := unit.NewBlock(unit.Gaussian, 1, 2, dense.FromRows([]float64{3, 0}), dense.FromRows([]float64{0, 5}))
	n := NewNetwork(2, 1, gaussian)
	if n.Size() != 6 || n.LiveSize() != 5 || n.NeededSize() != 4 {
		t.Errorf("the sizes are %d, %d and %d, want 6, 5 and 4", n.Size(), n.LiveSize(), n.NeededSize())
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
