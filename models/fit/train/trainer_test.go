package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/unit"
)

func mustTrain(t *testing.T, trainer *Trainer, schedule Schedule) {
	t.Helper()
	if err := trainer.Train(t.Context(), schedule); err != nil {
		t.Fatal(err)
	}
}

// Wide sigmoids are nearly collinear, which is where single precision shows in a determinant.
func TestThePosteriorHasDoublePrecision(t *testing.T) {
	t.Run("after the last step", func(t *testing.T) { checkPosteriorPrecision(t, 2) })
	t.Run("after converging early", func(t *testing.T) { checkPosteriorPrecision(t, 100) })
}

func checkPosteriorPrecision(t *testing.T, steps int) {
	p := regression(2000, 2, 0.1)
	p = p.WithX(RandomSigmoids(p.X, 30, seeded(1)).Values(p.X))
	trainer := NewOutputTrainer(p)
	trainer.Damping = 0
	trainer.Prior.NoisePrecision = maxFloat32Precision / 2
	trainer.Prior.Role[unit.OutputWeight] = 0.01
	mustTrain(t, trainer, Schedule{Rounds: 1, Steps: steps, FixedPrior: true})

	// The model is linear, so JᵀJ is the same at every step.
	exact := NewSolver(t.Context(), trainer.Network, p)
	exact.Penalty = trainer.solver.Penalty
	if err := exact.Linearise(t.Context()); err != nil {
		t.Fatal(err)
	}
	got := trainer.solver.Posterior().LogDet()
	want := exact.Posterior().LogDet()
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("ln det H is %v, want %v", got, want)
	}
}

func TestAWeightedRowTrainsAsARepeatedOne(t *testing.T) {
	for _, l := range someLikelihoods {
		withWeights, repeated := weighted(softLabels(l, 90, 3))
		figures := func(p Problem) []float64 {
			trainer, err := FitOutputs(t.Context(), p)
			if err != nil {
				t.Fatal(err)
			}
			summary := []float64{trainer.LogEvidence, trainer.Risk(), trainer.DegreesOfFreedom, trainer.Prior.NoisePrecision}
			return append(summary, trainer.Network.Weights.Data...)
		}
		got := figures(withWeights)
		want := figures(repeated)
		if !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("%d classes: got %v, want %v", l.Classes(), got, want)
		}
	}
}
