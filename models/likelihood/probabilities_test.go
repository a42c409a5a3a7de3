package likelihood

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestProbabilitiesAreTheSoftmaxInEveryBlock(t *testing.T) {
	scores := normals(rand.New(rand.NewPCG(1, 1)), 3, 2*dense.BlockSize+5)
	var p dense.Matrix
	Probabilities(&p, scores)
	for r, likeliest := range Likeliest(p) {
		want := scores.Col(r)
		logSum := floats.LogSumExp(want)
		for class := range want {
			want[class] = math.Exp(want[class] - logSum)
		}
		if !floats.EqualApprox(p.Col(r), want, 1e-12) || likeliest != floats.MaxIdx(want) {
			t.Fatalf("row %d has %v and the class %d, want %v", r, p.Col(r), likeliest, want)
		}
	}
}

func TestHugeScoresOverflowNothing(t *testing.T) {
	var p dense.Matrix
	Probabilities(&p, dense.From(3, 1, []float64{900, 0, -900}))
	if !slices.Equal(p.Data, []float64{1, 0, 0}) {
		t.Errorf("three classes have %v", p.Data)
	}
	Probabilities(&p, dense.From(1, 1, []float64{-900}))
	if !floats.EqualApprox(p.Data, []float64{1, 0}, 1e-60) {
		t.Errorf("two classes have %v", p.Data)
	}
}
