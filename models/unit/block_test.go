package unit

import (
	"slices"
	"testing"

	"basislab/models/dense"
)

func TestASharedFieldStaysWithItsBlock(t *testing.T) {
	metric := dense.FromRows([]float64{1, 2})
	centres := dense.FromRows([]float64{3, 4}, []float64{5, 6})
	b := NewBlock(MetricGaussian, 2, 2, metric, centres)
	selected := b.Select([]int{1})
	if !slices.Equal(selected.Params, []float64{1, 2, 5, 6}) {
		t.Errorf("Select left %v", selected.Params)
	}
	if b.CanJoin(b) {
		t.Error("two blocks, each with its own shared metric, can be joined")
	}
}

func TestJoinedBlocksKeepEachFieldTogether(t *testing.T) {
	first := Block{Kind: Sigmoid, Units: 1, Inputs: 2, Params: []float64{1, 2, 10}}
	second := Block{Kind: Sigmoid, Units: 1, Inputs: 2, Params: []float64{3, 4, 20}}
	joined := first.Join(second)
	if !first.CanJoin(second) || joined.Units != 2 || !slices.Equal(joined.Params, []float64{1, 2, 3, 4, 10, 20}) {
		t.Errorf("got %+v", joined)
	}
}
