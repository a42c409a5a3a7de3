package sphere

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/table"
	"basislab/models/unit"
)

// plainModel has inputs that are their own features, and output weights of −1 and 2 by turns.
func plainModel(inputs int, units ...unit.Block) *models.Model {
	m := &models.Model{
		Format: models.Format,
		Target: models.Variable{Name: "y", Type: table.Number, Scale: 1},
		Layer:  models.Layer{Network: models.NewNetwork(inputs, 1, units...)},
	}
	for j := range inputs {
		variable := models.Variable{Name: fmt.Sprint("x", j), Type: table.Number, Scale: 1, Low: -1, High: 1}
		m.Inputs = append(m.Inputs, models.Input{Variable: variable})
	}
	for k := range m.Network.Weights.Data {
		m.Network.Weights.Data[k] = float64(k%2*3) - 1
	}
	return m
}

func randomSigmoids(rng *rand.Rand, inputs int, norm float64) *models.Model {
	var units []unit.Block
	for range 4 {
		w := dense.Scaled(norm*rng.ExpFloat64(), randomDirection(rng, inputs))
		units = append(units, oneUnit(unit.Sigmoid, w, 2*rng.NormFloat64()))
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

// tailedRows have Student's t with five degrees of freedom, so that a few lie far out.
func tailedRows(rng *rand.Rand, inputs, rows int) dense.Matrix {
	raw := dense.New(inputs, rows)
	for i := range raw.Data {
		squares := 0.0
		for range 5 {
			squares += math.Pow(rng.NormFloat64(), 2)
		}
		raw.Data[i] = rng.NormFloat64() / math.Sqrt(squares/5)
	}
	return raw
}

// steepSigmoid is a model of one unit, whose step lies among the rows and is up to five times as narrow as they are.
func steepSigmoid(rng *rand.Rand, inputs int) *models.Model {
	norm := 0.3 + 4.7*rng.Float64()
	return plainModel(inputs, oneUnit(unit.Sigmoid, dense.Scaled(norm, randomDirection(rng, inputs)), norm*rng.NormFloat64()))
}

// relativeRMS is the root mean squared error, over the standard deviation of what is wanted.
func relativeRMS(got, want []float64) float64 {
	return floats.Distance(got, want, 2) / math.Sqrt(float64(len(want))) / stat.PopStdDev(want, nil)
}

// convert also takes the result through its file.
func convert(t *testing.T, m *models.Model, raw dense.Matrix, to Conversion) *Converted {
	t.Helper()
	numbers := dense.Indices(m.Network.Units() + 1)[1:]
	converted, err := Convert(t.Context(), m, raw, to, numbers)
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

// relativeError is that of a converted model of one unit, on some rows.
func relativeError(original, converted *models.Model, raw dense.Matrix) float64 {
	return relativeRMS(converted.Scores(raw).Data, original.Scores(raw).Data)
}

func TestTheRadialFormIsExactEvenBeyondTheSphere(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, inputs := range []int{1, 2, 7, 60} {
		m := randomSigmoids(rng, inputs, 3)
		far := randomRows(rng, inputs, 500, 5)
		gaussian := unit.NewBlock(unit.Gaussian, 1, inputs, randomRows(rng, 1, inputs, 0.3), randomRows(rng, 1, inputs, 1))
		constant := oneUnit(unit.Sigmoid, make([]float64, inputs), 1)
		m.Network = m.Network.With(gaussian, dense.Identity(1)).With(constant, dense.Identity(1))

		radial := convert(t, m, dense.New(inputs, 0), Conversion{To: "radial"})
		difference := largestDifference(radial.Model.Scores(far), m.Scores(far))
		if difference > 1e-12 || radial.Bound != 0 {
			t.Errorf("%d inputs: the scores differ by %v, with a bound of %v", inputs, difference, radial.Bound)
		}
		if !strings.Contains(radial.Notes[0].Text, "Unit 5 is constant") {
			t.Errorf("%d inputs: the notes are %v", inputs, radial.Notes)
		}
	}
}

func TestTheDummyFormIsExactFromEitherSide(t *testing.T) {
	m := plainModel(2, oneUnit(unit.Sigmoid, []float64{0.6, 0.2}, -3), oneUnit(unit.Sigmoid, []float64{-0.5, 0.5}, 2))
	rows := randomRows(rand.New(rand.NewPCG(1, 1)), 2, 100, 1)
	dummy := convert(t, m, rows, Conversion{To: "dummy"}).Model
	difference := largestDifference(dummy.Scores(rows), m.Scores(rows))
	if difference > 1e-12 {
		t.Errorf("the scores differ by %v", difference)
	}
}

func pointsOnSphere(rng *rand.Rand, dimensions, count int) dense.Matrix {
	points := make([][]float64, count)
	for i := range points {
		points[i] = randomDirection(rng, dimensions)
	}
	return dense.FromRows(points...).Transposed()
}

func TestBoundsHoldOnTheWholeSphere(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	norms := []float64{0.3, 2, 8}
	for trial := range 24 {
		inputs := 1 + trial%2
		m := randomSigmoids(rng, inputs, norms[trial%len(norms)])
		rows := randomRows(rng, inputs, 200*(trial/12), 1) // The first twelve trials have none.
		everywhere := pointsOnSphere(rng, inputs+1, 20_000)
		original := Place(m, Around(m, rows)).Network.Evaluate(everywhere)
		for _, form := range []string{"gaussian", "multiscale"} {
			there := convert(t, m, rows, Conversion{To: form})
			converted := there.Model.Network.Evaluate(everywhere)
			difference := largestDifference(converted, original)
			if difference > there.Bound || difference < there.Bound/10 {
				t.Errorf("trial %d, %s: it differs by %v, with a bound of %v", trial, form, difference, there.Bound)
			}
			back := convert(t, there.Model, rows, Conversion{To: "mlp", Tolerance: 1e-4})
			difference = largestDifference(converted, back.Model.Network.Evaluate(everywhere))
			if difference > back.Bound {
				t.Errorf("trial %d, back from %s: it differs by %v, with a bound of %v", trial, form, difference, back.Bound)
			}
		}
	}
}

func TestMultiscaleUsesTheFewestThatMeetTheTolerance(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(3, 3)), 2, 1000, 1)
	m := plainModel(2, oneUnit(unit.Sigmoid, []float64{2, 1}, 0.3))
	previousUnits := 0
	for _, tolerance := range []float64{0.5, 0.05, 0.005} {
		converted := convert(t, m, rows, Conversion{To: "multiscale", Tolerance: tolerance}).Model
		units := converted.Network.Units()
		got := relativeError(m, converted, rows)
		if got > tolerance || units <= previousUnits {
			t.Errorf("tolerance %v: %d Gaussians have the error %v", tolerance, units, got)
		}
		previousUnits = units
	}
}

func TestAConversionMeetsItsToleranceOrNamesTheUnit(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	missed := 0
	for trial := range 30 {
		m := steepSigmoid(rng, 4)
		raw := tailedRows(rng, 4, 6000)
		to := Conversion{To: "multiscale", Tolerance: 0.1, WholeSphere: trial%3 == 0}
		many := convert(t, m, raw, to)
		manyError := relativeError(m, many.Model, raw)
		if (manyError > to.Tolerance) != slices.Equal(many.Missed, []int{1}) {
			t.Errorf("trial %d: the error is %v, and missed is %v", trial, manyError, many.Missed)
		}
		missed += len(many.Missed)
		to.To = "gaussian"
		oneError := relativeError(m, convert(t, m, raw, to).Model, raw)
		if manyError > oneError*(1+1e-9) {
			t.Errorf("trial %d: several Gaussians are off by %v, and one by %v", trial, manyError, oneError)
		}
	}
	if missed == 0 || missed == 30 {
		t.Errorf("%d of 30 units miss, so only one answer was tested", missed)
	}
}

func TestAConversionStaysNearItsOriginalOnNewRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for trial, inputs := range slices.Repeat([]int{1, 2, 8, 30}, 10) {
		m := steepSigmoid(rng, inputs)
		raw := tailedRows(rng, inputs, 300)
		fresh := tailedRows(rng, inputs, 3000)
		for _, form := range []string{"gaussian", "multiscale"} {
			converted := convert(t, m, raw, Conversion{To: form})
			known := relativeError(m, converted.Model, raw)
			unknown := relativeError(m, converted.Model, fresh)
			if unknown > 2*known+match.Close {
				t.Errorf("trial %d, %s: the error is %.3g on the table, and %.3g on new rows", trial, form, known, unknown)
			}
			// However far out a row lies, it is drawn in to the sphere, where the bound holds. The unit itself spans 1.
			far := randomRows(rng, inputs, 200, 1000)
			difference := largestDifference(m.Scores(far), converted.Model.Scores(far))
			if difference > converted.Bound+1 {
				t.Errorf("trial %d, %s: far rows differ by %v, with a bound of %v", trial, form, difference, converted.Bound)
			}
		}
	}
}
