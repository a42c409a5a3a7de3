package views

import (
	"fmt"
	"math"
	"strings"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/models"
)

// DescribeConversion says in a sentence or two what a conversion cost.
func DescribeConversion(target models.Variable, c *experiments.ConversionReport) string {
	text := describeBound(target, c.Bound)
	if c.Measured != nil {
		text += "; on the table it differs by " + describeDifference(target, c.Measured)
	}
	if c.FineTuned != nil {
		text = "Before fine-tuning, " + strings.ToLower(text[:1]) + text[1:]
		text += ". After it, by " + describeDifference(target, c.FineTuned) + ", and the bound does not apply"
	}
	if target.Link == models.LogitLink {
		text += ". Each factor is in the odds of " + target.Name
	}
	if len(c.Missed) > 0 {
		missed := message.Count(len(c.Missed), "unit")
		text += ". The Gaussians miss the tolerance for " + missed + " of the original, which the notes name"
	}
	return fmt.Sprintf("%s. It has %d parameters, where the original has %d.", text, c.ParametersAfter, c.ParametersBefore)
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
