package stack

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// errorsOf returns the held error of a stack of a task's first rows, and its error on the rest.
func errorsOf(t *testing.T, task fit.Task, rows int) (held, fresh float64) {
	recipe := &fit.Recipe{Name: "stack", Train: func(job *fit.Job) (*fit.Outcome, error) {
		all := dense.Indices(job.Problem.Rows())
		rest := job.Problem.WithRows(all[rows:])
		first := *job
		first.Problem = job.Problem.WithRows(all[:rows])
		s, err := Fit(&first, 4)
		if err != nil {
			return nil, err
		}
		held = s.Error
		fresh = rest.MeanError(s.Evaluate(rest.X))
		return &fit.Outcome{Network: s.Line.Network, Residuals: s.Held.Residuals(s.HeldScores.Data)}, nil
	}}
	fittest.MustFit(t, recipe, task, nil)
	return held, fresh
}

func TestTheHeldErrorIsThatOnNewRows(t *testing.T) {
	const tables = 6
	f := func(x []float64) float64 { return math.Sin(2*x[0]) + x[1]*x[2] + math.Floor(x[3]) }
	var held, fresh float64
	for seed := range uint64(tables) {
		ofHeld, ofFresh := errorsOf(t, fittest.Function(seed, 2400, 6, 1, f), 400)
		held += ofHeld
		fresh += ofFresh
	}
	// The held rows are scored by members that saw only three quarters of the rows, so they should err on the high side.
	if held < 0.95*fresh || held > 1.25*fresh {
		t.Errorf("the held error is %.2f of that on new rows", held/fresh)
	}
}

func TestTheWeightsFollowTheHeldRows(t *testing.T) {
	const rows = 500
	rng := rand.New(rand.NewPCG(1, 1))
	families := make([]family, 3)
	for i := range families {
		families[i].heldScores = dense.New(1, rows)
		for r := range rows {
			families[i].heldScores.Data[r] = rng.NormFloat64()
		}
	}
	want := []float64{0.7, 0, 0.3}
	held := train.Problem{Y: mixHeldScores(families, want), Likelihood: likelihood.Gaussian{}}
	for r := range rows {
		held.Y.Data[r] += 0.1 * rng.NormFloat64()
	}
	got := weigh(held, families)
	if !floats.EqualApprox(got, want, 0.03) || got[1] != 0 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyManyNumbersOfLikeSizeMayShareAScale(t *testing.T) {
	pixels := floats.Span(make([]float64, 20), 0.1, 5)
	cases := map[string]struct {
		scales []float64
		want   int
	}{
		"pixels":                {pixels, 2},
		"a few":                 {pixels[:4], 1},
		"pixels and a category": {slices.Concat(pixels, []float64{0}), 1},
		"pixels and a price":    {slices.Concat(pixels, []float64{1e4}), 1},
	}
	for name, c := range cases {
		got := len(candidateScales(train.Problem{X: dense.New(len(c.scales), 1), Scales: c.scales}))
		if got != c.want {
			t.Errorf("%s have %d candidates, want %d", name, got, c.want)
		}
	}
}
