package baseline

import (
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/internal/fittest"
)

func TestLinearIsLeastSquares(t *testing.T) {
	task := fittest.Regression(dense.FromRows([]float64{0, 1, 2, 3}), []float64{1, 3, 2, 6})
	got := fittest.Predict(fittest.MustFit(t, Linear, task, nil).Model, dense.FromRows([]float64{0, 10}))
	if !floats.EqualApprox(got, []float64{0.9, 14.9}, 1e-7) {
		t.Errorf("got %v, want the line 0.9 + 1.4x", got)
	}
}

func TestAWideTableNeedsNoMatrixOverItsFeatures(t *testing.T) {
	const features = 10_000
	task := fittest.Levels(1, 40, features/10, 10)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fittest.MustFit(t, Linear, task, nil)
	runtime.ReadMemStats(&after)
	allocated := after.TotalAlloc - before.TotalAlloc
	if allocated > 8*features*features/4 {
		t.Errorf("it allocated %d MB", allocated>>20)
	}
}

func TestALinearModelTooLargeToSolveDirectlyLearnsAndCovers(t *testing.T) {
	const rows, inputs, levels = maxDirectSize + 500, 21, 100
	m := fittest.MustFit(t, Linear, fittest.Levels(1, rows, inputs, levels), nil).Model
	fresh := fittest.Levels(2, 1000, inputs, levels)
	miss := fittest.RootMeanError(m, fresh)
	covered := fittest.Coverage(m, fresh)
	// The target's own deviation is 29.
	if miss > 10 || covered < 0.86 {
		t.Errorf("it misses by %v, and covers %v", miss, covered)
	}
}
