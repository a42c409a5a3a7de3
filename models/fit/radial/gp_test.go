package radial

import (
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/internal/fittest"
)

func TestTheMarginalLossHasTheGradientOfCentralDifferences(t *testing.T) {
	task := fittest.Function(1, 25, 3, 0.1, fittest.StepAndBump)
	y := dense.FromRows(task.Y, task.Raw.Row(2))
	h := hyperparameters{-0.3, 0.2, -1, -2}
	got := make([]float64, len(h))
	marginalLoss(got, h, task.Raw, y)

	loss := func(h []float64) float64 { return marginalLoss(make([]float64, len(h)), h, task.Raw, y) }
	want := fd.Gradient(nil, loss, h, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}
