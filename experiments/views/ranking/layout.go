package ranking

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/experiments/validate"
	"basislab/models"
)

// layout sets members out by group and by repeat. A repeat is a split and a seed, which every group's fits have alike.
type layout struct {
	members []member
	// groups and repeats are in the order in which they were planned.
	groups  []*group
	repeats []string
	// shared are the repeats for which every ranked group has a score.
	shared []string
}

// group is the fits of one recipe, or of one start of a race.
type group struct {
	name string
	fits map[string]member // by repeat
	// ranked holds its fits on the shared repeats, in their order. It is nil if the group cannot be ranked.
	ranked []member
}

func newLayout(members []member) *layout {
	l := &layout{members: members}
	byName := map[string]*group{}
	for _, m := range members {
		if byName[m.Group] == nil {
			byName[m.Group] = &group{name: m.Group, fits: map[string]member{}}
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
	l.findSharedRepeats()
	return l
}

// repeatOf names a member's repeat. Runs that were compared afterwards, one to a group, need only share their split.
func (l *layout) repeatOf(m member) string {
	if m.Spec.SplitColumn == "" || len(l.members) == len(l.groups) {
		return m.Spec.Split()
	}
	return fmt.Sprintf("%s, seed %d", m.Spec.Split(), m.Spec.Seed)
}

// findSharedRepeats finds the repeats to rank on. Splits differ in how hard they are, so errors are comparable only over
// the same ones. Groups join in falling order of their number of scores, and one that would leave no repeat stays unranked.
func (l *layout) findSharedRepeats() {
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
func (g *group) each(figure func(member) float64) []float64 {
	figures := make([]float64, len(g.ranked))
	for i, m := range g.ranked {
		figures[i] = figure(m)
	}
	return figures
}

func (g *group) mean(figure func(member) float64) float64 {
	return stat.Mean(g.each(figure), nil)
}

// median is the mean of the middle two, if there is an even number of fits.
func (g *group) median(figure func(member) float64) float64 {
	sorted := slices.Sorted(slices.Values(g.each(figure)))
	n := len(sorted)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

func (l *layout) count(holds func(member) bool) (count int) {
	for _, m := range l.members {
		if holds(m) {
			count++
		}
	}
	return count
}

// measure names the error by which the fits are ranked.
func (l *layout) measure() string {
	if l.count(func(m member) bool { return m.Summary != nil && m.Summary.Task == models.Classification }) > 0 {
		return "share of wrong classes"
	}
	return "MSE ÷ variance"
}

// rankable is a line of a ranking.
type rankable interface {
	nameAndError() (string, Float)
}

// sortByError orders items by their error, the lowest first and NaN last, and returns the names of those that tie for the
// lowest. Ties keep their order.
func sortByError[T rankable](items []T) (leaders []string) {
	orderOf := func(item T) float64 {
		_, err := item.nameAndError()
		if math.IsNaN(float64(err)) {
			return math.Inf(1)
		}
		return float64(err)
	}
	slices.SortStableFunc(items, func(a, b T) int {
		if validate.Tied(orderOf(a), orderOf(b)) {
			return 0
		}
		return cmp.Compare(orderOf(a), orderOf(b))
	})
	for _, item := range items {
		name, err := item.nameAndError()
		if validate.Tied(float64(err), orderOf(items[0])) {
			leaders = append(leaders, name)
		}
	}
	return leaders
}
