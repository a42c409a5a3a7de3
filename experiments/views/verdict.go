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
	scores := s.Metrics.Headline()
	linear := s.Metrics.Linear
	subject := "A network of " + DescribeUnits(s.Kinds)
	if scores == nil {
		return fmt.Sprintf("%s predicts %s. It came without a table, so it has no scores.", subject, target.Name)
	}
	if linear == nil { // only the baseline itself has none
		subject = "The linear model"
	}
	rows := describeScoredRows(s)

	if scores.Accuracy != nil {
		verdict := fmt.Sprintf("%s gets %s right for %s of %s", subject, target.Name, display.Percent(*scores.Accuracy), rows)
		if linear != nil {
			verdict += "; a linear model gets " + display.Percent(*linear.Accuracy)
		}
		return verdict + "."
	}
	typicalError := display.Amount(target, *scores.RMSE)
	verdict := fmt.Sprintf("%s predicts %s with a typical error of %s on %s", subject, target.Name, typicalError, rows)
	if linear != nil {
		verdict += "; a linear model’s is " + display.Amount(target, *linear.RMSE)
	}
	return verdict + "."
}

// describeScoredRows says on which rows the headline scores were measured.
func describeScoredRows(s experiments.Summary) string {
	rows := s.Metrics.Headline().Rows
	switch {
	case s.Metrics.Test != nil:
		return message.Count(rows, "held-out row")
	case s.TrainedElsewhere:
		return message.Count(rows, "row") + ", which it may have been trained on"
	}
	return message.Count(rows, "training row")
}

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
	text := "Nowhere on the sphere does it differ from the original by more than " + display.Amount(target, bound)
	if target.Levels != nil {
		text += " in a class’s score"
	} else if !target.Likelihood().HasIdentityLink() {
		text += " in its score, before the link"
	}
	return text
}

func describeDifference(target models.Variable, d *experiments.Difference) string {
	return fmt.Sprintf("%s at most and %s typically", display.Amount(target, d.Largest), display.Amount(target, d.RMS))
}

// DescribeUnits writes "3 sigmoids and 1 Gaussian".
func DescribeUnits(kinds map[string]int) string {
	var parts []string
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(kinds))) {
		parts = append(parts, message.Count(kinds[kind], unit.KindNamed(kind).Label()))
	}
	return strings.Join(parts, " and ")
}
