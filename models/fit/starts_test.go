package fit_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
	"basislab/models/fit/ridge"
)

func TestSeveralStartsAreAveraged(t *testing.T) {
	task := fittest.Mixed(1, 100, 0)
	one := fittest.MustFit(t, ridge.MLP, task, fit.Settings{"units": 2}).Model.Network
	three := fittest.MustFit(t, ridge.MLP, task, fit.Settings{"units": 2, "starts": 3}).Model.Network
	if three.Units() != 6 {
		t.Fatalf("three starts of two units gave %d", three.Units())
	}
	first := three.Select([]int{0, 1})
	floats.Scale(3, first.Weights.Data)
	if !floats.EqualApprox(first.Weights.Data, one.Weights.Data, 1e-12) {
		t.Errorf("the first start's weights, times 3, are %v, want %v", first.Weights.Data, one.Weights.Data)
	}
	second := three.Select([]int{2, 3})
	if floats.Equal(second.Blocks[0].Params, one.Blocks[0].Params) {
		t.Error("the second start repeats the first")
	}
}
