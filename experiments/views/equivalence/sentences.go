package equivalence

import (
	"fmt"
	"slices"
	"strconv"

	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/match"
	"basislab/models/unit"
)

// NothingToAudit is the verdict on a network that has no unit to audit.
const NothingToAudit = "This network has no sigmoid to audit, nor any unit like the ReLU."

// DescribeUnits writes "100 ReLU units".
func DescribeUnits(l audit.Layer) string {
	activation := unit.ActivationNamed(l.Activation)
	switch {
	case activation == nil: // They are of several.
		return message.Count(len(l.Units), "unit")
	case l.IsGated:
		return message.Count(len(l.Units), activation.Gated.Label())
	}
	return message.Count(len(l.Units), activation.Ridge.Label())
}

// WriteScore writes a score by some measure. An error is in the units of the target.
func WriteScore[F ~float64](measure audit.Measure, target models.Variable, score F) string {
	if measure.IsShare() {
		return display.Percent(score)
	}
	return display.Amount(target, score)
}

// DescribeCost is an audit's headline: what it costs in the task to replace every unit of a layer.
func DescribeCost(l audit.Layer, target models.Variable, namesLayer bool) string {
	if l.Cost == nil {
		return DescribeVerdicts(l)
	}
	units := "its " + DescribeUnits(l)
	if namesLayer {
		units = fmt.Sprintf("the %s of layer %d", DescribeUnits(l), l.Number)
	}
	if len(l.Units) > 1 {
		units = "each of " + units
	}
	score := func(value float64) string { return WriteScore(l.Cost.Measure, target, value) }
	steps := l.Cost.Steps
	constant, line, one, most := steps[0], steps[1], steps[2], steps[len(steps)-1]
	rivals := fmt.Sprintf("With %d Gaussians each it is %s, with a line %s, and with a constant %s.",
		most.Gaussians, score(most.Score), score(line.Score), score(constant.Score))
	if l.Cost.Measure == audit.ShareKept { // A constant keeps nothing, by definition.
		rivals = fmt.Sprintf("With %d Gaussians each it keeps %s, and with a line %s.",
			most.Gaussians, score(most.Score), score(line.Score))
	}
	outcome := DescribeOutcome(l.Cost.Measure, target, l.Cost.Original, one.Score)
	return fmt.Sprintf("With one Gaussian in place of %s, %s. %s", units, outcome, rivals)
}

// DescribeOutcome says, as a clause, how a changed network scores beside its original.
func DescribeOutcome(measure audit.Measure, target models.Variable, original, changed float64) string {
	before := WriteScore(measure, target, original)
	after := WriteScore(measure, target, changed)
	switch measure {
	case audit.Accuracy:
		return fmt.Sprintf("the network’s accuracy goes from %s to %s", before, after)
	case audit.RMSE:
		return fmt.Sprintf("the network’s typical error goes from %s to %s", before, after)
	case audit.Agreement:
		return fmt.Sprintf("the share of rows that keep their class is %s", after)
	case audit.RMSChange:
		return fmt.Sprintf("the typical change in a prediction is %s", after)
	}
	return fmt.Sprintf("the block keeps %s of its output’s variance", after)
}

// MeasureLabel names a measure on an axis.
func MeasureLabel(measure audit.Measure, target models.Variable) string {
	switch measure {
	case audit.Accuracy:
		return "accuracy"
	case audit.RMSE:
		return "typical error in " + target.Label()
	case audit.Agreement:
		return "rows that keep their class"
	case audit.RMSChange:
		return "typical change in " + target.Label()
	}
	return "share of the output kept"
}

// VerdictLabels name the verdicts in a list or a legend.
var VerdictLabels = map[audit.Verdict]string{
	audit.Dead:       "dead",
	audit.Linear:     "linear",
	audit.Gaussian:   "one Gaussian",
	audit.Multiscale: "several Gaussians",
	audit.Other:      "beyond four Gaussians",
}

// DescribeVerdicts counts a layer's units by their verdict.
func DescribeVerdicts(l audit.Layer) string {
	counts := listVerdicts(l.Trained, strconv.Itoa)
	return fmt.Sprintf("Of %s, to within %s, %s.", DescribeUnits(l), display.Percent(match.Close), counts)
}

// DescribeControl gives the untrained layer's verdicts as shares, since it may have fewer units.
func DescribeControl(untrained audit.Summary) string {
	share := func(count int) string { return fmt.Sprintf("%.0f%%", 100*float64(count)/float64(untrained.Units)) }
	return "With untrained weights, " + listVerdicts(untrained, share) + "."
}

// listVerdicts writes "3 are dead and 1 is linear".
func listVerdicts(s audit.Summary, amount func(count int) string) string {
	var parts []string
	for _, verdict := range audit.Verdicts {
		count := s.Verdicts[verdict]
		verb := " are "
		if amount(count) == "1" {
			verb = " is "
		}
		if count > 0 {
			parts = append(parts, amount(count)+verb+VerdictLabels[verdict])
		}
	}
	return message.ListInWords(parts)
}

// DescribeTally counts some sigmoids in the memo's terms.
func DescribeTally(t audit.Tally) string {
	return fmt.Sprintf("One Gaussian matches %d of %s within %s where the rows lie, and a line does not; "+
		"%d meet the memo’s condition C ≥ 1 on the whole sphere.",
		t.Matched, message.Count(t.Sigmoids, "sigmoid"), display.Percent(match.Close), t.AboveOne)
}

// describeVerdict heads a unit's card. sigmoid is nil unless it is one.
func describeVerdict(u audit.Unit, sigmoid *Sigmoid) string {
	switch {
	case u.Verdict == audit.Dead:
		return "Dead: it barely varies"
	case u.Verdict == audit.Linear:
		return "A line where the rows lie"
	case u.Verdict == audit.Gaussian && sigmoid != nil && sigmoid.LogC >= 0:
		return "A Gaussian, on the whole sphere"
	case u.Verdict == audit.Gaussian:
		return "A Gaussian where the rows lie"
	case u.Verdict == audit.Multiscale:
		return fmt.Sprintf("Not one Gaussian, but %d will do", 1+slices.IndexFunc(u.Errors, IsMatch))
	}
	return fmt.Sprintf("Even %d Gaussians miss it", len(u.Errors))
}
