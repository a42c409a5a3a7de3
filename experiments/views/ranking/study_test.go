package ranking

import (
	"math"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/models"
)

// Stand-ins for the error of a fit that has none.
const (
	pendingFit = -1 - iota
	cancelledFit
	failedFit
)

// membersOf makes a group's fits, a seed each, with a fifth of 100 rows held out.
func membersOf(group string, errors ...float64) []Member {
	members := make([]Member, len(errors))
	for i, wrong := range errors {
		m := Member{Group: group, Spec: experiments.Spec{Seed: uint64(i + 1), Holdout: new(0.2)}}
		switch wrong {
		case pendingFit:
		case cancelledFit:
			m.Cancelled = true
		case failedFit:
			m.Failure = "it broke"
		default:
			test := &experiments.Scores{Rows: 20, Accuracy: new(Float(1 - wrong))}
			m.Summary = &experiments.Summary{Task: models.Classification}
			m.Summary.Metrics = experiments.Metrics{Train: &experiments.Scores{Rows: 80}, Test: test}
		}
		members[i] = m
	}
	return members
}

func mustStudy(t *testing.T, groups ...[]Member) Study {
	t.Helper()
	s, err := NewStudy(slices.Concat(groups...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q does not say %q", text, phrase)
		}
	}
}

func TestATiedRaceHasNoWinner(t *testing.T) {
	s := mustStudy(t, membersOf("random", .1, .05, .15), membersOf("kmeans", .1, .15, .05), membersOf("lvq", .2, .1, .3))
	wantPhrases(t, s.Verdict, "The random and kmeans starts tie for the lowest median error, 0.1.", "within noise")
	got := s.Groups[1].AgainstRandom
	if got.Wins != 1 || got.Ties != 1 || got.Losses != 1 || got.AdjustedP != 1 {
		t.Errorf("kmeans against random is %+v", got)
	}
}

// The p-values are R's: 2 * pt(-abs(mean(d)) / sqrt((1/6 + 20/80) * var(d)), 5), then p.adjust(p, "holm").
func TestEachStartIsTestedAgainstTheRandomOne(t *testing.T) {
	s := mustStudy(t,
		membersOf("random", .30, .25, .35, .30, .40, .25),
		membersOf("kmeans", .20, .20, .25, .25, .25, .15),
		membersOf("lvq", .05, .05, .10, .05, .10, .05),
		membersOf("examples", .55, .55, .60, .60, .65, .50))
	want := map[string][2]float64{
		"kmeans":   {0.012983263, 0.012983263},
		"lvq":      {0.000175366, 0.00035073201},
		"examples": {1.7365898e-05, 5.2097695e-05},
	}
	near := func(got Float, want float64) bool { return math.Abs(float64(got)/want-1) <= 1e-6 }
	for _, g := range s.Groups {
		got := g.AgainstRandom
		if g.Name == "random" {
			if got != nil {
				t.Error("the random start is tested against itself")
			}
		} else if !near(got.P, want[g.Name][0]) || !near(got.AdjustedP, want[g.Name][1]) {
			t.Errorf("%s has %+v, want %v", g.Name, got, want[g.Name])
		}
	}
	wantPhrases(t, s.Verdict, "The lvq start has the lowest", "lvq is better", "examples is worse")
}

func TestAnUnfinishedRaceSaysSoAndRanksOnTheSharedSeeds(t *testing.T) {
	for missing, want := range map[float64]string{
		cancelledFit: "It was cancelled with 5 of 9 fits finished.",
		pendingFit:   "It is still running, with 5 of 9 fits finished.",
		failedFit:    "4 fits failed.",
	} {
		// The last seed is easy, and would put random first.
		s := mustStudy(t,
			membersOf("random", .2, .4, 0),
			membersOf("lvq", .1, .35, missing),
			membersOf("kmeans", missing, missing, missing))
		wantPhrases(t, s.Verdict, want, "only the 2 of 3 splits", "1 start cannot be ranked")
		wantPhrases(t, s.Verdict, "The lvq start has the lowest median error, 0.225")
		if len(s.Trials) != 5 || s.Trials[2].Ranked || !s.Trials[1].Ranked {
			t.Errorf("the trials are %+v", s.Trials)
		}
	}
}

func TestACancelledStudyOfOneRecipeSaysSo(t *testing.T) {
	s := mustStudy(t, membersOf("mlp", cancelledFit, cancelledFit))
	wantPhrases(t, s.Verdict, "It was cancelled with 0 of 2 fits finished.")
}

func TestGroupsWithNoSplitInCommonAreNotRankedTogether(t *testing.T) {
	s := mustStudy(t, membersOf("random", .2, .3, failedFit), membersOf("lvq", failedFit, math.NaN(), .1))
	wantPhrases(t, s.Verdict, "Only random has a score to rank.")
	if len(s.Groups) != 1 {
		t.Errorf("the groups are %+v", s.Groups)
	}
}
