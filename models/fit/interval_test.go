package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

func coverage(m *models.Model, fresh Task) float64 {
	lower, upper := m.Bounds(fresh.Raw, m.Scores(fresh.Raw).Data)
	covered := 0
	for r, y := range fresh.Y {
		if lower[r] <= y && y <= upper[r] {
			covered++
		}
	}
	return float64(covered) / float64(len(fresh.Y))
}

func TestTheWidthCoversNineInTenHoweverFewTheErrors(t *testing.T) {
	const trials = 20_000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 3, 5, 8, 9, 19} {
		covered := 0
		for range trials {
			sizes := make([]float64, n)
			for i := range sizes {
				sizes[i] = math.Abs(rng.NormFloat64())
			}
			if math.Abs(rng.NormFloat64()) <= halfWidth(sizes) {
				covered++
			}
		}
		// The largest of the errors would cover n/(n + 1).
		if share := float64(covered) / trials; share < 0.89 || n >= 3 && share > 0.95 {
			t.Errorf("%d errors cover %.3f", n, share)
		}
	}
}

func TestAnIntervalFromFewRowsStatesItsAssumption(t *testing.T) {
	for rows, want := range map[int]bool{8: true, 9: false} {
		notes := fmt.Sprint(mustFit(t, Yardstick, functionTask(1, rows, 1, 0.3, floats.Sum), nil).Notes)
		if strings.Contains(notes, "only 8 errors") != want {
			t.Errorf("%d rows gave the notes %s", rows, notes)
		}
	}
}

// With more weights than rows, the training residuals are near zero and say nothing of new rows.
func TestANetworkThatInterpolatesItsRowsStillCoversNewOnes(t *testing.T) {
	covered := 0.0
	const seeds = 4
	for seed := range uint64(seeds) {
		m := mustFit(t, mlp, functionTask(seed, 200, 60, 1, stepAndBump), Settings{"units": 12}).Model
		covered += coverage(m, functionTask(99, 1000, 60, 1, stepAndBump)) / seeds
	}
	if covered < 0.85 || covered > 0.97 {
		t.Errorf("it covers %.3f", covered)
	}
}

// A row's own target must not move the answer by which it is judged, whether or not the member trained on it.
func TestMembersAreJudgedOnRowsThatTheyDidNotSee(t *testing.T) {
	task := functionTask(1, maxMemberRows+200, 2, 0.3, stepAndBump)
	d := data{x: task.Raw, y: dense.FromRows(task.Y), scales: []float64{1, 1}}
	j := &job{ctx: t.Context(), data: d}
	j.progress.start("", 1)
	g, err := growMember(j, 0, d, 0)
	if err != nil {
		t.Fatal(err)
	}
	solver, err := g.train(j.ctx, 2, 4, true)
	if err != nil {
		t.Fatal(err)
	}
	answers, err := g.leftOutAnswers(j.ctx, solver, d.x, dense.Indices(d.rows()))
	if err != nil {
		t.Fatal(err)
	}
	fitted := g.member().network.Evaluate(d.x).Data
	for r, y := range task.Y {
		trained := slices.Contains(g.rows, r)
		if trained && math.Abs(answers[r]-y) <= math.Abs(fitted[r]-y) || !trained && answers[r] != fitted[r] {
			t.Fatalf("row %d (trained on: %v) has the target %v, the fit %v and the left-out answer %v", r, trained, y, fitted[r], answers[r])
		}
	}
}

// For a ridge, the leverages give the leave-one-out errors exactly.
func TestLeaveOneOutMissesAreThoseOfRefits(t *testing.T) {
	task := functionTask(1, 30, 6, 0.5, stepAndBump)
	d := data{x: task.Raw, y: dense.FromRows(task.Y)}
	p := newPrior(0)
	train := func(d data) models.Network {
		n := givenNetwork(6, dense.New(1, 6), []float64{0})
		p.noise = 2 * roughNoise
		if err := refine(t.Context(), n, d, p, 30); err != nil {
			t.Fatal(err)
		}
		return n
	}
	misses, err := leaveOneOutMisses(t.Context(), train(d), d, p, nil)
	if err != nil {
		t.Fatal(err)
	}
	for r, m := range misses {
		refitted := train(d.withRows(slices.Delete(dense.Indices(d.rows()), r, r+1)))
		if want := refitted.Evaluate(d.x).Data[r]; math.Abs(m.answer-want) > 1e-4 {
			t.Errorf("row %d: got %v, and a refit without it gives %v", r, m.answer, want)
		}
	}
}
