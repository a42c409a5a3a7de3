package views

import (
	"fmt"
	"math"
	"strings"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/equivalence"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/audit"
)

// DescribeConversion says what a conversion cost: first in the task, and then in the network's own outputs.
func DescribeConversion(target models.Variable, c *experiments.ConversionReport) string {
	var missed string
	if len(c.Missed) > 0 {
		missed = "The Gaussians miss the tolerance for " + message.Count(len(c.Missed), "unit") + " of the original."
	}
	sizes := fmt.Sprintf("It has %d parameters, where the original has %d.", c.ParametersAfter, c.ParametersBefore)
	return display.Sentences(describeTaskCost(target, c), describeChanges(target, c), missed, sizes)
}

func describeTaskCost(target models.Variable, c *experiments.ConversionReport) string {
	if c.Cost == nil || c.Bound == 0 && c.FineTuned == nil {
		return ""
	}
	outcome := equivalence.DescribeOutcome(c.Cost.Measure, target, float64(c.Cost.Before), float64(c.Cost.After))
	if c.Cost.Measure == audit.ShareKept {
		return fmt.Sprintf("With %s in place of its units, %s, on %s that did not fit them.",
			message.Count(c.Gaussians, "Gaussian"), outcome, message.Count(c.Cost.Rows, "row"))
	}
	return fmt.Sprintf("On the table’s %s, %s.", message.Count(c.Cost.Rows, "row"), outcome)
}

// describeChanges gives the bound, if there is one, and the differences that were measured.
func describeChanges(target models.Variable, c *experiments.ConversionReport) string {
	// Gaussians that match the rows can soar on the far side of the sphere. The bound is then true, and says nothing.
	const uselessFactor = 1e6
	isUseless := c.Measured != nil && c.Measured.Largest > 0 && c.Bound > uselessFactor*c.Measured.Largest
	hasBound := !math.IsNaN(float64(c.Bound)) && !isUseless
	var text string
	switch {
	case hasBound && c.Measured != nil:
		text = describeBound(target, c.Bound) + "; on the table it differs by " + describeDifference(target, c.Measured)
	case hasBound:
		text = describeBound(target, c.Bound)
	case c.Measured != nil && target.Levels != nil:
		text = "A class’s score differs from the original’s by " + describeDifference(target, c.Measured)
	case c.Measured != nil:
		text = "It differs from the original by " + describeDifference(target, c.Measured)
	default:
		return ""
	}
	if isUseless {
		text += "; far from the table’s rows it can differ by vastly more"
	}
	if c.FineTuned != nil {
		text = "Before fine-tuning, " + strings.ToLower(text[:1]) + text[1:]
		text += ". After it, by " + describeDifference(target, c.FineTuned) + ", and the bound does not apply"
	}
	if target.Link == models.LogitLink {
		text += ". Each factor is in the odds of " + target.Name
	}
	return text + "."
}

func describeBound(target models.Variable, bound Float) string {
	if bound == 0 {
		return "It equals the original, up to rounding"
	}
	text := "Nowhere on the sphere does it differ from the original by more than " + describeChange(target, bound)
	if target.Levels != nil {
		text += " in a class’s score"
	}
	return text
}

func describeDifference(target models.Variable, d *experiments.Difference) string {
	return fmt.Sprintf("%s at most and %s typically", describeChange(target, d.Largest), describeChange(target, d.RMS))
}

// describeChange writes a change on the scale of the target's link: an amount, or under a link a factor.
// Under the logit that is a factor in the odds, which the caller must say.
func describeChange(target models.Variable, change Float) string {
	if target.Link != "" {
		return "a factor of " + describeFactor(change)
	}
	return display.Amount(target, change)
}

// describeFactor writes the factor that has the given logarithm, which is not negative.
// One near 1 keeps two digits of its excess over 1.
func describeFactor(log Float) string {
	const (
		nearOne     = 0.1
		leastExcess = 1e-4 // below this, the zeros would be hard to count
	)
	excess := math.Expm1(float64(log))
	switch {
	case excess == 0 || !(excess < nearOne):
		return display.FromLog(log)
	case excess < leastExcess:
		return "1 + " + display.Number(excess, 2)
	}
	return "1" + strings.TrimPrefix(display.Number(excess, 2), "0")
}
