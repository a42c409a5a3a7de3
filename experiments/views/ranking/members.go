package ranking

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
)

// Member is one fit of a comparison or a study. It has a summary once it is done. Without one it has failed, was
// cancelled, or has yet to end.
type Member struct {
	RunID string
	// Group is what the study varies, besides the seed and the fold.
	Group     string
	Spec      experiments.Spec
	Summary   *experiments.Summary
	Failure   string
	Cancelled bool
	Seconds   float64
	Steps     []fit.Step
	// Open returns its model and detail. Only a few members are opened, and Cache keeps what they were opened for.
	Open  func() (*experiments.Result, error)
	Cache *Cache
}

// score is the member's error. It is NaN without a result, and on a split whose held-out targets are all equal.
func (m Member) score() float64 {
	if m.Summary == nil {
		return math.NaN()
	}
	return float64(m.Summary.Metrics.Headline().Error())
}

func (m Member) hasScore() bool { return !math.IsNaN(m.score()) && !math.IsInf(m.score(), 0) }

// layout sets members out by group and by repeat. A repeat is a split and a seed, which every group's fits have alike.
type layout struct {
	members []Member
	// groups and repeats are in the order in which they were planned.
	groups  []*group
	repeats []string
	// shared are the repeats for which every ranked group has a score.
	shared []string
}

type group struct {
	name string
	fits map[string]Member // by repeat
	// ranked holds its fits on the shared repeats, in their order. It is nil if the group cannot be ranked.
	ranked []Member
}

func newLayout(members []Member) *layout {
	l := &layout{members: members}
	byName := map[string]*group{}
	for _, m := range members {
		if byName[m.Group] == nil {
			byName[m.Group] = &group{name: m.Group, fits: map[string]Member{}}
			l.groups = append(l.groups, byName[m.Group])
		}
	}
	for _, m := range members {
		repeat := l.repeatOf(m)
		byName[m.Group].fits[repeat] = m
		if !slices.Contains(l.repeats, repeat) {
			l.repeats = append(l.repeats, repeat)
		}
	}
	l.share()
	return l
}

// repeatOf names a member's repeat. Runs that were compared afterwards, one to a group, need only share their split.
func (l *layout) repeatOf(m Member) string {
	if m.Spec.SplitColumn == "" || len(l.members) == len(l.groups) {
		return m.Spec.Split()
	}
	return fmt.Sprintf("%s, seed %d", m.Spec.Split(), m.Spec.Seed)
}

// share finds the repeats to rank on. Splits differ in how hard they are, so errors are comparable only over the same ones.
// Groups join in falling order of their number of scores, and one that would leave no repeat stays unranked.
func (l *layout) share() {
	fullest := slices.Clone(l.groups)
	slices.SortStableFunc(fullest, func(a, b *group) int { return len(b.scored(l.repeats)) - len(a.scored(l.repeats)) })
	var joined []*group
	left := l.repeats
	for _, g := range fullest {
		common := g.scored(left)
		if len(common) > 0 {
			left = common
			joined = append(joined, g)
		}
	}
	for _, g := range joined {
		l.shared = left
		for _, repeat := range left {
			g.ranked = append(g.ranked, g.fits[repeat])
		}
	}
}

// scored returns those of some repeats for which the group has a score.
func (g *group) scored(repeats []string) []string {
	return slices.DeleteFunc(slices.Clone(repeats), func(repeat string) bool { return !g.fits[repeat].hasScore() })
}

// each returns a figure of each of the group's ranked fits.
func (g *group) each(figure func(Member) float64) []float64 {
	figures := make([]float64, len(g.ranked))
	for i, m := range g.ranked {
		figures[i] = figure(m)
	}
	return figures
}

func (l *layout) count(holds func(Member) bool) (count int) {
	for _, m := range l.members {
		if holds(m) {
			count++
		}
	}
	return count
}

func (l *layout) measure() string {
	if l.count(func(m Member) bool { return m.Summary != nil && m.Summary.Task == models.Classification }) > 0 {
		return "share of wrong classes"
	}
	return "MSE ÷ variance"
}

// describeProgress says why some fits have no result. It is empty if all have one.
func (l *layout) describeProgress() string {
	done := l.count(func(m Member) bool { return m.Summary != nil })
	failed := l.count(func(m Member) bool { return m.Failure != "" })
	cancelled := l.count(func(m Member) bool { return m.Cancelled })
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
	return joinSentences(sentences...)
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
		if ranked[0].ranked[0].Spec.SplitColumn != "" {
			repeat = "seed"
		}
		sentences = append(sentences, fmt.Sprintf("The ranking uses only the %d of %s for which each ranked %s has a score.",
			len(l.shared), message.Count(len(l.repeats), repeat), noun))
	}
	if len(ranked) < len(l.groups) {
		sentences = append(sentences, message.Count(len(l.groups)-len(ranked), noun)+" cannot be ranked.")
	}
	return joinSentences(sentences...)
}

// describeSplits says which rows the fits hold out.
func (l *layout) describeSplits() string {
	if len(l.members) == 0 {
		return ""
	}
	if l.count(func(m Member) bool { return m.Summary != nil && m.Summary.Metrics.Test == nil }) > 0 {
		return "The table has no rows to hold out, so these are training errors."
	}
	first, last := l.members[0].Spec, l.members[len(l.members)-1].Spec
	seeds := fmt.Sprintf("seeds %d to %d", first.Seed, last.Seed)
	switch {
	case first.SplitColumn != "" && len(l.repeats) == 1:
		return fmt.Sprintf("Every fit holds out the rows that column %s marks as test.", message.Quote(first.SplitColumn))
	case first.SplitColumn != "":
		return fmt.Sprintf("Every fit holds out the rows that column %s marks as test, so %s change only the fits’ random choices.",
			message.Quote(first.SplitColumn), seeds)
	case len(l.repeats) == 1:
		return fmt.Sprintf("There is one random split: %s.", l.repeats[0])
	case first.Folds == 0:
		return fmt.Sprintf("Each of %s holds out its own random %s of the rows.", seeds, display.Percent(first.HeldOut()))
	case first.Fold == last.Fold:
		return fmt.Sprintf("Each of %s holds out its own random fold, one of %d.", seeds, first.Folds)
	case first.Seed == last.Seed:
		return fmt.Sprintf("The splits are %d-fold cross-validation, with seed %d.", first.Folds, first.Seed)
	}
	return fmt.Sprintf("The splits are %d-fold cross-validation, repeated with %s.", first.Folds, seeds)
}

func joinSentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

// listNames writes "a, b and c".
func listNames(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// sortByError orders items by their error, the lowest first and NaN last, and returns the names of those that tie for the
// lowest. Ties keep their order.
func sortByError[T any](items []T, describe func(T) (name string, err Float)) (leaders []string) {
	errorOf := func(item T) float64 {
		_, err := describe(item)
		if math.IsNaN(float64(err)) {
			return math.Inf(1)
		}
		return float64(err)
	}
	slices.SortStableFunc(items, func(a, b T) int {
		switch {
		case validate.Tied(errorOf(a), errorOf(b)):
			return 0
		case errorOf(a) < errorOf(b):
			return -1
		}
		return 1
	})
	for _, item := range items {
		name, err := describe(item)
		if validate.Tied(float64(err), errorOf(items[0])) {
			leaders = append(leaders, name)
		}
	}
	return leaders
}
