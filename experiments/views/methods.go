package views

import (
	"cmp"
	"fmt"
	"strings"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit/recipes"
)

// Methods says what was fitted, how it was tested and how it did, as the methods section of a paper would.
func (s *Source) Methods() string {
	if !s.HasModel() {
		return ""
	}
	sentences := []string{s.describeModel(), s.describeLink(), s.describeOffsets()}
	if s.Summary.Metrics.Test != nil {
		sentences = append(sentences, describeDesign(s.Summary), s.describeScores())
		for _, other := range s.Summary.Metrics.Others {
			rows := DescribeOtherValidation(s.Summary, other.Validation)
			sentences = append(sentences, fmt.Sprintf("On %s it was %s.", rows, s.WriteScore(other.Test)))
		}
	} else if s.Summary.Metrics.Train != nil {
		sentences = append(sentences, "No row was held out, so the error on new data is not known.")
	}
	return display.Sentences(sentences...)
}

func (s *Source) describeModel() string {
	model := "a network of " + DescribeUnits(s.Summary.Kinds)
	if validate.IsLinearBaseline(s.Model) {
		model = "a linear model"
	}
	inputs := message.ListInWords(s.Summary.Inputs)
	if s.Model.Image != nil {
		inputs = fmt.Sprintf("an image of %d × %d pixels", s.Model.Image.Height, s.Model.Image.Width)
	}
	text := fmt.Sprintf("We modelled %s as a function of %s, with %s (%s).",
		s.Model.Target.Name, inputs, model, message.Count(s.Summary.Parameters, "parameter"))
	recipe, err := recipes.Find(s.Model.Recipe)
	if err != nil { // It was imported or converted.
		return text
	}
	return fmt.Sprintf("%s It was fitted in Basis Lab with the recipe “%s” (%s).",
		text, recipe.Name, strings.TrimSuffix(recipe.Summary, "."))
}

func (s *Source) describeLink() string {
	target := s.Model.Target
	if target.Link == "" {
		return ""
	}
	text := fmt.Sprintf("It predicts the mean of %s through a %s link", target.Name, target.Link)
	if s.IsCrossValidated() {
		text += ", which was the same in every fold"
	}
	return text + "."
}

// offsetColumn names the column for whose values the model was fitted with offsets, whether the reader has them or not.
func (s *Source) offsetColumn() string {
	if s.Model.Groups != nil {
		return s.Model.Groups.Column
	}
	return s.result.WithheldGroups
}

func (s *Source) describeOffsets() string {
	if s.offsetColumn() == "" {
		return ""
	}
	return "Each value of " + s.offsetColumn() + " had a random intercept, which is 0 for a new one."
}

// groupColumn names the column that labels the groups, if one does.
func (s *Source) groupColumn() string {
	column := s.offsetColumn()
	if s.Summary.Validation != nil && s.Summary.Validation.Kind == validate.ByGroups {
		column = cmp.Or(column, s.Summary.Validation.Column)
	}
	return column
}

// describeDesign says which rows tested the model. Some did.
func describeDesign(summary experiments.Summary) string {
	v := summary.Validation
	tested := summary.Metrics.Test.Rows
	if summary.TrainedElsewhere {
		return fmt.Sprintf("It was trained elsewhere, and scored on %d of %d rows.", tested, summary.Rows)
	}
	if v == nil || !v.CrossValidated {
		return fmt.Sprintf("Of %d rows, %d were held out%s, and took no part in the fit or its scaling.",
			summary.Rows, tested, describeHeldOut(v))
	}
	design := fmt.Sprintf("%d-fold cross-validation over the rows", v.Folds)
	switch v.Kind {
	case validate.ByGroups:
		design = fmt.Sprintf("%d-fold cross-validation over %s, whose rows were held out together", v.Folds, countGroups(v))
	case validate.ByTime:
		design = fmt.Sprintf("forward validation: in each of %s, a model was trained on the rows up to some point in %s, "+
			"and the rows that followed were held out (%d in all)", message.Count(v.Folds, "fold"), describeOrder(v), tested)
	}
	return fmt.Sprintf("Its error was estimated by %s. The scaling and the fit were repeated in each fold, "+
		"and the reported model was trained on all %d rows.", design, summary.Rows)
}

// describeHeldOut is an aside on how the rows of a single split were chosen. v is nil if that was not stored.
func describeHeldOut(v *experiments.Validation) string {
	switch {
	case v == nil:
		return ""
	case v.Kind == validate.ByGroups:
		return " (all those of " + countGroups(v) + ")"
	case v.Kind == validate.ByTime:
		return " (later in " + describeOrder(v) + " than the training rows)"
	case v.Kind == validate.ByColumn:
		return " (those that " + v.Column + " marks)"
	}
	return " at random"
}

func countGroups(v *experiments.Validation) string {
	if v.Column == "" {
		return message.Count(v.Groups, "group") + " of related rows"
	}
	return message.Count(v.Groups, "value") + " of " + v.Column
}

func describeOrder(v *experiments.Validation) string {
	return cmp.Or(v.Column, "the file’s order")
}

// describeScores sets the held-out error beside the linear model's and the baseline's.
func (s *Source) describeScores() string {
	metrics := s.Summary.Metrics
	measure := "root mean squared error"
	if s.Model.Classifies() {
		measure = "accuracy"
	}
	text := fmt.Sprintf("The held-out %s was %s", measure, s.WriteScore(metrics.Test))
	if s.WriteRange(metrics.Test) != "" {
		text += " (90% confidence interval " + s.WriteRange(metrics.Test) + ")"
	}
	var rivals []string
	if metrics.Linear != nil {
		linear := s.WriteScore(metrics.Linear) + " for a linear model"
		if metrics.LinearLink != "" {
			linear += fmt.Sprintf(" with a %s link", metrics.LinearLink)
		}
		rivals = append(rivals, linear)
	}
	if metrics.Baseline != nil {
		rivals = append(rivals, s.WriteScore(metrics.Baseline)+" for "+display.Baseline(s.Summary.Task))
	}
	if rivals != nil {
		text += ", against " + message.ListInWords(rivals)
	}
	return text + "."
}

// WriteScore writes the accuracy, or the typical error in the target's units.
func (s *Source) WriteScore(scores *experiments.Scores) string {
	if scores.Accuracy != nil {
		return display.Percent(*scores.Accuracy)
	}
	return display.Amount(s.Model.Target, scores.RMSE.OrNaN())
}

// WriteRange writes the confidence interval of that score, or nothing if it has none.
func (s *Source) WriteRange(scores *experiments.Scores) string {
	const digits = 3
	switch {
	case scores.Range == nil || !dense.IsFinite(float64(scores.Range[1])):
		return ""
	case scores.Accuracy != nil:
		return display.Percent(scores.Range[0]) + " to " + display.Percent(scores.Range[1])
	}
	return display.Number(scores.Range[0], digits) + " to " + display.Number(scores.Range[1], digits)
}
