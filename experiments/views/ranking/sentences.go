package ranking

import (
	"fmt"
	"slices"

	"basislab/experiments/views/display"
	"basislab/internal/message"
)

// describeProgress says why some fits have no result. It is empty if all have one.
func (l *layout) describeProgress() string {
	done := l.count(func(m member) bool { return m.Summary != nil })
	failed := l.count(func(m member) bool { return m.Failure != "" })
	cancelled := l.count(func(m member) bool { return m.Cancelled })
	planned := message.Count(len(l.members), "fit")
	var sentences []string
	if done+failed+cancelled < len(l.members) {
		sentences = append(sentences, fmt.Sprintf("It is still running, with %d of %s finished.", done, planned))
	} else if cancelled > 0 {
		sentences = append(sentences, fmt.Sprintf("It was cancelled with %d of %s finished.", done, planned))
	}
	if failed > 0 {
		sentences = append(sentences, message.Count(failed, "fit")+" failed.")
	}
	return display.Sentences(sentences...)
}

// describeSharing says what a ranking leaves out. noun is what a group is, such as "recipe".
func (l *layout) describeSharing(noun string) string {
	ranked := slices.DeleteFunc(slices.Clone(l.groups), func(g *group) bool { return g.ranked == nil })
	switch len(ranked) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Only %s has a score to rank.", ranked[0].name)
	}
	var sentences []string
	if len(l.shared) < len(l.repeats) {
		repeat := "split"
		first := ranked[0].ranked[0]
		if !first.seedChoosesRows() && first.Spec.Folds == 0 {
			repeat = "seed"
		}
		sentences = append(sentences, fmt.Sprintf("The ranking uses only the %d of %s for which each ranked %s has a score.",
			len(l.shared), message.Count(len(l.repeats), repeat), noun))
	}
	if len(ranked) < len(l.groups) {
		sentences = append(sentences, message.Count(len(l.groups)-len(ranked), noun)+" cannot be ranked.")
	}
	return display.Sentences(sentences...)
}

// pDigits is how many digits of a p-value are written, and errorDigits of an error.
const (
	pDigits     = 2
	errorDigits = 3
)

// writeApart writes two errors to errorDigits, or to as many more as it takes to tell them apart.
func writeApart(a, b Float) (aText, bText string) {
	const mostDigits = 17 // of a float64
	digits := errorDigits
	for digits < mostDigits && display.Number(a, digits) == display.Number(b, digits) {
		digits++
	}
	return display.Number(a, digits), display.Number(b, digits)
}
