package fit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"basislab/internal/testenv"
	"basislab/models/dense"
)

// The cases were computed at 50 digits.
func TestCriteriaMatchTheReferenceValues(t *testing.T) {
	groups := testenv.Stored[map[string][]struct {
		Inputs struct {
			Phi, T    []float64
			N, D, Dof int
			SSE       float64
			Small     float64 `json:"sse_small"`
			Large     float64 `json:"sse_large"`
		}
		Outputs struct{ Score, P, BIC float64 }
	}](t, "criteria.json")
	for _, name := range []string{"evidence_fixed_point", "likelihood_ratio_test", "bic"} {
		if len(groups[name]) == 0 {
			t.Fatalf("there are no cases of %s", name)
		}
		for _, c := range groups[name] {
			in := c.Inputs
			of := func(sse float64, size int) support { return supportOf(sse/float64(in.N), false, size, in.N) }
			got, want := of(in.SSE, in.D).bic(), c.Outputs.BIC
			switch name {
			case "evidence_fixed_point":
				_, got = unitScores(in.Phi, in.T)
				want = c.Outputs.Score
			case "likelihood_ratio_test":
				got, want = of(in.Large, in.Dof).ratioTest(of(in.Small, 0)), c.Outputs.P
			}
			if !scalar.EqualWithinRel(got, want, 1e-10) {
				t.Errorf("%s of %+v is %v, want %v", name, in, got, want)
			}
		}
	}
}

func TestPRBFNPrunesWhatTheTargetDoesNotNeed(t *testing.T) {
	rng, task := rand.New(rand.NewPCG(1, 2)), mixedTask(1, 400, 0)
	task.Inputs, task.Raw = dense.Pick(task.Inputs, []int{0, 1, 3}), dense.New(3, 400)
	for r := range task.Y {
		for i := range 3 {
			task.Raw.Set(i, r, rng.NormFloat64())
		}
		task.Y[r] = math.Tanh(2*task.Raw.At(0, r)) + 0.05*rng.NormFloat64()
	}
	whole := mustFit(t, prbfn, task, Settings{"units": 6, "pruning": "none"}).Model
	// One sigmoid of one input has four parameters. The χ² law is only a guide for whole units, so that test keeps more.
	for judge, most := range map[string]int{"lrt": whole.Parameters() - 1, "bic": 4} {
		fitted := mustFit(t, prbfn, task, Settings{"units": 6, "pruning": judge})
		if size := fitted.Model.Parameters(); size > most {
			t.Errorf("%s leaves %d of %d parameters", judge, size, whole.Parameters())
		}
		split := fitted.Replay[slices.IndexFunc(fitted.Replay, func(f Frame) bool { return f.Cut != nil })]
		if task.Y[split.Anchors[0]] != slices.Max(task.Y) || task.Y[split.Anchors[1]] != slices.Min(task.Y) {
			t.Errorf("the first anchors are rows %v", split.Anchors)
		}
	}
	if units := mustFit(t, prbfn, task, Settings{"goal": 0.5, "pruning": "none"}).Model.Network.Units(); whole.Network.Units() != 6 || units > 2 {
		t.Errorf("the limit gave %d units, and the goal %d", whole.Network.Units(), units)
	}
}
