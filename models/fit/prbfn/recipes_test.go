package prbfn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

// oneStep has three inputs, and a target that is a sigmoid of the first.
func oneStep() fit.Task {
	rng := rand.New(rand.NewPCG(1, 2))
	task := fittest.Regression(dense.New(3, 400), make([]float64, 400))
	for r := range task.Y {
		for j := range 3 {
			task.Raw.Set(j, r, rng.NormFloat64())
		}
		task.Y[r] = math.Tanh(2*task.Raw.At(0, r)) + 0.05*rng.NormFloat64()
	}
	return task
}

func TestPruningRemovesWhatTheTargetDoesNotNeed(t *testing.T) {
	whole := fittest.MustFit(t, ByLikelihood, oneStep(), fit.Settings{"units": 6, "pruning": "none"}).Model
	if whole.Network.Units() != 6 {
		t.Errorf("the limit gave %d units", whole.Network.Units())
	}
	// One sigmoid of one input has four parameters. The χ² law is only a guide for whole units, so that test keeps more.
	for judge, most := range map[string]int{"lrt": whole.Parameters() - 1, "bic": 4} {
		pruned := fittest.MustFit(t, ByLikelihood, oneStep(), fit.Settings{"units": 6, "pruning": judge}).Model
		if pruned.Parameters() > most {
			t.Errorf("%s leaves %d of %d parameters", judge, pruned.Parameters(), whole.Parameters())
		}
	}
}

func TestTheFirstCutLiesBetweenTheHighestAndTheLowestRow(t *testing.T) {
	task := oneStep()
	replay := fittest.MustFit(t, ByLikelihood, task, fit.Settings{"units": 2}).Replay
	anchors := replay[slices.IndexFunc(replay, func(f fit.Frame) bool { return f.Cut != nil })].Anchors
	if task.Y[anchors[0]] != slices.Max(task.Y) || task.Y[anchors[1]] != slices.Min(task.Y) {
		t.Errorf("the first anchors are rows %v", anchors)
	}
}

func TestTheGoalEndsTheGrowth(t *testing.T) {
	m := fittest.MustFit(t, ByLikelihood, oneStep(), fit.Settings{"goal": 0.5, "pruning": "none"}).Model
	if m.Network.Units() > 2 {
		t.Errorf("it grew %d units", m.Network.Units())
	}
}

func TestAWideTableIsRefused(t *testing.T) {
	task := fittest.Levels(1, 40, 1000, 10)
	for _, recipe := range []*fit.Recipe{ByLikelihood, ByEvidence, GaussiansAlone, SigmoidsAlone} {
		if _, err := recipe.Fit(t.Context(), task, nil); err == nil || !strings.Contains(err.Error(), "4096 parameters at most") {
			t.Errorf("%s gave %v", recipe.Name, err)
		}
	}
}
