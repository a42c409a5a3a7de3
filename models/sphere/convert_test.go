package sphere

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func plainModel(inputs int, units ...unit.Block) *models.Model {
	m := &models.Model{Format: models.Format, Target: models.Variable{Name: "y", Type: table.Number, Scale: 1}, Network: models.NewNetwork(inputs, 1, units...)}
	for j := range inputs {
		m.Inputs = append(m.Inputs, models.Input{Variable: models.Variable{Name: fmt.Sprint("x", j), Type: table.Number, Scale: 1, Low: -1, High: 1}})
	}
	for k := range m.Network.Weights.Data {
		m.Network.Weights.Data[k] = float64(k%2*3) - 1
	}
	return m
}

func randomSigmoids(rng *rand.Rand, inputs int, norm float64) *models.Model {
	var units []unit.Block
	for range 4 {
		units = append(units, oneUnit(unit.Sigmoid, scaled(norm*rng.ExpFloat64(), randomDirection(rng, inputs)), 2*rng.NormFloat64()))
	}
	return plainModel(inputs, units...)
}

func randomRows(rng *rand.Rand, inputs, rows int, spread float64) dense.Matrix {
	raw := dense.New(inputs, rows)
	for i := range raw.Data {
		raw.Data[i] = spread * (2*rng.Float64() - 1)
	}
	return raw
}

// convert also takes the result through its file.
func convert(t *testing.T, m *models.Model, raw dense.Matrix, to Conversion) *Converted {
	t.Helper()
	converted, err := Convert(t.Context(), m, raw, to, dense.Indices(m.Network.Units() + 1)[1:])
	if err != nil {
		t.Fatal(err)
	}
	file, err := converted.Model.Encode()
	if err == nil {
		converted.Model, err = models.Decode(file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return converted
}

func largestDifference(a, b dense.Matrix) float64 {
	return floats.Distance(a.Data, b.Data, math.Inf(1))
}

func TestExactFormsAreExactEvenBeyondTheSphere(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, inputs := range []int{1, 2, 7, 60} {
		m, far := randomSigmoids(rng, inputs, 3), randomRows(rng, inputs, 500, 5)
		m.Network = m.Network.With(unit.NewBlock(unit.Gaussian, 1, inputs, randomRows(rng, 1, inputs, 0.3), randomRows(rng, 1, inputs, 1)), dense.Identity(1))
		m.Network = m.Network.With(oneUnit(unit.Sigmoid, make([]float64, inputs), 1), dense.Identity(1))
		radial := convert(t, m, dense.New(inputs, 0), Conversion{To: "radial"})
		if miss := largestDifference(radial.Model.Scores(far), m.Scores(far)); miss > 1e-12 || radial.Bound != 0 || !strings.Contains(radial.Notes[0].Text, "Unit 5 is constant") {
			t.Errorf("%d inputs: the radial form misses by %v, with the notes %v", inputs, miss, radial.Notes)
		}
	}
	m, rows := plainModel(2, oneUnit(unit.Sigmoid, []float64{0.6, 0.2}, -3), oneUnit(unit.Sigmoid, []float64{-0.5, 0.5}, 2)), randomRows(rng, 2, 100, 1)
	if miss := largestDifference(convert(t, m, rows, Conversion{To: "dummy"}).Model.Scores(rows), m.Scores(rows)); miss > 1e-12 {
		t.Errorf("the dummy form misses by %v", miss)
	}
}

func TestBoundsHoldOnTheWholeSphere(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for trial := range 24 {
		inputs := 1 + trial%2
		m, rows := randomSigmoids(rng, inputs, []float64{0.3, 2, 8}[trial%3]), randomRows(rng, inputs, 200*(trial/12), 1)
		everywhere := dense.New(inputs+1, 20_000)
		for r := range everywhere.Cols {
			for j, v := range randomDirection(rng, inputs+1) {
				everywhere.Set(j, r, v)
			}
		}
		for _, form := range []string{"gaussian", "multiscale"} {
			there := convert(t, m, rows, Conversion{To: form})
			back := convert(t, there.Model, rows, Conversion{To: "mlp", Tolerance: 1e-4})
			answers := there.Model.Network.Evaluate(everywhere)
			miss, missBack := largestDifference(answers, Place(m, Around(m, rows)).Network.Evaluate(everywhere)), largestDifference(answers, back.Model.Network.Evaluate(everywhere))
			if miss > there.Bound || miss < there.Bound/10 || missBack > back.Bound {
				t.Errorf("trial %d, %s: it misses by %v with a bound of %v, and back by %v with %v", trial, form, miss, there.Bound, missBack, back.Bound)
			}
		}
	}
}

func TestMultiscaleUsesTheFewestThatMeetTheTolerance(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(3, 3)), 2, 1000, 1)
	m, units := plainModel(2, oneUnit(unit.Sigmoid, []float64{2, 1}, 0.3)), 0
	want := m.Scores(rows)
	deviation := math.Sqrt(floats.Dot(want.Data, want.Data)/1000 - math.Pow(floats.Sum(want.Data)/1000, 2))
	for _, tolerance := range []float64{0.5, 0.05, 0.005} {
		got := convert(t, m, rows, Conversion{To: "multiscale", Tolerance: tolerance}).Model
		if miss := floats.Distance(got.Scores(rows).Data, want.Data, 2) / math.Sqrt(1000) / deviation; miss > tolerance || got.Network.Units() <= units {
			t.Errorf("tolerance %v: %d Gaussians miss by %v", tolerance, got.Network.Units(), miss)
		}
		units = got.Network.Units()
	}
}

func TestTheAuditChecksBothSigns(t *testing.T) {
	rows := (&models.Sphere{Map: models.Normalise}).Apply(randomRows(rand.New(rand.NewPCG(4, 4)), 2, 200, 1))
	m := plainModel(2, oneUnit(unit.Sigmoid, []float64{3, 4}, -8), oneUnit(unit.Sigmoid, []float64{3, 4}, 8), oneUnit(unit.Sigmoid, []float64{3, 4}, 0))
	var tally Tally
	placed := Place(m, Around(m, rows))
	for k := range 3 {
		unit, _ := SigmoidOf(placed.Network, k)
		sides, err := Sides(unit, placed.Features(rows), OnRows)
		if err != nil {
			t.Fatal(err)
		}
		tally.Add(unit, slices.Collect(Matches(sides, 1))[0].Error)
	}
	if tally != (Tally{Sigmoids: 3, AboveOne: 2, Matched: 2}) || placed.Sphere.Map != models.Rescale {
		t.Errorf("got %+v on %+v", tally, placed.Sphere)
	}
}

func TestWhatCannotBeExpressedIsNamed(t *testing.T) {
	sigmoid, ellipse := oneUnit(unit.Sigmoid, []float64{3, 4}, 0), oneUnit(unit.Gaussian, []float64{1, 2}, 0, 0)
	for _, c := range []struct {
		to   string
		m    *models.Model
		want string
	}{
		{"dummy", plainModel(2, sigmoid, sigmoid), "unit 1, 2: a dummy input exists only"},
		{"mlp", plainModel(2, sigmoid, ellipse), "unit 2: it is not a Gaussian with one width"},
		{"radial", plainModel(2, oneUnit(unit.Linear, []float64{1, 1}, 0)), "unit 1: it is not a sigmoid"},
		{"gaussian", plainModel(2, ellipse), "no sigmoid unit"},
		{"spline", plainModel(2, sigmoid), `not "spline"`},
	} {
		if _, err := Convert(t.Context(), c.m, dense.New(2, 0), Conversion{To: c.to}, []int{1, 2}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
