package ranking

import (
	"cmp"
	"fmt"
	"slices"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
	"basislab/internal/message"
)

// describeSplits says which rows the fits hold out.
func (l *layout) describeSplits() string {
	if len(l.members) == 0 {
		return ""
	}
	if l.count(func(m member) bool { return m.Summary != nil && m.Summary.Metrics.Test == nil }) > 0 {
		return "The table has no rows to hold out, so these are training errors."
	}
	finished := slices.IndexFunc(l.members, func(m member) bool { return m.Summary != nil })
	example := l.members[max(finished, 0)]
	if finished < 0 && example.Spec.IsAutomatic() { // The table's size will decide.
		return "Every recipe is tested on the same rows."
	}
	v := example.validation()
	if example.seedChoosesRows() {
		return display.Sentences(l.describeRandomSplits(), describeGrouping(v))
	}
	return display.Sentences(describeFixedSplit(example.Spec, v), describeGrouping(v), l.describeSeeds(v))
}

// describeFixedSplit is for fits whose seed does not choose the tested rows.
func describeFixedSplit(spec experiments.Spec, v experiments.Validation) string {
	switch {
	case v.Kind == validate.ByColumn:
		return "Every fit holds out the rows that column " + message.Quote(spec.SplitColumn) + " marks as test."
	case v.Kind != validate.ByTime:
		return fmt.Sprintf("Each error is from a %d-fold cross-validation, on the same folds for every recipe.", v.Folds)
	case v.CrossValidated || spec.Folds > 0:
		periods := message.Count(max(v.Folds, spec.Folds), "period")
		return "Every recipe is tested on " + periods + " of time, each after training on the rows before it."
	}
	return "Every fit holds out the latest " + display.Percent(heldOutShare(spec)) + " of the rows."
}

// heldOutShare is for a single split, which is what an automatic spec makes of a large table.
func heldOutShare(spec experiments.Spec) float64 {
	return cmp.Or(spec.HeldOut(), experiments.DefaultHoldout)
}

func describeGrouping(v experiments.Validation) string {
	switch {
	case v.Kind != validate.ByGroups:
		return ""
	case v.Column == "":
		return "Related rows are held out together."
	}
	return "The rows of each value of " + v.Column + " are held out together."
}

// describeSeeds says what several seeds add, when all of them test the same rows.
func (l *layout) describeSeeds(v experiments.Validation) string {
	first, last := l.members[0].Spec, l.members[len(l.members)-1].Spec
	if first.Seed == last.Seed || len(l.members) == len(l.groups) {
		return ""
	}
	if v.CrossValidated && v.Kind != validate.ByTime {
		const text = "Seeds %d to %d deal the same rows into other folds, which steadies the errors but is no new evidence."
		return fmt.Sprintf(text, first.Seed, last.Seed)
	}
	return fmt.Sprintf("Seeds %d to %d change only the fits’ random choices.", first.Seed, last.Seed)
}

func (l *layout) describeRandomSplits() string {
	first, last := l.members[0].Spec, l.members[len(l.members)-1].Spec
	seeds := fmt.Sprintf("seeds %d to %d", first.Seed, last.Seed)
	switch {
	case len(l.repeats) == 1:
		return fmt.Sprintf("There is one random split: %s.", l.repeats[0])
	case first.Folds == 0:
		return fmt.Sprintf("Each of %s holds out its own random %s of the rows.", seeds, display.Percent(heldOutShare(first)))
	case first.Fold == last.Fold:
		return fmt.Sprintf("Each of %s holds out its own random fold, one of %d.", seeds, first.Folds)
	case first.Seed == last.Seed:
		return fmt.Sprintf("The splits are %d-fold cross-validation, with seed %d.", first.Folds, first.Seed)
	}
	return fmt.Sprintf("The splits are %d-fold cross-validation, repeated with %s.", first.Folds, seeds)
}
