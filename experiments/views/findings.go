package views

import (
	"fmt"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
)

// FoundNothing reports whether the held-out rows show no sign that the inputs predict the target.
func (s *Source) FoundNothing() bool { return s.Summary.Finding == validate.Nothing }

// explainFinding says what the finding means for a reader of the model. The verdict has the figures.
func (s *Source) explainFinding() string {
	switch s.Summary.Finding {
	case validate.Nothing:
		return "The model does not beat " + display.Baseline(s.Summary.Task) + " by more than chance could. " +
			"That does not show that there is no effect: it may be too small for these rows to reveal."
	case validate.Linear:
		if validate.IsLinearBaseline(s.Model) {
			return "The linear model beats " + display.Baseline(s.Summary.Task) + " by more than chance could."
		}
		return "The inputs carry a signal, but the network does not beat a linear model by more than chance could. " +
			"Read no meaning into the bends of its curves."
	case validate.Nonlinear:
		return "The inputs carry a signal that a linear model misses: the network beats it by more than chance could."
	}
	return ""
}

// describeOtherScores writes a sentence for each score that the verdict does not quote.
func (s *Source) describeOtherScores() []string {
	measure := "the typical error"
	if s.Model.Classifies() {
		measure = "the accuracy"
	}
	var sentences []string
	for _, other := range s.Summary.Metrics.Others {
		score := s.WriteScore(other.Test)
		if other.Test.Range != nil {
			score += " (" + s.WriteRange(other.Test) + ")"
		}
		sentences = append(sentences, fmt.Sprintf("On %s, %s is %s.", s.describeOtherRows(other), measure, score))
	}
	return sentences
}

// describeOtherRows names the rows of another score. Random rows are named by what they share with the training rows,
// since that is why they are not the ones quoted.
func (s *Source) describeOtherRows(other experiments.OtherScores) string {
	quoted := s.Summary.Validation
	switch {
	case other.Validation.Kind != validate.ByRows || quoted == nil:
		return "held-out " + string(other.Validation.Kind)
	case quoted.Kind == validate.ByTime:
		return "random rows from the period that it was trained on"
	case s.groupColumn() != "":
		return "new rows of known values of " + s.groupColumn()
	}
	return "new rows of the groups that it was trained on"
}
