package audit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

const inputs = 12

func normal(rng *rand.Rand, rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

// plant is a unit whose z has about some deviation and mean on standard normal inputs.
type plant struct{ deviation, mean float64 }

func planted(rng *rand.Rand, activation *unit.Activation, outputs int, plants ...plant) models.Layer {
	gate := unit.Projections{Weights: normal(rng, len(plants), inputs)}
	for k, p := range plants {
		floats.Scale(p.deviation/floats.Norm(gate.Weights.Row(k), 2), gate.Weights.Row(k))
		gate.Thresholds = append(gate.Thresholds, p.mean)
	}
	units := unit.Ridges{Activation: activation, Gate: gate}.Block()
	return models.Layer{Network: models.NewNetwork(inputs, outputs).With(units, normal(rng, outputs, len(plants)))}
}

func run(t *testing.T, s Subject) *Result {
	t.Helper()
	if s.Hidden == nil {
		s.Hidden = []int{0}
	}
	result, err := Run(t.Context(), s, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPlantedUnitsGetTheirVerdicts(t *testing.T) {
	for activation, cases := range map[*unit.Activation]map[plant]Verdict{
		unit.ReLU:     {{1, -50}: Dead, {0, 2}: Dead, {1e-9, 0}: Dead, {1, 50}: Linear, {1, 0}: Other},
		unit.GELU:     {{1, -20}: Dead, {0.05, 0}: Linear, {1, 20}: Linear, {1, 0}: Multiscale},
		unit.Logistic: {{1, -60}: Dead, {1, 60}: Dead, {0.1, 0}: Linear, {0.7, -6}: Gaussian, {0.7, 6}: Gaussian, {40, 0}: Other},
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		plants := slices.SortedFunc(maps.Keys(cases), func(a, b plant) int {
			return cmp.Or(cmp.Compare(a.mean, b.mean), cmp.Compare(a.deviation, b.deviation))
		})
		result := run(t, Subject{Layers: []models.Layer{planted(rng, activation, 1, plants...)}, X: normal(rng, inputs, 3000)})
		for k, u := range result.Layers[0].Units {
			if u.Verdict != cases[plants[k]] || u.Index != k {
				t.Errorf("%s at %v is %s, want %s: %+v", activation.Name, plants[k], u.Verdict, cases[plants[k]], u)
			}
		}
	}
}

func TestAnUntrainedLayerOfSigmoidsIsLinesAndNoGaussians(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	layer := planted(rng, unit.Logistic, 1, slices.Repeat([]plant{{0.5, 0.1}}, 32)...)
	layer.Sphere = &models.Sphere{Map: models.Normalise, Radius: 1}
	found := run(t, Subject{Layers: []models.Layer{layer}, X: normal(rng, inputs, 500)}).Layers[0]
	if found.Trained.Verdicts[Linear] != 32 || found.Untrained.Verdicts[Linear] != 32 || found.Tally().Matched != 0 {
		t.Errorf("the verdicts are %v, and the control's %v", found.Trained.Verdicts, found.Untrained.Verdicts)
	}
}

func TestTheTallyChecksBothSigns(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	layer := planted(rng, unit.Logistic, 1, plant{3, -4}, plant{3, 4}, plant{3, 0}, plant{0, 1})
	layer.Sphere = &models.Sphere{Map: models.Normalise, Radius: 1}
	got := run(t, Subject{Layers: []models.Layer{layer}, X: normal(rng, inputs, 500)}).Layers[0].Tally()
	if got != (Tally{Sigmoids: 3, AboveOne: 2, Matched: 2}) {
		t.Errorf("the tally is %+v", got)
	}
}

// Each of these units is on for one row alone. Gaussians match that row, and can tell nothing of a row that they have not seen.
func TestTheCostIsJudgedOnRowsThatDidNotFitTheReplacements(t *testing.T) {
	const rows = 40
	gate := unit.Projections{Weights: dense.Identity(rows), Thresholds: slices.Repeat([]float64{-0.5}, rows)}
	units := unit.Ridges{Activation: unit.ReLU, Gate: gate}.Block()
	layer := models.Layer{Network: models.NewNetwork(rows, rows).With(units, dense.Identity(rows))}
	result := run(t, Subject{Layers: []models.Layer{layer}, X: dense.Identity(rows)})
	found := result.Layers[0]
	if found.Trained.Errors[0] > 0.01 || found.Cost.Steps[2].Kept > 0.1 || found.Cost.Rows != rows {
		t.Errorf("the units' errors are %v, and the cost is %+v", found.Trained.Errors, found.Cost)
	}
	if !result.PointsAtRows {
		t.Error("its weights are the rows, and that was not noticed")
	}
}

func deepSubject(rng *rand.Rand) Subject {
	first := planted(rng, unit.GELU, inputs, slices.Repeat([]plant{{4, -0.5}}, 70)...)
	first.Sphere = &models.Sphere{Map: models.LayerNorm, Radius: 1, Epsilon: 0.01}
	first.Skip = &models.Affine{Weights: dense.Identity(inputs)}
	last := planted(rng, unit.ReLU, 3, slices.Repeat([]plant{{0.2, 100}}, 9)...)
	s := Subject{Layers: []models.Layer{first, last}, Hidden: []int{0, 1}, X: normal(rng, inputs, 900), Measure: RMSChange}
	original := models.Through(s.Layers, s.X)
	s.Scorer = func(rows []int) func(dense.Matrix) float64 {
		return func(outputs dense.Matrix) float64 {
			return floats.Distance(outputs.Data, original.PickCols(rows).Data, 2)
		}
	}
	return s
}

func TestEachLayersCostPassesThroughTheRestOfTheNetwork(t *testing.T) {
	result := run(t, deepSubject(rand.New(rand.NewPCG(4, 4))))
	curved, straight := result.Layers[0].Cost, result.Layers[1].Cost
	for i := 1; i < len(curved.Steps); i++ {
		if curved.Steps[i].Score >= curved.Steps[i-1].Score || curved.Steps[i].Kept <= curved.Steps[i-1].Kept {
			t.Errorf("step %d is no better than the one before: %+v", i, curved.Steps)
		}
	}
	if curved.Original > 1e-9 || straight.Steps[1].Score > 1e-9 || straight.Steps[0].Score < 1 || straight.Steps[0].Kept != 0 {
		t.Errorf("the original scores %v, and a layer that is always on costs %+v", curved.Original, straight.Steps)
	}
	spheres := []Sphere{result.Layers[0].Sphere, result.Layers[1].Sphere}
	if !strings.Contains(spheres[0].Reason, "LayerNorm") || !(spheres[0].Length > 0.999 && spheres[0].Length < 1) {
		t.Errorf("the first sphere is %+v", spheres[0])
	}
	if spheres[1].Map != models.Lift || result.PointsAtRows {
		t.Errorf("the second is %+v, and PointsAtRows is %v", spheres[1], result.PointsAtRows)
	}
}

func TestAnAuditIsTheSameOnAnyNumberOfThreadsAndCanBeStopped(t *testing.T) {
	s := deepSubject(rand.New(rand.NewPCG(5, 5)))
	ctx, cancel := context.WithCancel(parallel.WithThreads(t.Context(), 3))
	defer cancel()
	shared, err := Run(ctx, s, Options{})
	if err != nil || !reflect.DeepEqual(shared, run(t, s)) {
		t.Errorf("three threads give another result, or %v", err)
	}
	_, err = Run(ctx, s, Options{Report: func(string, float64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled audit gives %v", err)
	}
}

func TestThePrototypesGiveTheSoftmax(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, outputs := range []int{1, 4} {
		layer := planted(rng, unit.Tanh, outputs, slices.Repeat([]plant{{1, 0}}, 7)...)
		layer.Network.Bias = normal(rng, 1, outputs).Data
		x := normal(rng, inputs, 200)
		head := run(t, Subject{Layers: []models.Layer{layer}, X: x, Classifies: true}).Head

		h, classes, on := headOf(layer, x)
		classes.Weights.CentreColumns()
		lifted := on.Apply(h)
		logHeights := dense.New(len(head.Prototypes), x.Cols)
		for class, p := range head.Prototypes {
			w := classes.Weights.Row(class)
			lifted.SquaredDistancesTo(logHeights.Row(class), append(dense.Scaled(1/floats.Norm(w, 2), w), 0))
			floats.Scale(-1/(2*p.Width*p.Width), logHeights.Row(class))
			floats.AddConst(p.LogHeight, logHeights.Row(class))
		}
		var got, want dense.Matrix
		likelihood.Probabilities(&got, logHeights)
		likelihood.Probabilities(&want, layer.Apply(x))
		if floats.Distance(got.Data, want.Data, math.Inf(1)) > 1e-10 {
			t.Errorf("with %d outputs, the Gaussians give other probabilities", outputs)
		}
	}
}
