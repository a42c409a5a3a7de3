package validate_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments/validate"
	"basislab/models/dense"
)

// laterRows tests the last two fifths of a series. forecast predicts a row from the rows before its window.
func laterRows(y []float64, forecast func(known []float64, row int) float64) validate.Evidence {
	rows := dense.Indices(len(y))
	e := validate.Evidence{Scheme: validate.Scheme{Kind: validate.ByTime, Times: floats.Span(slices.Clone(y), 0, 1)}}
	var constant, model []float64
	for _, fifth := range []int{3, 4} {
		split := validate.Split{Train: rows[:len(y)*fifth/5], Test: rows[len(y)*fifth/5 : len(y)*(fifth+1)/5]}
		known := y[:len(split.Train)]
		for _, row := range split.Test {
			constant = append(constant, stat.Mean(known, nil))
			model = append(model, forecast(known, row))
		}
		e.Splits = append(e.Splits, split)
		e.Rows = append(e.Rows, split.Test...)
	}
	e.Actual = dense.RowVector(dense.Pick(y, e.Rows))
	e.Constant = dense.RowVector(constant)
	e.Model = dense.RowVector(model)
	e.Lines = []dense.Matrix{e.Model}
	return e
}

func TestARandomWalkNearItsLatestLevelIsSeldomAFinding(t *testing.T) {
	const walks = 400
	rng := rand.New(rand.NewPCG(1, 1))
	findings := 0
	for range walks {
		walk := floats.CumSum(make([]float64, 300), correlatedNormals(rng, 300, 0))
		latest := func(known []float64, _ int) float64 { return known[len(known)-1] }
		if laterRows(walk, latest).Finding() != validate.Nothing {
			findings++
		}
	}
	if findings > walks/10 {
		t.Errorf("%d of %d walks gave a finding", findings, walks)
	}
}

func TestATrendInNoiseIsAFinding(t *testing.T) {
	const slope = 1.0 / 30
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		y := correlatedNormals(rng, 300, 0)
		for row := range y {
			y[row] += slope * float64(row)
		}
		trend := func(_ []float64, row int) float64 { return slope * float64(row) }
		if laterRows(y, trend).Finding() != validate.Linear {
			t.Fatal("a rise of ten deviations was not found")
		}
	}
}
