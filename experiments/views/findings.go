package views

import (
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
)

// FoundNothing reports whether the held-out rows show no sign that the inputs predict the target.
func (s *Source) FoundNothing() bool { return s.Summary.Finding == validate.Nothing }

// explainFinding says what the finding means for a reader of the model. The verdict states it, and has the figures.
func (s *Source) explainFinding() string {
	baseline := display.Baseline(s.Summary.Task)
	if s.Model.Classifies() {
		baseline = "the classes’ shares"
	}
	switch {
	case s.FoundNothing():
		return "The model does not beat " + baseline + " by more than chance could. " +
			"That does not show that the inputs have no effect: one may be too small for these rows to reveal."
	case s.Summary.Finding == "":
		return ""
	case validate.IsLinearBaseline(s.Model):
		return "The inputs carry a signal: the linear model beats " + baseline + " by more than chance could."
	case s.Summary.Finding == validate.Linear:
		return "The inputs carry a signal, but these rows do not show that it takes more than a line. " +
			"Read no meaning into the bends of the network’s curves."
	}
	return "The inputs carry a signal that a line misses: " +
		"where the network departs from the line, the held-out rows follow it by more than chance could."
}
