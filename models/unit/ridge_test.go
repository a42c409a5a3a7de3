package unit

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestASteepSigmoidDoesNotOverflow(t *testing.T) {
	steep := NewBlock(Sigmoid, 1, 2, dense.FromRows([]float64{800, 0}), dense.New(1, 1))
	got := steep.Values(dense.FromRows([]float64{1, -1}, []float64{0, 0})).Data
	if !floats.EqualApprox(got, []float64{1, 0}, 1e-60) {
		t.Errorf("the values are %v", got)
	}
}
