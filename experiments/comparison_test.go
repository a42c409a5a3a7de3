package experiments_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/views"
)

func wave(rows int, bend float64) string {
	rng, lines := rand.New(rand.NewPCG(5, 5)), []string{"x,y,side"}
	for r := range rows {
		x := 2 * rng.Float64()
		lines = append(lines, fmt.Sprintf("%.4f,%.4f,%c", x, x+bend*math.Sin(5*x)+0.2*rng.NormFloat64(), "aaab"[r%4]))
	}
	return strings.Join(lines, " / ")
}

func TestFoldsHoldOutEachRowOnceAndEachClassAlike(t *testing.T) {
	var lines []int32
	for fold := range 5 {
		r := run(t, wave(40, 0), experiments.Spec{Target: "side", Model: "linear", Folds: 5, Fold: fold})
		if rare := r.Summary.Metrics.Test.Confusion[1]; rare[0]+rare[1] != 2 {
			t.Errorf("fold %d tests %v of the rare class", fold, rare)
		}
		lines = append(lines, r.Detail.Test.Lines...)
	}
	if slices.Sort(lines); len(lines) != 40 || len(slices.Compact(lines)) != 40 {
		t.Errorf("the folds test the lines %v", lines)
	}
}

func TestALeadIsBeyondNoiseOnlyWhereThereIsOne(t *testing.T) {
	for bend, want := range map[float64]string{0: "within noise", 1: "beyond noise"} {
		for seeds, over := range map[int]string{1: "60 held-out rows", 6: "6 splits"} {
			rows := wave(300, bend)
			specs, err := experiments.Comparison{Spec: experiments.Spec{Target: "y"}, Models: []string{"linear", "additive"}, Seeds: seeds}.Specs(read(t, rows))
			if err != nil {
				t.Fatal(err)
			}
			members := []views.Member{{Group: "broken", Failure: "it quotes a cell"}}
			for _, spec := range specs {
				r := run(t, rows, spec)
				members = append(members, views.Member{RunID: "secret", Group: spec.Label(), Spec: spec, Summary: &r.Summary, Open: func() (*experiments.Result, error) { return r, nil }})
			}
			found, err := views.NewComparison(members, "", false)
			if err != nil || !strings.Contains(found.Verdict, want) || !strings.Contains(found.Verdict, over) {
				t.Errorf("bend %v, %d seeds: %s, %v", bend, seeds, found.Verdict, err)
			}
			if last := found.Entries[2]; last.Name != "broken" || strings.Contains(last.Failure, "cell") || found.Entries[0].RunID != "" {
				t.Errorf("a reader sees %+v", found.Entries)
			}
		}
	}
}
