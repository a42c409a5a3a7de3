package fit

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/table"
)

// mixedTask has a number with gaps, a long-tailed one, a category and one that
// does not matter. With no classes the target is a number.
func mixedTask(seed uint64, rows, classes int) Task {
	rng := rand.New(rand.NewPCG(seed, 9))
	task := Task{Raw: dense.New(4, rows), Target: models.Variable{Name: "y", Type: table.Number}, Inputs: []models.Variable{
		{Name: "a", Type: table.Number}, {Name: "b", Type: table.Number},
		{Name: "c", Type: table.Category, Levels: []string{"p", "q", "r"}}, {Name: "idle", Type: table.Number},
	}}
	for class := range classes {
		task.Target.Type, task.Target.Levels = table.Category, append(task.Target.Levels, string(rune('A'+class)))
	}
	for r := range rows {
		a, b, c := rng.NormFloat64(), rng.NormFloat64(), float64(rng.IntN(3))
		y := 2*a + 0.5*b + c - 1 + 0.1*rng.NormFloat64()
		if classes > 0 {
			y = math.Floor(float64(classes) / (1 + math.Exp(-y/1.3)))
		}
		if r%25 == 0 {
			a = math.NaN()
		}
		for i, v := range []float64{a, math.Exp(b), c, rng.Float64()} {
			task.Raw.Set(i, r, v)
		}
		task.Y = append(task.Y, y)
	}
	return task
}

func mustFit(t *testing.T, r *Recipe, task Task, settings Settings) *Fitted {
	t.Helper()
	fitted, err := r.Fit(t.Context(), task, settings)
	if err != nil {
		t.Fatal(err)
	}
	return fitted
}

func fileOf(t *testing.T, m *models.Model) []byte {
	t.Helper()
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// Registering a recipe enrols it here.
func TestRecipeContract(t *testing.T) {
	for _, recipe := range Recipes {
		for name, classes := range map[string]int{"regression": 0, "two classes": 2, "three classes": 3, "ten classes": 10} {
			for promise, check := range map[string]func(*testing.T, *Recipe, Task){
				"predicts new rows":                checkLearns,
				"one seed, one model":              checkRepeatable,
				"the order of columns is nothing":  checkColumnOrder,
				"keeps no row unless it says so":   checkKeepsNoRow,
				"bad rows are errors":              checkBadRows,
				"a cancelled fit gives that error": checkCancel,
			} {
				t.Run(recipe.Name+"/"+name+"/"+promise, func(t *testing.T) {
					t.Parallel()
					check(t, recipe, mixedTask(1, 200, classes))
				})
			}
		}
	}
}

func checkLearns(t *testing.T, r *Recipe, task Task) {
	m, err := models.Decode(fileOf(t, mustFit(t, r, task, nil).Model))
	if err != nil {
		t.Fatal(err)
	}
	fresh := mixedTask(2, 1000, len(task.Target.Levels))
	answers := m.Interpret(m.Scores(fresh.Raw))
	predicted := answers.Data
	if m.Classifies() { // the classes are ordered, so their numbers can be compared too
		predicted = nil
		for _, class := range likelihood.Likeliest(answers) {
			predicted = append(predicted, float64(class))
		}
	}
	mean := slices.Repeat([]float64{floats.Sum(fresh.Y) / 1000}, 1000)
	// Units that stay where they are put suffer from the idle input, and least squares from classes in a row.
	allowed := 0.35
	if slices.Contains([]*Recipe{knn, parzen, rbf, spline, additive, rbfKMeans, rbfEM, rbfOLS}, r) {
		allowed = 0.5
	}
	if ratio := floats.Distance(predicted, fresh.Y, 1) / floats.Distance(mean, fresh.Y, 1); !(ratio < allowed) {
		t.Errorf("its error is %.2f of the mean's", ratio)
	}
}

// quick spares all but the default recipe the search for a size, which checkLearns covers.
func quick(r *Recipe) Settings {
	if r != hybrid && slices.ContainsFunc(r.Settings, func(s Setting) bool { return s.Name == "units" }) {
		return Settings{"units": 2}
	}
	return nil
}

func checkRepeatable(t *testing.T, r *Recipe, task Task) {
	before := task.Raw.Clone()
	first := fileOf(t, mustFit(t, r, task, quick(r)).Model)
	if task.Threads = 3; !bytes.Equal(first, fileOf(t, mustFit(t, r, task, quick(r)).Model)) {
		t.Error("three threads gave another model")
	}
	if !floats.Same(before.Data, task.Raw.Data) {
		t.Error("the fit changed its rows")
	}
}

func checkColumnOrder(t *testing.T, r *Recipe, task Task) {
	order, moved := []int{2, 3, 1, 0}, task
	moved.Inputs, moved.Raw = dense.Pick(task.Inputs, order), task.Raw.PickRows(order)
	if !floats.EqualApprox(mustFit(t, r, task, quick(r)).Model.Scores(task.Raw).Data, mustFit(t, r, moved, quick(r)).Model.Scores(moved.Raw).Data, 1e-10) {
		t.Error("another order gave another model")
	}
}

func checkKeepsNoRow(t *testing.T, r *Recipe, task Task) {
	m := mustFit(t, r, task, quick(r)).Model
	for k := 0; k < m.Network.Units() && !m.HoldsRows; k++ {
		b, unit := m.Network.Unit(k)
		if shape := b.Kind.Shape(b, unit); shape.Radial() && floats.Min(shape.Coordinates(m.Features(task.Raw))) < 1e-6 {
			t.Errorf("the centre of unit %d is a row", k)
		}
	}
}

func checkBadRows(t *testing.T, r *Recipe, task Task) {
	for name, spoil := range map[string]func(*Task){
		"a missing target":  func(k *Task) { k.Y[3] = math.NaN() },
		"an infinite input": func(k *Task) { k.Raw.Set(0, 3, math.Inf(1)) },
		"a constant target": func(k *Task) { clear(k.Y) },
		"no rows":           func(k *Task) { k.Raw, k.Y = dense.New(4, 0), nil },
	} {
		spoiled := mixedTask(1, 50, len(task.Target.Levels))
		spoil(&spoiled)
		_, err := r.Fit(t.Context(), spoiled, nil)
		if _, ok := errors.AsType[*message.InputError](err); !ok {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func checkCancel(t *testing.T, r *Recipe, task Task) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := 0
	task.Report = func(Progress) {
		reports++
		cancel()
	}
	if _, err := r.Fit(ctx, task, nil); !errors.Is(err, context.Canceled) || reports > 1 {
		t.Errorf("got %v after %d reports", err, reports)
	}
}
