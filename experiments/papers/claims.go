package papers

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/experiments/validate"
	"basislab/experiments/views/display"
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
			"It removes %s of the median network, and %s at most.", display.Percent(quantile(removed, 0.5)), display.Percent(slices.Max(removed))))
		claims = appendLower(claims, "Pruning lowers the variance.",
			"The deviation, over samples, of the error of prbfn2 is", unpruned, s.spreadRatios(pairs, testError))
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
		ratios := s.errorRatios(pairsOf(outcomes, c.first, c.second), c.measure)
		claims = appendLower(claims, c.statement, fmt.Sprintf("The %s of %s is", c.what, c.first), c.second, ratios)
	}
	return claims
}

// logRatios is the evidence on a claim: logarithms of the first method's figures over the second's.
type logRatios struct {
	logs []float64
	// correlation is the mean over all pairs of logs, and over names what each is of.
	correlation float64
	over        string
}

// errorRatios has one ratio for each split. Seeds that repeat a fit on the same rows are averaged, since they add no data.
// The folds of one table share training rows, and are correlated by their share of test rows, as Nadeau and Bengio have it.
// Separate samples, and columns, count as independent.
func (s slide) errorRatios(pairs []pair, measure func(Outcome) float64) logRatios {
	byColumn := map[string][]pair{}
	for _, p := range pairs {
		byColumn[p.first.Column] = append(byColumn[p.first.Column], p)
	}
	ratios := logRatios{over: "splits"}
	correlations := 0.0 // summed over the ordered pairs of splits
	for _, column := range slices.Sorted(maps.Keys(byColumn)) {
		var logs, testShares []float64
		for _, p := range byColumn[column] {
			logs = append(logs, math.Log((measure(p.first)+s.slack)/(measure(p.second)+s.slack))) // the slack keeps an error of 0 finite
			testShares = append(testShares, p.first.Summary.Metrics.TestShare())
		}
		if slices.Contains(s.oneSplit, column) {
			logs = []float64{stat.Mean(logs, nil)}
		}
		if column == s.folded {
			correlations += float64(len(logs)*(len(logs)-1)) * stat.Mean(testShares, nil)
		}
		ratios.logs = append(ratios.logs, logs...)
	}
	n := len(ratios.logs)
	ratios.correlation = correlations / float64(max(n*(n-1), 1))
	return ratios
}

// spreadRatios has, for each column with several samples, the ratio of the methods' standard deviations over them.
func (s slide) spreadRatios(pairs []pair, measure func(Outcome) float64) logRatios {
	first, second := map[string][]float64{}, map[string][]float64{}
	for _, p := range pairs {
		column := p.first.Column
		if !slices.Contains(s.oneSplit, column) {
			first[column] = append(first[column], measure(p.first))
			second[column] = append(second[column], measure(p.second))
		}
	}
	ratios := logRatios{over: "columns"}
	for _, column := range slices.Sorted(maps.Keys(first)) {
		ratio := stat.StdDev(first[column], nil) / stat.StdDev(second[column], nil)
		if ratio > 0 && !math.IsInf(ratio, 0) {
			ratios.logs = append(ratios.logs, math.Log(ratio))
		}
	}
	return ratios
}

// appendLower answers a claim that some ratios are below 1, by a paired t-test of their logarithms.
func appendLower(claims []Finding, statement, lead, rival string, ratios logRatios) []Finding {
	if len(ratios.logs) < 2 {
		return claims
	}
	mean := stat.Mean(ratios.logs, nil)
	p := validate.PairedTTest(ratios.logs, ratios.correlation)
	f := finding(statement, mean < 0, "%s %s times that of %s, over %d %s (p = %s).",
		lead, display.Number(math.Exp(mean), 3), rival, len(ratios.logs), ratios.over, display.Number(p, 2))
	if p >= validate.Significance {
		f.Answer = "unclear"
	}
	return append(claims, f)
}
