package views

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"basislab/experiments"
	"basislab/experiments/structure"
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Verdict says in a few sentences what was found, and how good the model is beside the linear one and the mean.
func Verdict(target models.Variable, s experiments.Summary) string {
	subject := "A network of " + DescribeUnits(s.Kinds)
	if s.Layers > 1 {
		subject += " in " + message.Count(s.Layers, "hidden layer")
	}
	switch {
	case s.Block != nil:
		return fmt.Sprintf("A captured block of %s, from %s to %s, with %s.", DescribeUnits(s.Kinds),
			message.Count(s.Block.Inputs, "input"), message.Count(s.Block.Outputs, "output"), message.Count(s.Rows, "row"))
	case s.Metrics.Headline() == nil && s.Rows > 0:
		return fmt.Sprintf("%s predicts %s. Its table holds only inputs, so it has no scores.", subject, target.Name)
	case s.Metrics.Headline() == nil:
		return fmt.Sprintf("%s predicts %s. It came without a table, so it has no scores.", subject, target.Name)
	}
	if s.Metrics.Linear == nil { // only the baseline itself has none
		subject = "The linear model"
	}
	sentences := []string{describeFinding(target, s), describeHiddenGain(s)}
	if s.Metrics.Headline().Accuracy != nil {
		sentences = append(sentences, subject+describeAccuracy(target, s), describeRecall(s.Metrics.Headline()))
	} else {
		sentences = append(sentences, subject+describeError(target, s))
	}
	for _, other := range s.Metrics.Others {
		sentences = append(sentences, describeOther(target, s, other))
	}
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

func describeFinding(target models.Variable, s experiments.Summary) string {
	nothing := fmt.Sprintf("Nothing was found: no model that was tried clearly predicts %s better than ", target.Name)
	switch {
	case s.Finding == validate.Nothing && looksBetterThanTheMean(s.Metrics):
		return fmt.Sprintf("Nothing was found beyond doubt: %s is predicted better than by its mean, but on so little "+
			"independent data that could be luck.", target.Name)
	case s.Finding == validate.Nothing && target.Levels != nil:
		return nothing + "the classes’ shares do."
	case s.Finding == validate.Nothing:
		return nothing + "its mean does."
	case s.Finding != validate.Linear || s.Metrics.Linear == nil:
		return ""
	case s.Metrics.LinearLink != "":
		return fmt.Sprintf("A line does as well%s, on the %s scale.", orBetter(s.Metrics), s.Metrics.LinearLink)
	}
	return fmt.Sprintf("A line does as well%s.", orBetter(s.Metrics))
}

// describeHiddenGain explains a finding that the quoted error does not show.
func describeHiddenGain(s experiments.Summary) string {
	m := s.Metrics
	wasFound := s.Finding == validate.Linear || s.Finding == validate.Nonlinear
	if !wasFound || m.Test.RMSE == nil || hasShareOfTheMeansError(m, 1) {
		return ""
	}
	switch s.Validation.Kind {
	case validate.ByGroups:
		return fmt.Sprintf("The inputs explain differences within %s, but not the level of a new one.",
			describeGroups(s.Validation.Column))
	case validate.ByTime:
		return "The inputs explain changes from one row to the next, but not the level of later rows."
	}
	return ""
}

// looksBetterThanTheMean reports whether a reader would see a real gain in the errors that the verdict quotes.
func looksBetterThanTheMean(m experiments.Metrics) bool {
	const visibleShare = 0.8
	return hasShareOfTheMeansError(m, visibleShare)
}

// hasShareOfTheMeansError reports whether the model or the line has less than some share of it.
func hasShareOfTheMeansError(m experiments.Metrics, share experiments.Float) bool {
	isBetter := func(s *experiments.Scores) bool {
		return s != nil && s.RMSE != nil && *s.RMSE < share**m.Baseline.RMSE
	}
	return m.Baseline != nil && (isBetter(m.Test) || isBetter(m.Linear))
}

// orBetter tells of a line whose score lies beyond the uncertainty of the network's.
func orBetter(m experiments.Metrics) string {
	hasLessError := m.Linear.RMSE != nil && *m.Linear.RMSE < m.Test.Range[0]
	isMoreAccurate := m.Linear.Accuracy != nil && *m.Linear.Accuracy > m.Test.Range[1]
	if hasLessError || isMoreAccurate {
		return ", or better"
	}
	return ""
}

func describeError(target models.Variable, s experiments.Summary) string {
	scores := s.Metrics.Headline()
	text := fmt.Sprintf(" predicts %s with a typical error of %s", target.Name, display.Amount(target, *scores.RMSE))
	if scores.Range != nil && dense.IsFinite(float64(scores.Range[1])) {
		text += describeRange(display.Number(scores.Range[0], 3), display.Number(scores.Range[1], 3))
	}
	text += " on " + DescribeValidation(s)
	var rivals []string
	if s.Metrics.Linear != nil {
		rivals = append(rivals, describeLinearError(s)+display.Amount(target, *s.Metrics.Linear.RMSE))
	}
	if s.Metrics.Baseline != nil {
		rivals = append(rivals, "the mean’s is "+display.Amount(target, *s.Metrics.Baseline.RMSE))
	}
	return withRivals(text, rivals)
}

func describeAccuracy(target models.Variable, s experiments.Summary) string {
	scores := s.Metrics.Headline()
	text := fmt.Sprintf(" gets %s right for %s", target.Name, display.Percent(*scores.Accuracy))
	if scores.Range != nil && dense.IsFinite(float64(scores.Range[1])) {
		text += describeRange(display.Percent(scores.Range[0]), display.Percent(scores.Range[1]))
	}
	text += " of " + describeRows(s)
	var rivals []string
	if s.Metrics.Linear != nil {
		rivals = append(rivals, nameLinear(s)+" gets "+display.Percent(*s.Metrics.Linear.Accuracy))
	}
	if s.Metrics.Baseline != nil {
		rivals = append(rivals, "always naming the commonest class gets "+display.Percent(*s.Metrics.Baseline.Accuracy))
	}
	return withRivals(text, rivals)
}

// nameLinear warns that the line has seen the very rows on which it is set beside an imported network.
func nameLinear(s experiments.Summary) string {
	if s.TrainedElsewhere {
		return "a linear model that is fitted to those rows"
	}
	return "a linear model"
}

func describeLinearError(s experiments.Summary) string {
	if s.TrainedElsewhere {
		return "that of " + nameLinear(s) + " is "
	}
	return "a linear model’s is "
}

func describeRange(low, high string) string {
	return fmt.Sprintf(" (90%% confidence: %s to %s)", low, high)
}

func withRivals(text string, rivals []string) string {
	if len(rivals) == 0 {
		return text + "."
	}
	return text + "; " + strings.Join(rivals, ", and ") + "."
}

// hiddenRecall is how far below the accuracy a class's recall must lie for the accuracy to mislead.
const hiddenRecall = 0.2

// describeRecall tells of a class that the accuracy hides. It names none, so that it reads alike for any labels.
func describeRecall(scores *experiments.Scores) string {
	scores = scores.WithClassScores()
	lowest := slices.Min(dense.Present(experiments.Cast[float64](scores.Recall)))
	if lowest > float64(*scores.Accuracy)-hiddenRecall {
		return ""
	}
	class := "one class"
	counts := make([]int, len(scores.Confusion))
	for actual, row := range scores.Confusion {
		for _, count := range row {
			counts[actual] += count
		}
	}
	if len(counts) == 2 && float64(scores.Recall[slices.Index(counts, slices.Min(counts))]) == lowest {
		class = "the rarer class"
	}
	caught := "only " + display.Percent(lowest)
	if lowest == 0 {
		caught = "none"
	}
	balanced := display.Percent(*scores.BalancedAccuracy)
	text := fmt.Sprintf("It catches %s of %s: its balanced accuracy is %s", caught, class, balanced)
	if scores.AUC != nil {
		text += ", and its AUC " + display.Number(*scores.AUC, 2)
	}
	return text + "."
}

func describeOther(target models.Variable, s experiments.Summary, other experiments.OtherScores) string {
	tested := DescribeOtherValidation(s, other.Validation)
	if other.Test.Accuracy != nil {
		return fmt.Sprintf("On %s it gets %s right.", tested, display.Percent(*other.Test.Accuracy))
	}
	return fmt.Sprintf("On %s its error is %s.", tested, display.Amount(target, *other.Test.RMSE))
}

// describeRows is [DescribeValidation] as a number of rows, of which a share can be right.
func describeRows(s experiments.Summary) string {
	v := s.Validation
	switch {
	case s.Metrics.Test == nil || v == nil:
	case v.Kind == validate.ByGroups:
		return "the rows of " + DescribeValidation(s)
	case v.Kind == validate.ByTime && v.Column != "":
		return "the rows in " + DescribeValidation(s)
	}
	return DescribeValidation(s)
}

// fewGroups is the number below which a score on them is mostly luck.
const fewGroups = 10

// DescribeValidation says what the headline scores were measured on, such as "new patients" or "the last 60 days".
func DescribeValidation(s experiments.Summary) string {
	rows := s.Metrics.Headline().Rows
	v := s.Validation
	switch {
	case s.Metrics.Test == nil && s.TrainedElsewhere:
		return message.Count(rows, "row") + ", which it may have been trained on"
	case s.Metrics.Test == nil:
		return message.Count(rows, "training row")
	case v != nil && !v.CrossValidated && v.Kind == validate.ByGroups && v.Groups < fewGroups:
		return fmt.Sprintf("%s, of which only %d could be held out", DescribeHeldOut(*v), v.Groups)
	case v != nil && (v.CrossValidated || v.Kind == validate.ByGroups || v.Kind == validate.ByTime):
		return DescribeHeldOut(*v)
	}
	return message.Count(rows, "held-out row")
}

// DescribeOtherValidation says what one of a summary's other scores was measured on. Beside new groups or later rows,
// rows that are held out at random ask an easier question.
func DescribeOtherValidation(s experiments.Summary, v experiments.Validation) string {
	switch {
	case v.Kind != validate.ByRows:
		return DescribeHeldOut(v)
	case s.Validation.Kind == validate.ByGroups:
		return "new rows of known " + describeGroups(s.Validation.Column)
	}
	return "rows between known ones"
}

// DescribeHeldOut says what a validation holds out.
func DescribeHeldOut(v experiments.Validation) string {
	switch {
	case v.Kind == validate.ByGroups:
		return "new " + describeGroups(v.Column)
	case v.Kind != validate.ByTime:
		return "new rows"
	case v.Days > 0 && v.CrossValidated:
		return "the next " + message.Count(v.Days, "day")
	case v.Days > 0:
		return "the last " + message.Count(v.Days, "day")
	case v.Column != "":
		return "later values of " + v.Column
	}
	return "later rows"
}

// describeGroups is a plural, such as "patients".
func describeGroups(column string) string {
	plural := structure.Plural(column)
	switch {
	case column == "":
		return "groups"
	case plural == "":
		return "groups (column " + column + ")"
	}
	return plural
}

// DescribeUnits writes "3 sigmoids and 1 Gaussian".
func DescribeUnits(kinds map[string]int) string {
	var parts []string
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(kinds))) {
		parts = append(parts, message.Count(kinds[kind], unit.KindNamed(kind).Label()))
	}
	return message.ListInWords(parts)
}
