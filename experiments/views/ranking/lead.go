package ranking

import (
	"fmt"

	"basislab/experiments/validate"
	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/internal/message"
)

// Baseline is the prediction that uses no input, on the same splits as the entries.
type Baseline struct {
	Name  string `json:"name"`
	Error Float  `json:"error"`

	group *group
}

// baselineOf takes the baseline from a ranked group's fits, if each of them has one.
func baselineOf(ranked *group) *Baseline {
	g := &group{}
	for _, m := range ranked.ranked {
		if m.Summary.Metrics.Baseline == nil || m.Summary.Metrics.Test == nil {
			return nil
		}
		g.ranked = append(g.ranked, m.asBaseline())
	}
	return &Baseline{Name: display.Baseline(g.ranked[0].Summary.Task), Error: Float(g.mean(member.score)), group: g}
}

// describeFindings says whether the best of some ranked entries beats the baseline, and whether it beats the next.
func describeFindings(ranked []Entry, leaders []string, baseline *Baseline) (string, error) {
	if len(ranked) < 2 {
		return "", nil
	}
	failure, err := describeFailure(ranked, baseline)
	if err != nil {
		return "", err
	}
	lead, err := describeLead(ranked, leaders)
	return display.Sentences(failure, lead), err
}

// describeFailure is empty if the best entry beats the baseline beyond noise. Most of its fits may have found a signal, by a
// test that is both sharper and stricter than a contrast. Otherwise it is contrasted with the baseline, over all its splits.
// Any entry might have been the best by luck, so that p-value is multiplied by their number.
func describeFailure(ranked []Entry, baseline *Baseline) (string, error) {
	if baseline == nil {
		return "", nil
	}
	best := ranked[0]
	baselineError := display.Number(baseline.Error, errorDigits)
	if best.Error >= baseline.Error || validate.Tied(best.Error, baseline.Error) {
		return fmt.Sprintf("No recipe beats %s, whose error is %s.", baseline.Name, baselineError), nil
	}
	if best.group.mostlyFindsSignal() {
		return "", nil
	}
	contrast, err := newContrast(best.group, baseline.group)
	p := bonferroni(contrast.P, len(ranked))
	if err != nil || p < validate.Significance {
		return "", err
	}
	return fmt.Sprintf("No recipe beats %s, whose error is %s, by more than chance could (p = %s).",
		baseline.Name, baselineError, display.Number(p, pDigits)), nil
}

func (g *group) mostlyFindsSignal() bool {
	found := 0
	for _, m := range g.ranked {
		if m.Summary.Finding == validate.Linear || m.Summary.Finding == validate.Nonlinear {
			found++
		}
	}
	return 2*found > len(g.ranked)
}

// describeLead tests the best entry against the second, unless they tie. The errors themselves chose those two, and might
// have chosen any pair, so the p-value is multiplied by the number of pairs.
func describeLead(ranked []Entry, leaders []string) (string, error) {
	best, second := ranked[0], ranked[1]
	rows := views.DescribeHeldOut(best.group.ranked[0].validation())
	if len(leaders) > 1 {
		lowest := display.Number(best.Error, errorDigits)
		return fmt.Sprintf("%s tie for the lowest error on %s, %s.", message.ListInWords(leaders), rows, lowest), nil
	}
	contrast, err := newContrast(best.group, second.group)
	if err != nil {
		return "", err
	}
	pairs := len(ranked) * (len(ranked) - 1) / 2
	p := bonferroni(contrast.P, pairs)
	judgement := "within noise"
	if p < validate.Significance {
		judgement = "beyond noise"
	}
	test := contrast.Test
	if pairs > 1 {
		judgement += fmt.Sprintf(", allowing for its being picked from %d recipes", len(ranked))
		test += fmt.Sprintf(", with Bonferroni’s correction for %d pairs", pairs)
	}
	bestError, secondError := writeApart(best.Error, second.Error)
	return fmt.Sprintf("%s has the lowest error on %s, %s against %s for %s. Its lead is %s (%s, p = %s).",
		best.Name, rows, bestError, secondError, second.Name, judgement, test, display.Number(p, pDigits)), nil
}

// bonferroni adjusts the p-value of one of so many tests.
func bonferroni(p Float, tests int) Float {
	return min(p*Float(tests), 1)
}
