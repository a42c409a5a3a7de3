package fit

import (
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// functionTask samples f with noise, on inputs that are uniform in [−2, 2].
func functionTask(seed uint64, rows, inputs int, noise float64, f func(x []float64) float64) Task {
	rng := rand.New(rand.NewPCG(seed, 9))
	task := Task{Raw: dense.New(inputs, rows), Target: models.Variable{Name: "y", Type: table.Number}, Threads: 2}
	for i := range task.Raw.Data {
		task.Raw.Data[i] = 4*rng.Float64() - 2
	}
	for j := range inputs {
		task.Inputs = append(task.Inputs, models.Variable{Name: string(rune('a' + j)), Type: table.Number})
	}
	for r := range rows {
		task.Y = append(task.Y, f(task.Raw.Col(r))+noise*rng.NormFloat64())
	}
	return task
}

func stepAndBump(x []float64) float64 {
	return 2/(1+math.Exp(-3*(x[0]+x[1]))) + 1.5*math.Exp(-2*((x[0]+1)*(x[0]+1)+(x[1]+1)*(x[1]+1)))
}

func rootMeanError(m *models.Model, task Task) float64 {
	return floats.Distance(m.Interpret(m.Scores(task.Raw)).Data, task.Y, 2) / math.Sqrt(float64(len(task.Y)))
}

func TestHybridFindsTheUnitsThatMadeTheData(t *testing.T) {
	m := mustFit(t, hybrid, functionTask(1, 500, 12, 0.05, stepAndBump), nil).Model
	if got := CountUnits(m.Network); !maps.Equal(got, map[string]int{"sigmoid": 1, "gaussian": 1}) {
		t.Errorf("found %v", got)
	}
	if miss := rootMeanError(m, functionTask(2, 2000, 12, 0, stepAndBump)); miss > 0.025 {
		t.Errorf("it misses the function by %v, more than half the noise", miss)
	}
}

func TestHybridFindsAnInteractionAmongIdleInputs(t *testing.T) {
	f := func(x []float64) float64 { return x[7] * math.Sin(2*x[19]) }
	if miss := rootMeanError(mustFit(t, hybrid, functionTask(1, 300, 40, 0.1, f), nil).Model, functionTask(2, 2000, 40, 0, f)); miss > 0.15 {
		t.Errorf("it misses the function by %v", miss)
	}
}

func TestALargeTableIsUsedWhole(t *testing.T) {
	const rows, noise = 10 * maxMemberRows, 0.5
	m := mustFit(t, hybrid, functionTask(1, rows, 2, noise, stepAndBump), nil).Model
	// Ten parameters from all rows miss by about noise·√(10/rows); from one member's, by three times that.
	if miss := rootMeanError(m, functionTask(2, 2000, 2, 0, stepAndBump)); miss > 2*noise*math.Sqrt(10.0/rows) {
		t.Errorf("it misses the function by %v", miss)
	}
}

func TestIntervalsCoverNewRows(t *testing.T) {
	for _, recipe := range Recipes {
		m, fresh, covered := mustFit(t, recipe, functionTask(1, 600, 3, 0.3, stepAndBump), nil).Model, functionTask(2, 4000, 3, 0.3, stepAndBump), 0.0
		lower, upper := m.Bounds(fresh.Raw, m.Scores(fresh.Raw).Data)
		for r, y := range fresh.Y {
			if lower[r] <= y && y <= upper[r] {
				covered += 1.0 / 4000
			}
		}
		if covered < 0.86 || covered > 0.94 {
			t.Errorf("%s covers %.3f", recipe.Name, covered)
		}
	}
}

func TestAnIntervalWidensInAHoleAndBeyondTheRows(t *testing.T) {
	task := functionTask(1, 400, 2, 0.1, stepAndBump)
	for r, x := range task.Raw.Row(0) {
		task.Raw.Set(0, r, x+math.Copysign(4, x))
	}
	m, places := mustFit(t, hybrid, task, nil).Model, dense.FromRows([]float64{-5, 5, 0, 20}, []float64{0, 0, 0, 0})
	lower, upper := m.Bounds(places, m.Scores(places).Data)
	if widths := floats.SubTo(upper, upper, lower); min(widths[2], widths[3]) < 2*max(widths[0], widths[1]) {
		t.Errorf("the widths among the rows, in the hole and beyond are %.2f", widths)
	}
}

func TestAFewWildTargetsDoNotBendTheFit(t *testing.T) {
	task := functionTask(1, 300, 2, 0.1, stepAndBump)
	for r := 0; r < len(task.Y); r += 40 {
		task.Y[r] += float64(15 - r%80*3/4)
	}
	if miss := rootMeanError(mustFit(t, hybrid, task, nil).Model, functionTask(2, 2000, 2, 0, stepAndBump)); miss > 0.15 {
		t.Errorf("it misses the function by %v", miss)
	}
}

func TestUnitsSetsTheSize(t *testing.T) {
	for _, task := range []Task{functionTask(1, 150, 2, 0.05, stepAndBump), mixedTask(1, 150, 3)} {
		for _, units := range []int{1, 3, 30} {
			if got := mustFit(t, hybrid, task, Settings{"units": units}).Model.Network.Units(); got != units {
				t.Errorf("asked for %d units and got %d", units, got)
			}
		}
	}
}

func TestEveryStartOfAnMLPLearns(t *testing.T) {
	for _, init := range MLPStarts() {
		m := mustFit(t, mlp, functionTask(1, 300, 2, 0.05, stepAndBump), Settings{"init": init, "units": 8}).Model
		miss := rootMeanError(m, functionTask(2, 1000, 2, 0, stepAndBump))
		if miss > 0.1 || m.Network.Units() != 8 || (m.Sphere == nil) != (init == "random") || m.HoldsRows != (init == "examples") {
			t.Errorf("%s: %d units on %+v miss by %v", init, m.Network.Units(), m.Sphere, miss)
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

func TestLinearIsLeastSquares(t *testing.T) {
	task := Task{
		Inputs: []models.Variable{{Name: "x", Type: table.Number}}, Target: models.Variable{Name: "y", Type: table.Number},
		Raw: dense.FromRows([]float64{0, 1, 2, 3}), Y: []float64{1, 3, 2, 6},
	}
	m := mustFit(t, Yardstick, task, nil).Model
	if got := m.Interpret(m.Scores(dense.FromRows([]float64{0, 10}))).Data; !floats.EqualApprox(got, []float64{0.9, 14.9}, 1e-7) {
		t.Errorf("got %v, want the line 0.9 + 1.4x", got)
	}
}

func TestSettingsAreChecked(t *testing.T) {
	if got, err := hybrid.Check(Settings{"units": " 7 ", "networks": ""}); err != nil || !maps.Equal(got, Settings{"units": 7, "networks": 4}) {
		t.Errorf("got %v, %v", got, err)
	}
	for want, settings := range map[string]Settings{`no setting "width"`: {"width": 1}, `not "2.5"`: {"units": 2.5}, "from 1 to 64": {"networks": 0}, `not "NaN"`: {"units": "NaN"}} {
		if _, err := hybrid.Check(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
