package papers

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/experiments/views"
)

// pair is two methods' fits to the same rows.
type pair struct{ first, second Outcome }

func pairsOf(outcomes []Outcome, first, second string) (pairs []pair) {
	for _, a := range outcomes {
		if a.Row != first || a.Summary == nil {
			continue
		}
		for _, b := range outcomes {
			if b.Row == second && b.Column == a.Column && b.Repeat == a.Repeat && b.Summary != nil {
				pairs = append(pairs, pair{a, b})
			}
		}
	}
	return pairs
}

// claims tests those of Cohen and Intrator's claims for which the table has both methods.
func (s slide) claims(outcomes []Outcome) (claims []Finding) {
	const unpruned = "prbfn2 pruning=none"
	testError := func(o Outcome) float64 {
		if s.percent {
			return 100 - s.measure(o)
		}
		return s.measure(o)
	}
	trainingError := func(o Outcome) float64 { return float64(o.Summary.Metrics.Train.Error()) }
	if pairs := pairsOf(outcomes, "prbfn2", unpruned); pairs != nil {
		var removed []float64
		for _, p := range pairs {
			removed = append(removed, 1-float64(p.first.Summary.Parameters)/float64(p.second.Summary.Parameters))
		}
		claims = append(claims, finding("Pruning removes 90% of the parameters.", quantile(removed, 0.5) >= 0.9,
			"It removes %s of the median network, and %s at most.", views.Percent(quantile(removed, 0.5)), views.Percent(slices.Max(removed))))
		claims = appendLower(claims, "Pruning lowers the variance.", "The deviation, over samples, of the error of prbfn2 is", unpruned, s.spreadRatios(pairs, testError), "columns")
	}
	for _, c := range []struct {
		statement, first, second, what string
		measure                        func(Outcome) float64
	}{
		{"The hybrid beats Gaussians alone.", "prbfn2", "prbfn-rbf", "error", testError},
		{"The hybrid beats sigmoids alone.", "prbfn2", "prbfn-mlp", "error", testError},
		{"Evidence beats likelihood at choosing a unit’s type.", "prbfn2", "prbfn2 typing=likelihood", "error", testError},
		{"Choosing the size by BIC beats the likelihood-ratio test alone.", "prbfn2", "prbfn2 sizing=pruning", "error", testError},
		{"Starting from regions shortens training.", unpruned, unpruned + " placing=random", "training error, after the same steps,", trainingError},
		{"A one-pass hybrid beats the two-stage fit.", "prbfn2", "two-stage", "error", testError},
	} {
		var logs []float64
		for _, p := range pairsOf(outcomes, c.first, c.second) {
			logs = append(logs, math.Log((c.measure(p.first)+s.slack)/(c.measure(p.second)+s.slack))) // the slack keeps an error of 0 finite
		}
		claims = appendLower(claims, c.statement, fmt.Sprintf("The %s of %s is", c.what, c.first), c.second, logs, "pairs of fits")
	}
	return claims
}

// spreadRatios returns, for each column, the logarithm of the first method's standard deviation over the second's.
func (s slide) spreadRatios(pairs []pair, measure func(Outcome) float64) (logs []float64) {
	first, second := map[string][]float64{}, map[string][]float64{}
	for _, p := range pairs {
		column := p.first.Column
		if column == s.guessed { // its seeds share one sample
			continue
		}
		first[column], second[column] = append(first[column], measure(p.first)), append(second[column], measure(p.second))
	}
	for _, column := range slices.Sorted(maps.Keys(first)) {
		if ratio := stat.StdDev(first[column], nil) / stat.StdDev(second[column], nil); ratio > 0 && !math.IsInf(ratio, 0) {
			logs = append(logs, math.Log(ratio))
		}
	}
	return logs
}

// appendLower answers a claim that some ratios are below 1, by a t-test of their logarithms at the 5% level.
func appendLower(claims []Finding, statement, lead, rival string, logs []float64, over string) []Finding {
	if len(logs) < 2 {
		return claims
	}
	mean, variance := stat.MeanVariance(logs, nil)
	n := float64(len(logs))
	p := 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Abs(mean)/math.Sqrt(variance/n+1e-300))
	f := finding(statement, mean < 0, "%s %s times that of %s, over %d %s (p = %s).", lead, views.Number(math.Exp(mean), 3), rival, len(logs), over, views.Number(p, 1))
	if p >= 0.05 {
		f.Answer = "unclear"
	}
	return append(claims, f)
}
