package fittest

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
)

// MustFit ends the test if the fit fails.
func MustFit(t *testing.T, r *fit.Recipe, task fit.Task, settings fit.Settings) *fit.Fitted {
	t.Helper()
	fitted, err := r.Fit(t.Context(), task, settings)
	if err != nil {
		t.Fatal(err)
	}
	return fitted
}

// Predict returns a regression's predictions for some raw rows.
func Predict(m *models.Model, raw dense.Matrix) []float64 { return m.Interpret(m.Scores(raw)).Data }

// RootMeanError returns a regression's root mean squared error on a task.
func RootMeanError(m *models.Model, task fit.Task) float64 {
	return floats.Distance(Predict(m, task.Raw), task.Y, 2) / math.Sqrt(float64(len(task.Y)))
}

// Coverage returns the share of a task's targets that lie within their intervals.
func Coverage(m *models.Model, task fit.Task) float64 {
	lower, upper := m.Bounds(task.Raw, m.Scores(task.Raw).Data, nil)
	covered := 0
	for r, y := range task.Y {
		if lower[r] <= y && y <= upper[r] {
			covered++
		}
	}
	return float64(covered) / float64(len(task.Y))
}

// LeastClearance returns the least, over a model's centres, of the distance to the
// nearest row over that row's distance to the next. It does not use package privacy, which it checks.
func LeastClearance(m *models.Model, raw dense.Matrix) float64 {
	x := m.Features(raw)
	least := math.Inf(1)
	for k := range m.Network.Units() {
		block, at := m.Network.Unit(k)
		shape := block.Kind.Shape(block, at)
		if shape.Radial() {
			least = min(least, clearanceOf(shape.Centre, x))
		}
	}
	if m.Interval != nil && m.Interval.Cover != nil {
		for _, centre := range m.Interval.Cover.Centres {
			least = min(least, clearanceOf(centre, x.PickRows(m.Interval.Cover.Features)))
		}
	}
	return least
}

func clearanceOf(centre []float64, x dense.Matrix) float64 {
	squares := make([]float64, x.Cols)
	x.SquaredDistancesTo(squares, centre)
	nearest := floats.MinIdx(squares)
	toNearest := squares[nearest]

	x.SquaredDistancesTo(squares, x.Col(nearest))
	squares[nearest] = math.Inf(1)
	return math.Sqrt(toNearest / floats.Min(squares))
}
