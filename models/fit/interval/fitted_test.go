package interval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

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

// burst has little noise, but for a stretch of its first input. Its mean says nothing of that.
func burst(x []float64, rng *rand.Rand) (y, mean float64) {
	return x[1] + (0.1+math.Exp(-2*x[0]*x[0]))*rng.NormFloat64(), x[1]
}

func TestTheWidthFollowsTheInputThatMovesTheNoise(t *testing.T) {
	task, _ := fittest.Law(burst).Draw(1, 400)
	m := fittest.MustFit(t, hybrid.Recipe, task, nil).Model
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	m, err = models.Decode(file)
	if err != nil || m.Format != models.Format {
		t.Fatalf("the file is %.40s, and gives %v", file, err)
	}

	// One width would cover all of the quiet rows, and 65% of the others.
	fresh, _ := fittest.Law(burst).Fresh()
	for _, isLoud := range []bool{false, true} {
		isElsewhere := func(r int) bool { return math.Abs(fresh.Raw.At(0, r)) < 0.5 != isLoud }
		covered := fittest.Coverage(m, fresh.WithRows(slices.DeleteFunc(dense.Indices(len(fresh.Y)), isElsewhere)))
		if covered < 0.83 || covered > 0.96 {
			t.Errorf("where the noise is loud (%v) it covers %.3f", isLoud, covered)
		}
	}
}

func TestEvenNoiseSeldomGetsATermEvenWithLongTails(t *testing.T) {
	const seeds = 40
	withTerms := 0
	law := fittest.Law(func(x []float64, rng *rand.Rand) (y, mean float64) {
		return x[0] + distuv.StudentsT{Sigma: 1, Nu: 3, Src: rng}.Rand(), x[0]
	})
	for seed := range uint64(seeds) {
		task, _ := law.Draw(seed, 150)
		if fittest.MustFit(t, baseline.Linear, task, nil).Model.Interval.Terms != nil {
			withTerms++
		}
	}
	if withTerms > seeds/10 {
		t.Errorf("%d of %d have terms", withTerms, seeds)
	}
}

func TestACommonLevelHasItsOwnWidthAndARareOneDoesNot(t *testing.T) {
	// The levels are quiet, loud, rare and wild, and rare and exact.
	deviations := []float64{0.2, 1, 5, 0}
	levels := slices.Concat(slices.Repeat([]float64{0, 1}, 100), []float64{2, 2, 3, 3})
	task := fittest.Function(1, len(levels), 2, 1, func([]float64) float64 { return 0 })
	task.Inputs[1] = fittest.Category("site", len(deviations))
	for r, level := range levels {
		task.Raw.Set(1, r, level)
		task.Y[r] *= deviations[int(level)]
	}
	terms := fittest.MustFit(t, baseline.Linear, task, nil).Model.Interval.Terms
	if len(terms) != 1 || terms[0].Input != 1 {
		t.Fatalf("the terms are %+v", terms)
	}
	values := terms[0].Values
	if math.Abs(values[1]-values[0]-math.Log(5)) > 0.4 || values[2] != values[3] {
		t.Errorf("the levels add %.2f", values)
	}
}

func TestADamagedTermIsRefused(t *testing.T) {
	task, _ := fittest.Law(burst).Draw(1, 200)
	m := fittest.MustFit(t, baseline.Linear, task, nil).Model
	span := models.Span{Low: -1, High: 1}
	for _, term := range []models.WidthTerm{
		{Input: 3, Values: []float64{0, 1}, Span: span},
		{Input: 0, Values: []float64{0}, Span: span},
		{Input: 0, Values: []float64{0, 1}},
	} {
		m.Interval.Terms = []models.WidthTerm{term}
		file, err := m.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := models.Decode(file); err == nil {
			t.Errorf("it took %+v", term)
		}
	}
}
