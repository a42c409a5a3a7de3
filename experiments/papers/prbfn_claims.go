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

// pairsOf finds the samples and seeds on which both of two methods finished.
func pairsOf(outcomes []Outcome, first, second string) (pairs []pair) {
	for _, a := range outcomes {
		if a.Row != first || a.Summary == nil {
			continue
		}
		for _, b := range outcomes {
			if b.Row == second && b.Column == a.Column && b.Repeat == a.Repeat && b.Summary != nil {
				pairs = append(pairs, pair{first: a, second: b})
			}
		}
	}
	return pairs
}

// unpruned is the row of the method without its pruning.
const unpruned = "prbfn2 pruning=none"

// errorClaim is a claim that one method has a lower error than another.
type errorClaim struct {
	statement     string
	better, worse string
	// inTraining marks a claim about the training error.
	inTraining bool
}

var errorClaims = []errorClaim{
	{statement: "The hybrid beats Gaussians alone.", better: "prbfn2", worse: "prbfn-rbf"},
	{statement: "The hybrid beats sigmoids alone.", better: "prbfn2", worse: "prbfn-mlp"},
	{statement: "Evidence beats likelihood at choosing a unit’s type.", better: "prbfn2", worse: "prbfn2 typing=likelihood"},
	{
		statement: "Choosing the size by BIC beats the likelihood-ratio test alone.",
		better:    "prbfn2", worse: "prbfn2 sizing=pruning",
	},
	{
		statement: "Starting from regions shortens training.",
		better:    unpruned, worse: unpruned + " placing=random", inTraining: true,
	},
	{statement: "A one-pass hybrid beats the two-stage fit.", better: "prbfn2", worse: "two-stage"},
}

// claims tests those of Cohen and Intrator's claims for which the table has both methods.
func (s slide) claims(outcomes []Outcome) []Finding {
	claims := s.pruningClaims(pairsOf(outcomes, "prbfn2", unpruned))
	for _, c := range errorClaims {
		figure, measure := "error", s.testError
		if c.inTraining {
			figure, measure = "training error, after the same steps,", trainError
		}
		ratios := s.errorRatios(pairsOf(outcomes, c.better, c.worse), measure)
		if ratios.testable() {
			subject := fmt.Sprintf("The %s of %s", figure, c.better)
			claims = append(claims, ratios.testBelowOne(c.statement, subject, c.worse))
		}
	}
	return claims
}

// testError is the slide's measure, turned so that lower is better.
func (s slide) testError(o Outcome) float64 {
	if s.percent {
		return 100 - s.measure(o)
	}
	return s.measure(o)
}

// pruningClaims takes pairs of a pruned fit and an unpruned one.
func (s slide) pruningClaims(pairs []pair) []Finding {
	if len(pairs) == 0 {
		return nil
	}
	var removed []float64
	for _, p := range pairs {
		removed = append(removed, 1-float64(p.first.Summary.Parameters)/float64(p.second.Summary.Parameters))
	}
	typical := median(removed)
	most := slices.Max(removed)
	claims := []Finding{
		finding("Pruning removes 90% of the parameters.", typical >= 0.9,
			"It removes %s of the median network, and %s at most.", display.Percent(typical), display.Percent(most)),
	}
	ratios := s.spreadRatios(pairs, s.testError)
	if ratios.testable() {
		const subject = "The deviation, over samples, of the error of prbfn2"
		claims = append(claims, ratios.testBelowOne("Pruning lowers the variance.", subject, unpruned))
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
			// The slack keeps the logarithm finite for an error of 0.
			ratio := (measure(p.first) + s.slack) / (measure(p.second) + s.slack)
			logs = append(logs, math.Log(ratio))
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
	first := map[string][]float64{}
	second := map[string][]float64{}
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

func (r logRatios) testable() bool { return len(r.logs) >= leastSamples }

// testBelowOne answers a claim that the ratios are below 1, by a paired t-test of their logarithms.
// subject names the first method's figure, and rival the second method.
func (r logRatios) testBelowOne(statement, subject, rival string) Finding {
	mean := stat.Mean(r.logs, nil)
	p := validate.PairedTTest(r.logs, r.correlation)
	f := finding(statement, mean < 0, "%s is %s times that of %s, over %d %s (p = %s).",
		subject, display.Number(math.Exp(mean), 3), rival, len(r.logs), r.over, display.Number(p, 2))
	if p >= validate.Significance {
		f.Answer = "unclear"
	}
	return f
}
