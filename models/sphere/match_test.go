package sphere

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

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
	return plainModel(inputs, oneUnit(unit.Sigmoid, scaled(norm, randomDirection(rng, inputs)), norm*rng.NormFloat64()))
}

// relativeError is that of a converted model of one unit, on some rows.
func relativeError(original, converted *models.Model, raw dense.Matrix) float64 {
	want := original.Scores(raw).Data
	return floats.Distance(converted.Scores(raw).Data, want, 2) / math.Sqrt(float64(raw.Cols)) / stat.PopStdDev(want, nil)
}

func TestAMatchHasItsErrorOnEveryRowAndMoreGaussiansAreNoWorse(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 20 {
		m, raw := steepSigmoid(rng, 8), tailedRows(rng, 8, 3000)
		placed := Place(m, Around(m, raw))
		x := placed.Features(raw)
		unit, _ := SigmoidOf(placed.Network, 0)
		sides, err := Sides(unit, x, OnRows)
		if err != nil {
			t.Fatal(err)
		}
		want := placed.Network.Values(x).Data
		previous := math.Inf(1)
		for match := range Matches(sides, 4) {
			got := make([]float64, x.Cols)
			for r := range got {
				got[r] = match.At(squaredDistance(x.Col(r), match.Centre))
				if match.Mirrored {
					got[r] = 1 - got[r]
				}
			}
			measured := floats.Distance(got, want, 2) / math.Sqrt(float64(x.Cols)) / stat.PopStdDev(want, nil)
			if math.Abs(measured-match.Error) > 1e-8 || match.Error > previous {
				t.Fatalf("trial %d: %d Gaussians report %v after %v, and the rows give %v", trial, len(match.Scales), match.Error, previous, measured)
			}
			previous = match.Error
		}
	}
}

// The bins must lose nothing that a search over every row would find.
func TestOneGaussianIsNearlyTheBestOnTheRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for trial := range 10 {
		m, raw := steepSigmoid(rng, 3), tailedRows(rng, 3, 1500)
		placed := Place(m, Around(m, raw))
		unit, _ := SigmoidOf(placed.Network, 0)
		sides, _ := Sides(unit, placed.Features(raw), OnRows)
		best := math.Inf(1)
		for _, side := range sides {
			for _, scale := range floats.LogSpan(make([]float64, 300), side.Lambda/100, 2*side.Lambda) {
				shape := make([]float64, raw.Cols)
				for r, square := range side.Squares {
					shape[r] = math.Exp(-scale * square)
				}
				height := floats.Dot(shape, side.values) / floats.Dot(shape, shape)
				best = min(best, side.errorOf(Sum{Scales: []float64{scale}, Heights: []float64{height}}))
			}
		}
		if got := slices.Collect(Matches(sides, 1))[0].Error; got > 1.02*best {
			t.Errorf("trial %d: the error is %v, and a search finds %v", trial, got, best)
		}
	}
}

func TestAConversionMeetsItsToleranceOrNamesTheUnit(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	missed := 0
	for trial := range 30 {
		m, raw := steepSigmoid(rng, 4), tailedRows(rng, 4, 6000)
		to := Conversion{To: "multiscale", Tolerance: 0.1, WholeSphere: trial%3 == 0}
		many := convert(t, m, raw, to)
		manyError := relativeError(m, many.Model, raw)
		if (manyError > to.Tolerance) != slices.Equal(many.Missed, []int{1}) {
			t.Errorf("trial %d: the error is %v, and missed is %v", trial, manyError, many.Missed)
		}
		missed += len(many.Missed)
		to.To = "gaussian"
		if oneError := relativeError(m, convert(t, m, raw, to).Model, raw); manyError > oneError*(1+1e-9) {
			t.Errorf("trial %d: several Gaussians are off by %v, and one by %v", trial, manyError, oneError)
		}
	}
	if missed == 0 || missed == 30 {
		t.Errorf("%d of 30 units miss, so only one answer was tested", missed)
	}
}

func TestAConversionStaysNearItsOriginalOnNewRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for trial := range 40 {
		inputs := []int{1, 2, 8, 30}[trial%4]
		m, raw, fresh := steepSigmoid(rng, inputs), tailedRows(rng, inputs, 300), tailedRows(rng, inputs, 3000)
		for _, form := range []string{"gaussian", "multiscale"} {
			converted := convert(t, m, raw, Conversion{To: form})
			known, unknown := relativeError(m, converted.Model, raw), relativeError(m, converted.Model, fresh)
			if unknown > 2*known+Close {
				t.Errorf("trial %d, %s: the error is %.3g on the table, and %.3g on new rows", trial, form, known, unknown)
			}
			// However far out a row lies, it is drawn in to the sphere, where the bound holds. The unit itself spans 1.
			far := randomRows(rng, inputs, 200, 1000)
			if miss := largestDifference(m.Scores(far), converted.Model.Scores(far)); miss > converted.Bound+1 {
				t.Errorf("trial %d, %s: far rows differ by %v, with a bound of %v", trial, form, miss, converted.Bound)
			}
		}
	}
}
