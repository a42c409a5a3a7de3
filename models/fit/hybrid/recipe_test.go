package hybrid

import (
	"fmt"
	"maps"
	"math"
	"testing"

	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

// missOf returns how far a fit of the task lies from the function that made it.
func missOf(t *testing.T, task fit.Task, f func([]float64) float64) float64 {
	m := fittest.MustFit(t, Recipe, task, nil).Model
	return fittest.RootMeanError(m, fittest.Function(2, 2000, len(task.Inputs), 0, f))
}

func TestItFindsTheUnitsThatMadeTheData(t *testing.T) {
	m := fittest.MustFit(t, Recipe, fittest.Function(1, 500, 12, 0.05, fittest.StepAndBump), nil).Model
	units := fit.CountUnits(m.Network)
	if !maps.Equal(units, map[string]int{"sigmoid": 1, "gaussian": 1}) {
		t.Errorf("found %v", units)
	}
	miss := fittest.RootMeanError(m, fittest.Function(2, 2000, 12, 0, fittest.StepAndBump))
	if miss > 0.025 {
		t.Errorf("it misses the function by %v, more than half the noise", miss)
	}
}

func TestItFindsAnInteractionAmongIdleInputs(t *testing.T) {
	f := func(x []float64) float64 { return x[7] * math.Sin(2*x[19]) }
	miss := missOf(t, fittest.Function(1, 300, 40, 0.1, f), f)
	if miss > 0.15 {
		t.Errorf("it misses the function by %v", miss)
	}
}

func TestALargeTableIsUsedWhole(t *testing.T) {
	const rows, noise = 100_000, 0.5
	miss := missOf(t, fittest.Function(1, rows, 2, noise, fittest.StepAndBump), fittest.StepAndBump)
	// Ten parameters from all rows miss by about noise·√(10/rows); from one member's, by three times that.
	if miss > 2*noise*math.Sqrt(10.0/rows) {
		t.Errorf("it misses the function by %v", miss)
	}
}

func TestAFewWildTargetsDoNotBendTheFit(t *testing.T) {
	task := fittest.Function(1, 300, 2, 0.1, fittest.StepAndBump)
	for r := 0; r < len(task.Y); r += 80 {
		task.Y[r] += 15
		task.Y[r+40] -= 15
	}
	miss := missOf(t, task, fittest.StepAndBump)
	if miss > 0.15 {
		t.Errorf("it misses the function by %v", miss)
	}
}

func TestUnitsSetsTheSize(t *testing.T) {
	for _, task := range []fit.Task{fittest.Function(1, 150, 2, 0.05, fittest.StepAndBump), fittest.Mixed(1, 150, 3)} {
		for _, units := range []int{1, 3, 30} {
			got := fittest.MustFit(t, Recipe, task, fit.Settings{"units": units}).Model.Network.Units()
			if got != units {
				t.Errorf("asked for %d units and got %d", units, got)
			}
		}
	}
}

func TestItKeepsItsCentresOffTheRows(t *testing.T) {
	shapes := []struct{ inputs, rows, classes int }{{60, 100, 2}, {20, 150, 4}, {8, 120, 11}, {30, 40, 10}}
	for seed, shape := range shapes {
		classes := fittest.Ragged(uint64(seed), shape.inputs, shape.rows, shape.classes)
		regression := fittest.Regression(classes.Raw, classes.Y)
		for name, task := range map[string]fit.Task{"classes": classes, "regression": regression} {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				t.Parallel()
				m := fittest.MustFit(t, Recipe, task, nil).Model
				least := fittest.LeastClearance(m, task.Raw)
				if m.HoldsRows || least < 0.2 {
					t.Errorf("the least clearance is %.3f, and holds_rows is %v", least, m.HoldsRows)
				}
			})
		}
	}
}
