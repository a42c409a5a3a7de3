package train

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestDescentAndNewtonsStepsReachOneMinimum(t *testing.T) {
	for _, l := range someLikelihoods {
		p, _ := weighted(softLabels(l, 200, 4))
		prior := NewPrior(0)
		byNewton := OutputLayer(dense.New(p.Outputs(), 4), p.ConstantScores())
		byDescent := byNewton.Clone()
		if err := Refine(t.Context(), byNewton, p, prior, 50); err != nil {
			t.Fatal(err)
		}
		descent := Descent{Steps: 200, Penalties: prior.Penalties(byDescent)}
		if err := descent.Run(t.Context(), byDescent, p); err != nil {
			t.Fatal(err)
		}
		got := p.Predictions(byDescent.Evaluate(p.X)).Data
		want := p.Predictions(byNewton.Evaluate(p.X)).Data
		if !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("%d classes: the predictions are %v, want %v", l.Classes(), got[:3], want[:3])
		}
	}
}

func TestAStrongPenaltyHoldsAWeightAtZero(t *testing.T) {
	p := regression(100, 2, 0.1)
	n := OutputLayer(dense.FromRows([]float64{-3, 0}), []float64{0})
	descent := Descent{Steps: 50, Penalties: []float64{1e9, 0, 0}}
	if err := descent.Run(t.Context(), n, p); err != nil {
		t.Fatal(err)
	}
	if !floats.EqualApprox(n.Weights.Data[:1], []float64{0}, 1e-5) {
		t.Errorf("the weights are %v", n.Weights.Data)
	}
}
