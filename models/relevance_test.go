package models

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func TestShufflingChangesALineByItsSlopeSquared(t *testing.T) {
	number := Variable{Type: table.Number, Scale: 1}
	line := unit.NewBlock(unit.Linear, 1, 3, dense.FromRows([]float64{2, 0, 3}), dense.New(1, 1))
	m := &Model{
		Inputs: slices.Repeat(Inputs{{Variable: number}}, 3),
		Target: number,
		Layer:  Layer{Network: NewNetwork(3, 1).With(line, dense.Identity(1))},
	}
	raw := dense.FromRows([]float64{0, 1}, []float64{0, 1}, []float64{0, 2})
	got := m.ShuffleChanges(t.Context(), raw, []int{1, 0})
	if !floats.EqualApprox(got, []float64{4, 0, 36}, 1e-13) {
		t.Errorf("the changes are %v", got)
	}
}

func TestEqualSharesAreRankedInTheirOrder(t *testing.T) {
	got := RanksOf([]float64{0.1, 0.4, 0.1, 0.4})
	if !slices.Equal(got, []int{3, 1, 4, 2}) {
		t.Errorf("the ranks are %v", got)
	}
}
