package fit

import (
	"math"
	"math/rand/v2"
	"testing"

	"basislab/models/dense"
	"basislab/models/optim"
	"basislab/models/unit"
)

// Wide sigmoids are nearly collinear, which is where single precision shows in a determinant.
func TestThePosteriorHasDoublePrecision(t *testing.T) {
	t.Run("after the last step", func(t *testing.T) { checkPosteriorPrecision(t, 2) })
	t.Run("after converging early", func(t *testing.T) { checkPosteriorPrecision(t, 100) })
}

func checkPosteriorPrecision(t *testing.T, steps int) {
	task := functionTask(1, 2000, 2, 0.1, stepAndBump)
	d := data{x: task.Raw, y: dense.FromRows(task.Y)}
	values := randomSigmoids(d.x, 30, rand.New(rand.NewPCG(1, 1))).Values(d.x)
	l := &learner{data: data{x: values, y: d.y}, prior: newPrior(0), network: givenNetwork(30, dense.New(1, 30), []float64{0})}
	l.prior.noise = roughNoise / 2
	l.prior.role[unit.OutputWeight] = 0.01

	solver, err := l.train(t.Context(), 1, steps, false)
	if err != nil {
		t.Fatal(err)
	}
	// The model is linear, so JᵀJ is the same at every step.
	exact := optim.NewSolver(newObjective(t.Context(), l.network, l.data), l.network.Params())
	exact.Penalty = solver.Penalty
	if err := exact.Linearise(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got, want := solver.Posterior().LogDet(), exact.Posterior().LogDet(); math.Abs(got-want) > 1e-6 {
		t.Errorf("ln det H is %v, want %v", got, want)
	}
}
