package views

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/unit"
)

// Verdict says in one sentence how good a model is, beside the linear one.
func Verdict(target models.Variable, s experiments.Summary) string {
	scores, linear, rows := s.Metrics.Headline(), s.Metrics.Linear, ""
	network := "A network of " + DescribeUnits(s.Kinds)
	switch {
	case scores == nil:
		return fmt.Sprintf("%s predicts %s. It came without a table, so it has no scores.", network, target.Name)
	case s.TrainedElsewhere && s.Metrics.Test == nil:
		rows = message.Count(scores.Rows, "row") + ", which it may have been trained on"
	case s.Metrics.Test == nil:
		rows = message.Count(scores.Rows, "training row")
	default:
		rows = message.Count(scores.Rows, "held-out row")
	}
	if linear == nil {
		network = "The linear model"
	}
	var verdict, yardstick string
	if scores.Accuracy != nil {
		verdict = fmt.Sprintf("%s gets %s right for %s of %s", network, target.Name, display.Percent(*scores.Accuracy), rows)
		if linear != nil {
			yardstick = "; a linear model gets " + display.Percent(*linear.Accuracy)
		}
	} else {
		verdict = fmt.Sprintf("%s predicts %s with a typical error of %s on %s", network, target.Name, display.Amount(target, *scores.RMSE), rows)
		if linear != nil {
			yardstick = "; a linear model’s is " + display.Amount(target, *linear.RMSE)
		}
	}
	return verdict + yardstick + "."
}

// DescribeConversion says in a sentence or two what a conversion cost.
func DescribeConversion(target models.Variable, c *experiments.ConversionReport) string {
	text := "Nowhere on the sphere does it differ from the original by more than " + display.Amount(target, c.Bound)
	if target.Levels != nil {
		text += " in a class’s score"
	}
	if c.Bound == 0 {
		text = "It equals the original, up to rounding"
	}
	measured := func(d *experiments.Difference) string {
		return fmt.Sprintf("%s at most and %s typically", display.Amount(target, d.Largest), display.Amount(target, d.RMS))
	}
	if c.Measured != nil {
		text += "; on the table it differs by " + measured(c.Measured)
	}
	if c.FineTuned != nil {
		text = "Before fine-tuning, " + strings.ToLower(text[:1]) + text[1:] + ". After it, by " + measured(c.FineTuned) + ", and the bound does not apply"
	}
	if len(c.Missed) > 0 {
		text += ". The Gaussians miss the tolerance for " + message.Count(len(c.Missed), "unit") + " of the original, which the notes name"
	}
	return fmt.Sprintf("%s. It has %d parameters, where the original has %d.", text, c.ParametersAfter, c.ParametersBefore)
}

// DescribeUnits writes "3 sigmoids and 1 Gaussian".
func DescribeUnits(kinds map[string]int) string {
	var parts []string
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(kinds))) {
		parts = append(parts, message.Count(kinds[kind], unit.KindNamed(kind).Label()))
	}
	return strings.Join(parts, " and ")
}
