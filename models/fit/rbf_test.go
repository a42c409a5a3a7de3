package fit

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func curveTask(x, y []float64) Task {
	return Task{Inputs: []models.Variable{{Name: "x", Type: table.Number}}, Target: models.Variable{Name: "y", Type: table.Number}, Raw: dense.FromRows(x), Y: y}
}

func TestExactRBFPassesThroughTheMeanOfRepeatedRows(t *testing.T) {
	task := curveTask([]float64{0, 1, 1, 2, 3}, []float64{0, 4, 6, 3, 1})
	m := mustFit(t, rbf, task, Settings{"smoothing": "none"}).Model
	if got := m.Interpret(m.Scores(task.Raw)).Data; !floats.EqualApprox(got, []float64{0, 5, 5, 3, 1}, 1e-6) {
		t.Errorf("got %v", got)
	}
}

func TestGaussiansFarTooWideAreNamedOrSmoothed(t *testing.T) {
	x, y := floats.Span(make([]float64, 15), 0, 1), make([]float64, 15)
	for r := range x {
		y[r] = math.Sin(6 * x[r])
	}
	for width := 0.1; width < 1000; width *= 1.5 {
		fitted, err := rbf.Fit(t.Context(), curveTask(x, y), Settings{"smoothing": "none", "width": width})
		if err != nil {
			if !strings.Contains(err.Error(), "give a smaller width") || width < 0.3 {
				t.Errorf("width %v: %v", width, err)
			}
			mustFit(t, rbf, curveTask(x, y), Settings{"width": width})
		} else if got := fitted.Model.Interpret(fitted.Model.Scores(dense.FromRows(x))).Data; !floats.EqualApprox(got, y, 1e-5) {
			t.Errorf("width %v passes for exact, and gives %v", width, got)
		}
	}
}

func TestLeftOutAnswersEqualThoseOfARefit(t *testing.T) {
	all := sitesOf(data{x: dense.FromRows([]float64{-1, 0, 0, 0.7, 2}), y: dense.FromRows([]float64{1, -2, -1, 0.5, 1.5})})
	solve := func(s sites) smoother {
		units := radials(unit.EqualGaussian, s.x.Transposed(), 1.2)
		return s.solve(units, units.Values(s.x), 0.1)
	}
	kept := []int{0, 1, 3}
	rest := solve(sites{x: all.x.PickCols(kept), y: all.y.PickCols(kept), means: all.means, counts: dense.Pick(all.counts, kept), trend: dense.New(0, 3)})
	want := floats.Dot(rest.weights.Data, rest.units[0].Values(all.x).Col(2))
	if got := solve(all).leftOut.Data[3]; math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRBFRefusesALargeTableAndNamesAnotherRecipe(t *testing.T) {
	if _, err := rbf.Fit(t.Context(), mixedTask(1, maxCentres+1, 0), nil); err == nil || !strings.Contains(err.Error(), "hybrid suits") {
		t.Errorf("got %v", err)
	}
}
