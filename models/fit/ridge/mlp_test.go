package ridge

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

func TestEveryStartOfAnMLPLearns(t *testing.T) {
	task := fittest.Function(1, 300, 2, 0.05, fittest.StepAndBump)
	for _, start := range InitSetting.Choices {
		m := fittest.MustFit(t, MLP, task, fit.Settings{"init": start, "units": 8}).Model
		miss := fittest.RootMeanError(m, fittest.Function(2, 1000, 2, 0, fittest.StepAndBump))
		if miss > 0.1 || m.Network.Units() != 8 {
			t.Errorf("%s: %d units miss by %v", start, m.Network.Units(), miss)
		}
		if (m.Sphere == nil) != (start == atRandom) || m.HoldsRows != (start == onExamples) {
			t.Errorf("%s: the sphere is %+v, and holds_rows is %v", start, m.Sphere, m.HoldsRows)
		}
	}
}

func TestASigmoidStartsAsABumpOnItsCentre(t *testing.T) {
	centres := dense.FromRows([]float64{1, 0, -0.6}, []float64{0, 1, 0.8})
	values := sigmoidsAt(centres.Transposed().RowSlices(), centres).Values(centres)
	for k, row := range values.RowSlices() {
		if floats.MaxIdx(row) != k || floats.Min(row) > row[k]/2 {
			t.Errorf("unit %d gives %v at the centres", k, row)
		}
	}
}
