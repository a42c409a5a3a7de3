package recipes

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
	"basislab/models/likelihood"
)

// Registering a recipe enrols it here.
func TestRecipeContract(t *testing.T) {
	targets := map[string]int{"regression": 0, "two classes": 2, "three classes": 3, "ten classes": 10}
	promises := map[string]func(*testing.T, *fit.Recipe, fit.Task){
		"predicts new rows":                checkLearns,
		"one seed, one model":              checkRepeatable,
		"the order of columns is nothing":  checkColumnOrder,
		"keeps no row unless it says so":   checkKeepsNoRow,
		"bad rows are errors":              checkBadRows,
		"a cancelled fit gives that error": checkCancel,
	}
	for _, recipe := range All {
		for target, classes := range targets {
			for promise, check := range promises {
				t.Run(recipe.Name+"/"+target+"/"+promise, func(t *testing.T) {
					t.Parallel()
					check(t, recipe, fittest.Mixed(1, 200, classes))
				})
			}
		}
	}
}

func fileOf(t *testing.T, m *models.Model) []byte {
	t.Helper()
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// errorOverMeans returns a model's absolute error on new rows of the mixed task, over that of their mean.
func errorOverMeans(m *models.Model) float64 {
	fresh := fittest.Mixed(2, 1000, len(m.Target.Levels))
	predictions := m.Interpret(m.Scores(fresh.Raw))
	predicted := predictions.Data
	if m.Classifies() { // the classes are ordered, so their numbers can be compared too
		predicted = nil
		for _, class := range likelihood.Likeliest(predictions) {
			predicted = append(predicted, float64(class))
		}
	}
	mean := slices.Repeat([]float64{stat.Mean(fresh.Y, nil)}, len(fresh.Y))
	return floats.Distance(predicted, fresh.Y, 1) / floats.Distance(mean, fresh.Y, 1)
}

func allowedError(r *fit.Recipe) float64 {
	// Units that stay where they are put suffer from the idle input, and least squares from classes in a row.
	fixed := []string{"knn", "parzen", "rbf", "spline", "additive", "rbf-kmeans", "rbf-em", "rbf-ols"}
	if slices.Contains(fixed, r.Name) {
		return 0.5
	}
	return 0.35
}

func checkLearns(t *testing.T, r *fit.Recipe, task fit.Task) {
	m, err := models.Decode(fileOf(t, fittest.MustFit(t, r, task, nil).Model))
	if err != nil {
		t.Fatal(err)
	}
	ratio := errorOverMeans(m)
	if math.IsNaN(ratio) || ratio >= allowedError(r) {
		t.Errorf("its error is %.2f of the mean's", ratio)
	}
}

// quickFit spares all but the default recipe the search for a size, which checkLearns covers.
func quickFit(t *testing.T, r *fit.Recipe, task fit.Task) *models.Model {
	t.Helper()
	var settings fit.Settings
	if r != All[0] && slices.ContainsFunc(r.Settings, func(s fit.Setting) bool { return s.Name == "units" }) {
		settings = fit.Settings{"units": 2}
	}
	return fittest.MustFit(t, r, task, settings).Model
}

func checkRepeatable(t *testing.T, r *fit.Recipe, task fit.Task) {
	before := task.Raw.Clone()
	first := fileOf(t, quickFit(t, r, task))
	task.Threads = 3
	if !bytes.Equal(first, fileOf(t, quickFit(t, r, task))) {
		t.Error("three threads gave another model")
	}
	if !floats.Same(before.Data, task.Raw.Data) {
		t.Error("the fit changed its rows")
	}
}

func checkColumnOrder(t *testing.T, r *fit.Recipe, task fit.Task) {
	order := []int{2, 3, 1, 0}
	moved := task
	moved.Inputs = dense.Pick(task.Inputs, order)
	moved.Raw = task.Raw.PickRows(order)
	got := quickFit(t, r, moved).Scores(moved.Raw)
	want := quickFit(t, r, task).Scores(task.Raw)
	if !floats.EqualApprox(got.Data, want.Data, 1e-10) {
		t.Error("another order gave another model")
	}
}

func checkKeepsNoRow(t *testing.T, r *fit.Recipe, task fit.Task) {
	m := quickFit(t, r, task)
	if m.HoldsRows {
		return
	}
	for k := range m.Network.Units() {
		block, at := m.Network.Unit(k)
		shape := block.Kind.Shape(block, at)
		if shape.Radial() && floats.Min(shape.Coordinates(m.Features(task.Raw))) < 1e-6 {
			t.Errorf("the centre of unit %d is a row", k)
		}
	}
}

func checkBadRows(t *testing.T, r *fit.Recipe, task fit.Task) {
	for name, spoil := range map[string]func(*fit.Task){
		"a missing target":  func(k *fit.Task) { k.Y[3] = math.NaN() },
		"an infinite input": func(k *fit.Task) { k.Raw.Set(0, 3, math.Inf(1)) },
		"a constant target": func(k *fit.Task) { clear(k.Y) },
		"weights of zero":   func(k *fit.Task) { k.Sampling.Weights = make([]float64, len(k.Y)) },
		"no rows":           func(k *fit.Task) { *k = fittest.Mixed(1, 0, len(k.Target.Levels)) },
	} {
		spoiled := fittest.Mixed(1, 50, len(task.Target.Levels))
		spoil(&spoiled)
		_, err := r.Fit(t.Context(), spoiled, nil)
		if _, ok := errors.AsType[*message.InputError](err); !ok {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func checkCancel(t *testing.T, r *fit.Recipe, task fit.Task) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := 0
	task.Report = func(fit.Progress) {
		reports++
		cancel()
	}
	if _, err := r.Fit(ctx, task, nil); !errors.Is(err, context.Canceled) || reports > 1 {
		t.Errorf("got %v after %d reports", err, reports)
	}
}

func forEachRecipe(t *testing.T, check func(*testing.T, *fit.Recipe)) {
	for _, recipe := range All {
		t.Run(recipe.Name, func(t *testing.T) {
			t.Parallel()
			check(t, recipe)
		})
	}
}

func TestIntervalsCoverNewRows(t *testing.T) {
	forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
		m := fittest.MustFit(t, r, fittest.Function(1, 600, 3, 0.3, fittest.StepAndBump), nil).Model
		covered := fittest.Coverage(m, fittest.Function(2, 4000, 3, 0.3, fittest.StepAndBump))
		if covered < 0.86 || covered > 0.94 {
			t.Errorf("it covers %.3f", covered)
		}
	})
}

func TestEveryRecipeIsMarkedIfACentreLiesOnARow(t *testing.T) {
	task := fittest.Ragged(1, 12, 80, 2)
	forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
		m := fittest.MustFit(t, r, task, nil).Model
		least := fittest.LeastClearance(m, task.Raw)
		if least < 0.2 && !m.HoldsRows {
			t.Errorf("the least clearance is %.3f, and the model is not marked", least)
		}
	})
}
