package recipes

import (
	"testing"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/hybrid"
	"basislab/models/fit/internal/fittest"
	"basislab/models/fit/ridge"
)

func TestEightPointsOnAHillGiveAHill(t *testing.T) {
	x := []float64{-0.86, -0.60, -0.38, -0.13, 0.12, 0.38, 0.61, 0.86}
	y := []float64{-0.61, -0.46, -0.02, 0.63, 0.54, 0.01, -0.41, -0.55}
	task := fittest.Regression(dense.FromRows(x), y)
	for _, recipe := range []*fit.Recipe{hybrid.Recipe, ridge.MLP} {
		for seed := range uint64(5) {
			task.Seed = seed
			miss := fittest.RootMeanError(fittest.MustFit(t, recipe, task, nil).Model, task)
			if miss > 0.1 { // a flat line misses by 0.46
				t.Errorf("%s, seed %d: it misses the points by %v", recipe.Name, seed, miss)
			}
		}
	}
}
