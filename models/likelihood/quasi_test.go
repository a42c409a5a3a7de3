package likelihood

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models/dense"
)

func TestTheDispersionOfSparseCountsIsOneWhereTheDevianceSaysAThird(t *testing.T) {
	const rows, rate = 40_000, 0.05
	law := distuv.Poisson{Lambda: rate, Src: rand.New(rand.NewPCG(1, 1))}
	y := dense.New(1, rows)
	for r := range y.Data {
		y.Data[r] = law.Rand()
	}
	means := dense.RowVector(slices.Repeat([]float64{rate}, rows))
	deviance := Poisson.MeanError(Poisson.Loss(means, y, nil), rows)
	dispersion := Poisson.Dispersion(means, y, nil)
	if deviance > 0.35 || math.Abs(dispersion-1) > 0.07 {
		t.Errorf("the mean deviance is %.2f, and the dispersion %.2f", deviance, dispersion)
	}
}

func TestOnlyTargetsAtALimitPutAFloorUnderTheDispersion(t *testing.T) {
	means := dense.RowVector([]float64{1e-9, 0.4, 1.2})
	for lowest, want := range map[float64]float64{0: 0.2, 1e-9: 0} {
		y := dense.RowVector([]float64{lowest, 0.4, 1.2})
		got := Poisson.ForTargets(y.Data).Dispersion(means, y, nil)
		if math.Abs(got-want) > 1e-9 {
			t.Errorf("down to %v the dispersion is %v, want %v", lowest, got, want)
		}
	}
}

func TestAReachEndsAtTheTargetsOfThatMissOrAtALimit(t *testing.T) {
	for name, q := range map[string]Quasi{"counts": Poisson, "proportions": Binomial} {
		const score, miss = 0.4, 0.3
		down, up := q.Reach(score, miss)
		got := []float64{q.Miss(score, q.Target(score-down)), q.Miss(score, q.Target(score+up))}
		if !floats.EqualApprox(got, []float64{miss, miss}, 1e-12) {
			t.Errorf("%s: the ends miss by %v", name, got)
		}
		down, _ = q.Reach(score, 10)
		if q.Target(score-down) != 0 {
			t.Errorf("%s: a long reach ends at %v", name, q.Target(score-down))
		}
	}
}

func TestWinsorisedCountsLeaveZeroAndKeepTheirSum(t *testing.T) {
	y := dense.RowVector([]float64{0, 0, 1, 0, 2, 1, 0, 4})
	got := Poisson.Winsorise(y, dense.New(1, y.Cols)).Data
	if slices.Min(got) <= 0 || math.Abs(floats.Sum(got)-floats.Sum(y.Data)) > 1e-12 {
		t.Errorf("they became %v", got)
	}
}
