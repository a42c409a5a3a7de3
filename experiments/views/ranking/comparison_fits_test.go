package ranking_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/ranking"
	"basislab/models/table"
)

// These tests rank real fits.

// wave is a noisy line with a sine of some height on it, and a category that has no bearing on it.
func wave(rows int, bend float64) []string {
	rng := rand.New(rand.NewPCG(5, 5))
	lines := []string{"x,y,side"}
	for r := range rows {
		x := 2 * rng.Float64()
		y := x + bend*math.Sin(5*x) + 0.2*rng.NormFloat64()
		lines = append(lines, fmt.Sprintf("%.4f,%.4f,%c", x, y, "aaab"[r%4]))
	}
	return lines
}

// withSplitColumn holds out every third row.
func withSplitColumn(lines []string) []string {
	parts := []string{",test", ",train", ",train"}
	lines[0] += ",part"
	for i := 1; i < len(lines); i++ {
		lines[i] += parts[i%3]
	}
	return lines
}

var (
	twoRecipes = []string{"linear", "additive"}
	aFifth     = experiments.Spec{Target: "y", Holdout: new(0.2)}
	threeFolds = experiments.Comparison{Spec: experiments.Spec{Target: "y", Folds: 3}, Models: twoRecipes}
	onAColumn  = experiments.Comparison{Spec: experiments.Spec{Target: "y", SplitColumn: "part"}, Models: twoRecipes, Seeds: 3}
)

// fitAll makes a comparison's fits. opened counts how often their models are opened.
func fitAll(t *testing.T, lines []string, plan experiments.Comparison, opened *int) []ranking.Member {
	t.Helper()
	rows, err := table.Read(strings.NewReader(strings.Join(lines, "\n")), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	specs, err := plan.Specs(rows)
	if err != nil {
		t.Fatal(err)
	}
	cache := new(ranking.Cache)
	members := make([]ranking.Member, len(specs))
	for i, spec := range specs {
		r, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Detail: true})
		if err != nil {
			t.Fatal(err)
		}
		id := fmt.Sprint("run", i)
		members[i] = ranking.Member{RunID: id, Group: spec.Label(), Spec: spec, Summary: &r.Summary, Cache: cache}
		members[i].Open = func() (*experiments.Result, error) {
			*opened++
			return r, nil
		}
	}
	return members
}

