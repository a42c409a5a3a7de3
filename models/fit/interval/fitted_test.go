package interval_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/baseline"
	"basislab/models/fit/hybrid"
	"basislab/models/fit/internal/fittest"
	"basislab/models/fit/ridge"
)

func TestAnIntervalFromFewRowsStatesItsAssumption(t *testing.T) {
	for rows, want := range map[int]bool{8: true, 9: false} {
		notes := fmt.Sprint(fittest.MustFit(t, baseline.Linear, fittest.Function(1, rows, 1, 0.3, floats.Sum), nil).Notes)
		if strings.Contains(notes, "only 8 errors") != want {
			t.Errorf("%d rows gave the notes %s", rows, notes)
		}
	}
}

// With more weights than rows, the training residuals are near zero and say nothing of new rows.
func TestANetworkThatInterpolatesItsRowsStillCoversNewOnes(t *testing.T) {
	const seeds = 4
	fresh := fittest.Function(99, 1000, 60, 1, fittest.StepAndBump)
	covered := 0.0
	for seed := range uint64(seeds) {
		task := fittest.Function(seed, 200, 60, 1, fittest.StepAndBump)
		m := fittest.MustFit(t, ridge.MLP, task, fit.Settings{"units": 12}).Model
		covered += fittest.Coverage(m, fresh) / seeds
	}
	if covered < 0.85 || covered > 0.97 {
		t.Errorf("it covers %.3f", covered)
	}
}

func TestAnIntervalWidensInAHoleAndBeyondTheRows(t *testing.T) {
	task := fittest.Function(1, 400, 2, 0.1, fittest.StepAndBump)
	for r, x := range task.Raw.Row(0) {
		task.Raw.Set(0, r, x+math.Copysign(4, x))
	}
	m := fittest.MustFit(t, hybrid.Recipe, task, nil).Model
	places := dense.FromRows([]float64{-5, 5, 0, 20}, []float64{0, 0, 0, 0})
	lower, upper := m.Bounds(places, m.Scores(places).Data, nil)
	widths := floats.SubTo(upper, upper, lower)
	if min(widths[2], widths[3]) < 2*max(widths[0], widths[1]) {
		t.Errorf("the widths among the rows, in the hole and beyond are %.2f", widths)
	}
}

func TestWideningMultipliesEveryTermOfTheWidth(t *testing.T) {
	task := fittest.Function(1, 200, 2, 0.1, floats.Sum)
	for r, x := range task.Raw.Row(0) {
		task.Raw.Set(0, r, x+math.Copysign(4, x))
	}
	m := fittest.MustFit(t, baseline.Linear, task, nil).Model
	places := dense.FromRows([]float64{5, 0, 20}, []float64{0, 0, 0})
	widthsUnder := func(interval *models.Interval) []float64 {
		with := *m
		with.Interval = interval
		lower, upper := with.Bounds(places, m.Scores(places).Data, nil)
		return floats.SubTo(upper, upper, lower)
	}
	wide := widthsUnder(m.Interval.Widened(3))
	want := dense.Scaled(3, widthsUnder(m.Interval))
	if !floats.EqualApprox(wide, want, 1e-9) {
		t.Errorf("the widths are %v, want %v", wide, want)
	}
}
