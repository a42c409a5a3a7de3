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

// DescribeUnits writes "3 sigmoids and 1 Gaussian".
func DescribeUnits(kinds map[string]int) string {
	var parts []string
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(kinds))) {
		parts = append(parts, message.Count(kinds[kind], unit.KindNamed(kind).Label()))
	}
	return strings.Join(parts, " and ")
}