func compare(t *testing.T, members []ranking.Member, along string) *ranking.Comparison {
	t.Helper()
	found, err := ranking.NewComparison(members, along, true)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestALeadIsBeyondNoiseOnlyWhereThereIsOne(t *testing.T) {
	for bend, want := range map[float64]string{0: "within noise", 1: "beyond noise"} {
		for over, plan := range map[string]experiments.Comparison{
			"60 held-out rows":  {Spec: aFifth, Models: twoRecipes},
			"6 splits":          {Spec: aFifth, Models: twoRecipes, Seeds: 6},
			"300 held-out rows": {Spec: experiments.Spec{Target: "y"}, Models: twoRecipes, Seeds: 2},
		} {
			members := []ranking.Member{{Group: "broken", Failure: "it quotes a cell"}}
			members = append(members, fitAll(t, wave(300, bend), plan, new(int))...)
			found, err := ranking.NewComparison(members, "", false)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(found.Verdict, want) || !strings.Contains(found.Verdict, over) {
				t.Errorf("bend %v, over %s: %s", bend, over, found.Verdict)
			}
			best, last := found.Entries[0], found.Entries[2]
			if last.Name != "broken" || strings.Contains(last.Failure, "cell") || best.RunID != "" {
				t.Errorf("a reader without the data sees %+v", found.Entries)
			}
		}
	}
}

func TestACancelledComparisonSaysSoAndRanksOnTheSharedFolds(t *testing.T) {
	members := fitAll(t, wave(90, 1), threeFolds, new(int))
	members[5].Summary = nil
	members[5].Cancelled = true
	found := compare(t, members, "")
	for _, want := range []string{"cancelled with 5 of 6 fits", "only the 2 of 3 splits", "t-test over 2 splits"} {
		if !strings.Contains(found.Verdict, want) {
			t.Errorf("%q does not say %q", found.Verdict, want)
		}
	}
	linear := found.Entries[1]
	want := (members[0].Summary.Metrics.Test.Error() + members[2].Summary.Metrics.Test.Error()) / 2
	if linear.Name != "linear" || linear.Error != want || linear.Finished != 3 {
		t.Errorf("got %+v, want the mean of two folds, %v", linear, want)
	}
	last := found.Repeats[2]
	if last.Shared || last.Name != "seed 0, fold 3 of 3" || last.Fits[0].RunID != "run4" || last.Fits[1].Status != "cancelled" {
		t.Errorf("the last fold is %+v", last)
	}
}

func TestRecipesWithEqualErrorsTie(t *testing.T) {
	members := fitAll(t, wave(90, 1), threeFolds, new(int))
	for i := 0; i < len(members); i += 2 {
		members[i].Summary = members[i+1].Summary
	}
	got := compare(t, members, "").Verdict
	if !strings.HasPrefix(got, "linear and additive tie") {
		t.Error(got)
	}
}

func TestSeedsOnASplitColumnAreNotTakenForSplits(t *testing.T) {
	found := compare(t, fitAll(t, withSplitColumn(wave(90, 1)), onAColumn, new(int)), "")
	if !strings.Contains(found.Verdict, "30 held-out rows") || !strings.Contains(found.Split, "part") || len(found.Repeats) != 3 {
		t.Errorf("%s %s", found.Split, found.Verdict)
	}
}

func TestModelsAreOpenedAgainOnlyForAnotherView(t *testing.T) {
	opened := 0
	members := fitAll(t, withSplitColumn(wave(90, 1)), onAColumn, &opened)
	compare(t, members, "x")
	opened = 0
	compare(t, members, "x")
	if opened > 0 {
		t.Errorf("the same view opened %d models", opened)
	}
	overlay := compare(t, members, "side").Overlay
	if overlay.Input != "side" || len(overlay.Curves[0]) != 2 {
		t.Errorf("along a category of two levels, the overlay is %+v", overlay)
	}
}

// pOf returns the p-value that ends a verdict.
func pOf(t *testing.T, verdict string) float64 {
	t.Helper()
	p, err := strconv.ParseFloat(strings.TrimSuffix(verdict[strings.LastIndex(verdict, " ")+1:], ")."), 64)
	if err != nil {
		t.Fatal(verdict)
	}
	return p
}

func TestTheVerdictAllowsForTheNumberOfRecipes(t *testing.T) {
	plan := experiments.Comparison{Spec: experiments.Spec{Target: "y"}, Models: twoRecipes}
	members := fitAll(t, wave(60, 0.5), plan, new(int))
	ofTwo := compare(t, members, "").Verdict
	for _, name := range []string{"linear again", "linear once more"} {
		again := members[0]
		again.Group = name
		members = append(members, again)
	}
	ofFour := compare(t, members, "").Verdict
	const pairs, rounding = 6, 0.1
	if math.Abs(pOf(t, ofFour)/pOf(t, ofTwo)/pairs-1) > rounding || !strings.Contains(ofFour, "picked from 4 recipes") {
		t.Errorf("%s\n%s", ofTwo, ofFour)
	}
}

func TestSeedsThatTestTheSameRowsAreNoNewEvidence(t *testing.T) {
	for over, spec := range map[string]experiments.Spec{
		"over 20 periods of time": {Target: "y", Time: "x", SplitBy: validate.ByTime},
		"over 3 splits":           {Target: "y", Time: "x", SplitBy: validate.ByTime, Folds: 3},
	} {
		plan := experiments.Comparison{Spec: spec, Models: twoRecipes, Seeds: 3}
		members := fitAll(t, wave(120, 1), plan, new(int))
		ofThree := compare(t, members, "")
		ofOne := compare(t, members[:len(members)/3], "")
		if ofThree.Verdict != ofOne.Verdict || !strings.Contains(ofOne.Verdict, over) {
			t.Errorf("%s\n%s", ofOne.Verdict, ofThree.Verdict)
		}
		if !strings.Contains(ofThree.Verdict, "on later values of x") || !strings.Contains(ofThree.Split, "random choices") {
			t.Errorf("%s %s", ofThree.Split, ofThree.Verdict)
		}
	}
}

func TestRunsThatWereStoredWithoutAValidationAreCompared(t *testing.T) {
	members := fitAll(t, wave(300, 1), experiments.Comparison{Spec: aFifth, Models: twoRecipes}, new(int))
	want := compare(t, members, "").Verdict
	for i, m := range members {
		r, _ := m.Open()
		r.Detail.HeldOut = nil
		r.Summary.Validation = nil
		r.Summary.Metrics.Baseline = nil
		members[i].Cache = nil
	}
	got := compare(t, members, "")
	if got.Verdict != want || got.Baseline != nil {
		t.Errorf("got %q, want %q", got.Verdict, want)
	}
}
