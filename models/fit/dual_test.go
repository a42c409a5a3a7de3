package fit

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

func TestTheDualFormGivesThePrimalRidge(t *testing.T) {
	task := functionTask(1, 25, 90, 0.1, stepAndBump)
	x, _ := centred(task.Raw)
	y := dense.FromRows(task.Y)
	const ridge = 3.0
	primal := leastSquares(x, y, ridge)
	space := newRowSpace(x)
	dual := leastSquares(space.coordinates, y, ridge)
	if weights := space.featureWeights(dual.weights); !floats.EqualApprox(weights.Data, primal.weights.Data, 1e-8) {
		t.Errorf("the weights are %v, want %v", weights.Data[:3], primal.weights.Data[:3])
	}
	if !floats.EqualApprox(dual.leftOut.Data, primal.leftOut.Data, 1e-8) {
		t.Errorf("the leave-one-out answers are %v, want %v", dual.leftOut.Data[:3], primal.leftOut.Data[:3])
	}
}

// levelsTask has categories alone. Its target is the first one's level.
func levelsTask(seed uint64, rows, inputs, levels int) Task {
	rng := rand.New(rand.NewPCG(seed, 5))
	task := Task{Raw: dense.New(inputs, rows), Target: models.Variable{Name: "y", Type: table.Number}}
	var names []string
	for level := range levels {
		names = append(names, fmt.Sprint("level", level))
	}
	for j := range inputs {
		task.Inputs = append(task.Inputs, models.Variable{Name: fmt.Sprint("c", j), Type: table.Category, Levels: names})
	}
	for i := range task.Raw.Data {
		task.Raw.Data[i] = float64(rng.IntN(levels))
	}
	task.Y = task.Raw.Row(0)
	return task
}

func TestAWideTableNeedsNoMatrixOverItsFeatures(t *testing.T) {
	task := levelsTask(1, 40, 1000, 10)
	const features = 10_000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustFit(t, Yardstick, task, nil)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8*features*features/4 {
		t.Errorf("it allocated %d MB", allocated>>20)
	}
	for _, recipe := range []*Recipe{prbfn, prbfn2, prbfnRBF, prbfnMLP} {
		if _, err := recipe.Fit(t.Context(), task, nil); err == nil || !strings.Contains(err.Error(), "4096 parameters at most") {
			t.Errorf("%s gave %v", recipe.Name, err)
		}
	}
}

func TestALinearModelTooLargeToSolveDirectlyLearnsAndCovers(t *testing.T) {
	const rows, inputs, levels = maxDirectSize + 500, 21, 100
	m := mustFit(t, Yardstick, levelsTask(1, rows, inputs, levels), nil).Model
	fresh := levelsTask(2, 1000, inputs, levels)
	// The target's own deviation is 29.
	if miss, covered := rootMeanError(m, fresh), coverage(m, fresh); miss > 10 || covered < 0.86 {
		t.Errorf("it misses by %v, and covers %v", miss, covered)
	}
}
