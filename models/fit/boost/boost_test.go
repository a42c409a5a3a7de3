package boost

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

func TestCountBelowAgreesWithAPlainSearch(t *testing.T) {
	var ascending []float64
	for size := range mostCuts + 1 {
		for value := -1.0; value <= float64(size); value += 0.5 {
			want, _ := slices.BinarySearch(ascending, value)
			got := countBelow(ascending, value)
			if int(got) != want {
				t.Fatalf("%d of %d cuts lie below %v, and it counts %d", want, size, value, got)
			}
		}
		ascending = append(ascending, float64(size))
	}
}

// rule is 0, 1 or 2, by thresholds on two of the features.
func rule(x []float64) int {
	switch {
	case x[0] < 0.3:
		return 0
	case x[1] < -0.2:
		return 1
	}
	return 2
}

// rowsOf has three features, of which the last is constant.
func rowsOf(rng *rand.Rand, rows int, l likelihood.Likelihood, y func(x []float64) []float64) train.Problem {
	var xs, ys [][]float64
	for range rows {
		x := []float64{rng.NormFloat64(), rng.NormFloat64(), 1}
		xs = append(xs, x)
		ys = append(ys, y(x))
	}
	return train.Problem{X: dense.FromRows(xs...).Transposed(), Y: dense.FromRows(ys...).Transposed(), Likelihood: l}
}

func boosted(t *testing.T, p train.Problem, rng *rand.Rand) *Forest {
	return Fit(t.Context(), []train.Fold{p.HoldOutFifth(rng)}, rng)[0]
}

func TestAForestLearnsARuleUnderEachLikelihood(t *testing.T) {
	number := func(x []float64) []float64 { return []float64{float64(rule(x))} }
	targets := map[likelihood.Likelihood]func([]float64) []float64{
		likelihood.Gaussian{}: number,
		likelihood.Softmax(2): func(x []float64) []float64 { return dense.Identity(2).Row(rule(x) % 2) },
		likelihood.Softmax(3): func(x []float64) []float64 { return dense.Identity(3).Row(rule(x)) },
	}
	for l, y := range targets {
		rng := rand.New(rand.NewPCG(1, 1))
		forest := boosted(t, rowsOf(rng, 803, l, y), rng)
		fresh := rowsOf(rng, 2001, l, y)
		constant := fresh.MeanError(forest.rowsOf(fresh.X).scores)
		share := fresh.MeanError(forest.Evaluate(fresh.X)) / constant
		if !(share < 0.1) {
			t.Errorf("%d classes: it leaves %.3f of the error", l.Classes(), share)
		}
	}
}

func TestAForestStopsEarlyOnNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	noise := func([]float64) []float64 { return []float64{rng.NormFloat64()} }
	forest := boosted(t, rowsOf(rng, 1000, likelihood.Gaussian{}, noise), rng)
	scores := forest.Evaluate(rowsOf(rng, 1000, likelihood.Gaussian{}, noise).X)
	spread := math.Sqrt(train.TotalVariance(scores))
	if spread > 0.25 {
		t.Errorf("%d trees vary by %v of the noise", len(forest.trees), spread)
	}
}
