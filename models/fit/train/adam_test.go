package train

import (
	"math"
	"slices"
	"testing"

	"basislab/models/dense"
)

func coolingCourse(steps int, slopes ...float64) Course {
	return Course{
		Steps:    steps,
		Rate:     func(done float64) float64 { return 0.05 * (1 - done) },
		Penalise: func(dst, _ []float64, _ float64) { copy(dst, slopes) },
	}
}

func TestAdamComesNearTheMinimumOfNewtonsSteps(t *testing.T) {
	for _, l := range someLikelihoods {
		p, _ := weighted(softLabels(l, 200, 4))
		byNewton := OutputLayer(dense.New(p.Outputs(), 4), p.ConstantScores())
		trainer := NewAdam(byNewton.Clone(), p)
		start := p.ErrorOf(byNewton)
		if err := Refine(t.Context(), byNewton, p, NewPrior(0), 50); err != nil {
			t.Fatal(err)
		}
		trainer.Run(t.Context(), coolingCourse(2000))
		least := p.ErrorOf(byNewton)
		left := (p.ErrorOf(trainer.Network) - least) / (start - least)
		if !(left < 0.01) {
			t.Errorf("%T: %v of the way is left", l, left)
		}
	}
}

func TestAdamsPenaltyHoldsAWeightAtExactlyZero(t *testing.T) {
	trainer := NewAdam(OutputLayer(dense.FromRows([]float64{-3, 1}), []float64{0}), regression(100, 2, 0.1))
	trainer.Run(t.Context(), coolingCourse(20, math.Inf(1)))
	weights := trainer.Network.Weights.Data
	if weights[0] != 0 || weights[1] == 0 {
		t.Errorf("the weights are %v", weights)
	}
}

func TestAForkOfAdamTrainsAsItsParentWould(t *testing.T) {
	parent := NewAdam(OutputLayer(dense.New(1, 2), []float64{0}), regression(300, 2, 0.1))
	parent.Run(t.Context(), coolingCourse(10))
	fork := parent.Fork()
	fork.Run(t.Context(), coolingCourse(10))
	if slices.Equal(fork.Network.Params(), parent.Network.Params()) {
		t.Fatal("the fork shares its network")
	}
	parent.Run(t.Context(), coolingCourse(10))
	if !slices.Equal(fork.Network.Params(), parent.Network.Params()) {
		t.Errorf("the fork has %v, and its parent %v", fork.Network.Params(), parent.Network.Params())
	}
}
