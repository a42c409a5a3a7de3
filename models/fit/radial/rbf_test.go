package radial

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

func TestExactRBFPassesThroughTheMeanOfRepeatedRows(t *testing.T) {
	task := fittest.Regression(dense.FromRows([]float64{0, 1, 1, 2, 3}), []float64{0, 4, 6, 3, 1})
	got := fittest.Predict(fittest.MustFit(t, RBF, task, fit.Settings{"smoothing": "none"}).Model, task.Raw)
	if !floats.EqualApprox(got, []float64{0, 5, 5, 3, 1}, 1e-6) {
		t.Errorf("got %v", got)
	}
}

func TestGaussiansFarTooWideAreNamedOrSmoothed(t *testing.T) {
	x := floats.Span(make([]float64, 15), 0, 1)
	y := make([]float64, len(x))
	for r := range x {
		y[r] = math.Sin(6 * x[r])
	}
	task := fittest.Regression(dense.FromRows(x), y)
	for width := 0.1; width < 1000; width *= 1.5 {
		fitted, err := RBF.Fit(t.Context(), task, fit.Settings{"smoothing": "none", "width": width})
		if err != nil {
			if !strings.Contains(err.Error(), "give a smaller width") || width < 0.3 {
				t.Errorf("width %v: %v", width, err)
			}
			fittest.MustFit(t, RBF, task, fit.Settings{"width": width})
			continue
		}
		got := fittest.Predict(fitted.Model, task.Raw)
		if !floats.EqualApprox(got, y, 1e-5) {
			t.Errorf("width %v passes for exact, and gives %v", width, got)
		}
	}
}

func TestRBFRefusesALargeTableAndNamesAnotherRecipe(t *testing.T) {
	_, err := RBF.Fit(t.Context(), fittest.Mixed(1, maxKernelRows+1, 0), nil)
	if err == nil || !strings.Contains(err.Error(), "hybrid suits") {
		t.Errorf("got %v", err)
	}
}
