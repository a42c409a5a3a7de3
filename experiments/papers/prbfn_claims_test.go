package papers

import (
	"math"
	"testing"

	"basislab/experiments"
)

func TestAClaimCountsSplitsAndAllowsForTheirOverlap(t *testing.T) {
	metrics := experiments.Metrics{Train: &experiments.Scores{Rows: 90}, Test: &experiments.Scores{Rows: 10}}
	summary := &experiments.Summary{Metrics: metrics}
	var pairs []pair
	for column, repeats := range map[string]int{"seeds": 5, "folds": 4, "samples": 3} {
		for range repeats {
			o := Outcome{Trial: Trial{Column: column}, Summary: summary}
			pairs = append(pairs, pair{first: o, second: o})
		}
	}
	s := slide{oneSplit: []string{"seeds"}, folded: "folds"}
	got := s.errorRatios(pairs, func(Outcome) float64 { return 1 })
	// Of the 28 pairs among 1 + 4 + 3 splits, the 6 pairs of folds are correlated, by their tenth of test rows.
	if len(got.logs) != 8 || math.Abs(got.correlation-6*0.1/28) > 1e-15 {
		t.Errorf("got %+v", got)
	}
}
