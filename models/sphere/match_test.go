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
	return plainModel(inputs, oneUnit(unit.Sigmoid, dense.Scaled(norm, randomDirection(rng, inputs)), norm*rng.NormFloat64()))
}

// relativeRMS is the root mean squared error, over the standard deviation of what is wanted.
func relativeRMS(got, want []float64) float64 {
	return floats.Distance(got, want, 2) / math.Sqrt(float64(len(want))) / stat.PopStdDev(want, nil)
}

// sidesOf returns both sides of a sigmoid of a model that lies on a sphere, fitted to some rows.
func sidesOf(t *testing.T, placed *models.Model, k int, raw dense.Matrix) [2]*Side {
	t.Helper()
	sigmoid, _ := SigmoidOf(placed.Network, k)
	sides, err := Sides(sigmoid, placed.Features(raw), OnRows)
	if err != nil {
		t.Fatal(err)
	}
	return sides
}

func errorOfOneGaussian(sides [2]*Side) float64 { return slices.Collect(Matches(sides, 1))[0].Error }

func valuesOf(match Match, x dense.Matrix) []float64 {
	values := make([]float64, x.Cols)
	for r := range values {
		values[r] = match.At(squaredDistance(x.Col(r), match.Centre))
		if match.Mirrored {
			values[r] = 1 - values[r]
		}
	}
	return values
}

func TestAMatchHasItsErrorOnEveryRowAndMoreGaussiansAreNoWorse(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 20 {
		m := steepSigmoid(rng, 8)
		raw := tailedRows(rng, 8, 3000)
		placed := Place(m, Around(m, raw))
		x := placed.Features(raw)
		want := placed.Network.Values(x).Data
		previous := math.Inf(1)
		for match := range Matches(sidesOf(t, placed, 0, raw), 4) {
			measured := relativeRMS(valuesOf(match, x), want)
			if math.Abs(measured-match.Error) > 1e-8 || match.Error > previous {
				t.Fatalf("trial %d: %d Gaussians report %v after %v, and the rows give %v",
					trial, len(match.Scales), match.Error, previous, measured)
			}
			previous = match.Error
		}
	}
}

// searchEveryRow returns the least error of one Gaussian over a grid of scales, with its height fitted to every row.
func searchEveryRow(side *Side) float64 {
	least := math.Inf(1)
	for _, scale := range floats.LogSpan(make([]float64, 300), side.Lambda/100, 2*side.Lambda) {
		shape := make([]float64, len(side.Squares))
		for r, square := range side.Squares {
			shape[r] = math.Exp(-scale * square)
		}
		height := floats.Dot(shape, side.values) / floats.Dot(shape, shape)
		least = min(least, side.errorOf(Sum{Scales: []float64{scale}, Heights: []float64{height}}))
	}
	return least
}

// The bins must lose nothing that a search over every row would find.
func TestOneGaussianIsNearlyTheBestOnTheRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for trial := range 10 {
		m := steepSigmoid(rng, 3)
		raw := tailedRows(rng, 3, 1500)
		sides := sidesOf(t, Place(m, Around(m, raw)), 0, raw)
		got := errorOfOneGaussian(sides)
		best := min(searchEveryRow(sides[0]), searchEveryRow(sides[1]))
		if got > 1.02*best {
			t.Errorf("trial %d: the error is %v, and a search finds %v", trial, got, best)
		}
	}
}
