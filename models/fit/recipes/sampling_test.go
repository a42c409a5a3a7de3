package recipes

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

// fitUnlessRefused returns nil for a recipe that has a unit on each row, and says that it takes no weights or groups.
func fitUnlessRefused(t *testing.T, r *fit.Recipe, task fit.Task) *models.Model {
	t.Helper()
	fitted, err := r.Fit(t.Context(), task, nil)
	if slices.Contains([]string{"rbf", "spline", "gp", "parzen", "knn"}, r.Name) {
		if err == nil || !strings.Contains(err.Error(), "only independent rows") {
			t.Errorf("got %v", err)
		}
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	return fitted.Model
}

// Each row comes twice, the second time with the opposite target. Only the weights tell which to believe.
func TestRowsOfLittleWeightHardlyPullTheFit(t *testing.T) {
	const rows = 200
	for _, classes := range []int{0, 2} {
		task := fittest.Mixed(1, rows, classes)
		task.Raw = task.Raw.Beside(task.Raw)
		for r := range rows {
			task.Y = append(task.Y, 1-task.Y[r])
		}
		task.Sampling.Weights = slices.Concat(slices.Repeat([]float64{1}, rows), slices.Repeat([]float64{1e-3}, rows))
		forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
			m := fitUnlessRefused(t, r, task)
			// Without the weights a fit would be a constant, whose ratio is 1.
			if m != nil && errorOverMeans(m) > 0.5 {
				t.Errorf("%d classes: its error is %.2f of the mean's", classes, errorOverMeans(m))
			}
		})
	}
}

// replicated has samples that are each measured several times, with the same inputs and nearly the same error.
func replicated(seed uint64, samples, replicates int) fit.Task {
	once := fittest.Function(seed, samples, 3, 1, func(x []float64) float64 { return x[0] })
	sampleOfRow := slices.Repeat(dense.Indices(samples), replicates)
	task := fittest.Regression(once.Raw.PickCols(sampleOfRow), dense.Pick(once.Y, sampleOfRow))
	task.Sampling.Groups = sampleOfRow
	rng := rand.New(rand.NewPCG(seed, 1))
	for r := range task.Y {
		task.Y[r] += 0.01 * rng.NormFloat64()
	}
	return task
}

// A network can memorise such samples. Leaving single rows out would then promise an error near 0.01, and not one above 1.
func TestWithGroupsTheIntervalIsNoNarrowerThanTheNoiseBetweenThem(t *testing.T) {
	forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
		m := fitUnlessRefused(t, r, replicated(1, 60, 3))
		if m == nil {
			return
		}
		// The noise alone needs a half-width of 1.645, and 60 samples fix that to about 11%.
		halfWidth := math.Exp(m.Interval.LogWidth) * m.Target.Scale
		if halfWidth < 1.1 {
			t.Errorf("the half-width is %.2f", halfWidth)
		}
	})
}
