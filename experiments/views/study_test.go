package views

import (
	"strings"
	"testing"

	"basislab/experiments"
)

func TestARaceReportsWhicheverStartWins(t *testing.T) {
	for wins, want := range map[int]string{
		10: "The lvq start has the lowest median error, 1 against 2 for random. It wins on 10 seeds and loses on 0, which is beyond noise (sign test, p = 0.002).",
		7:  "within noise (sign test, p = 0.34)",
		1:  "The random start",
	} {
		var trials []Trial
		for seed := range 10 {
			for group, smse := range map[string]Float{"random": 2, "lvq": map[bool]Float{true: 1, false: 3}[seed < wins]} {
				trials = append(trials, Trial{Group: group, Seed: uint64(seed), Summary: experiments.Summary{Metrics: experiments.Metrics{Test: &experiments.Scores{SMSE: &smse}}}})
			}
		}
		if got := NewStudy(trials).Verdict; !strings.Contains(got, want) {
			t.Errorf("with %d wins: %s", wins, got)
		}
	}
}
