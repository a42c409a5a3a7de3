package validate_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
)

// Over points that are symmetric about 0, the best line through 2x + x² is 2x plus the mean of x².
func TestTheLinearBaselineFindsTheLineAndNotTheBend(t *testing.T) {
	x := floats.Span(make([]float64, 201), -1, 1)
	meanSquare := floats.Dot(x, x) / float64(len(x))
	var y, line []float64
	for _, v := range x {
		y = append(y, 2*v+v*v)
		line = append(line, 2*v+meanSquare)
	}
	task := fit.Task{
		Inputs: []models.Variable{{Name: "x", Type: table.Number}},
		Target: models.Variable{Name: "y", Type: table.Number},
		Raw:    dense.FromRows(x),
		Y:      y,
	}
	lines, err := validate.FitLines(t.Context(), task, []validate.Split{{Train: dense.Indices(len(x))}})
	if err != nil {
		t.Fatal(err)
	}
	m := lines[0].Model
	const shrinkage = 0.01 // The prior pulls the slope a little towards 0.
	got := m.Interpret(m.Scores(task.Raw)).Data
	if !floats.EqualApprox(got, line, shrinkage) || !validate.IsLinearBaseline(m) {
		t.Errorf("the recipe %s predicts %v", m.Recipe, got)
	}
}
