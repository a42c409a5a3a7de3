package equivalence

import (
	"slices"
	"testing"

	"basislab/models/audit"
)

func TestAFilterChoosesUnitsAndOrdersThem(t *testing.T) {
	units := []Unit{
		{Verdict: audit.Dead},
		{Verdict: audit.Linear, On: 0.9, Width: 3, Error: 0.05},
		{Verdict: audit.Multiscale, On: 0.1, Width: 0.3, Error: 0.4},
		{Verdict: audit.Multiscale, On: 0.4, Width: 0.5, Error: 0.2},
	}
	for k, share := range []Float{0, 0.2, 0.5, 0.3} {
		units[k].Index = k
		units[k].Number = k
		units[k].Share = share
	}
	labels := [][]string{nil, {"The prism", "a prism"}, {"prism 3"}, {"light"}}
	for _, c := range []struct {
		filter Filter
		want   []int
	}{
		{Filter{}, []int{2, 3, 1, 0}},
		{Filter{Order: "closest"}, []int{1, 3, 2, 0}},
		{Filter{Order: "index"}, []int{0, 1, 2, 3}},
		{Filter{Verdict: audit.Multiscale, Order: "widest"}, []int{3, 2}},
		{Filter{On: Range{Low: 0.2}, Width: Range{High: 1}}, []int{3}},
		{Filter{Search: "1, 3"}, []int{3, 1}},
		{Filter{Search: `"3"`}, []int{2}},
		{Filter{Search: "PRISM"}, []int{1, 2}},
		{Filter{Search: "shadow"}, []int{}},
	} {
		got := c.filter.apply(units, func(u Unit) []string { return labels[u.Index] })
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v chooses %v, want %v", c.filter, got, c.want)
		}
	}
}
