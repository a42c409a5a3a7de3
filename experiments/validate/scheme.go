package validate

import (
	"slices"

	"basislab/models/dense"
	"basislab/models/fit/mixed"
)

// Kind says what is held out, and so which claim a score makes.
type Kind string

// The kinds of validation: on new rows, on new groups, on later rows, and on the rows that a column marks.
const (
	ByRows   Kind = "rows"
	ByGroups Kind = "groups"
	ByTime   Kind = "time"
	ByColumn Kind = "column"
)

// Scheme is a way to hold rows out. The zero value holds them out one by one.
type Scheme struct {
	Kind Kind
	// Groups or Times, whichever the kind needs, has a value for every row of the table.
	Groups []int
	Times  []float64
}

// sets lists the rows that stay together: each group, or each moment in the order of time, or each row alone.
func (s Scheme) sets(rows []int) [][]int {
	var sets [][]int
	switch s.Kind {
	case ByGroups:
		sets = mixed.Runs(dense.Pick(s.Groups, rows))
	case ByTime:
		sets = mixed.Runs(dense.Pick(s.Times, rows))
	default:
		return slices.Collect(slices.Chunk(rows, 1))
	}
	for i, positions := range sets {
		sets[i] = dense.Pick(rows, positions)
	}
	return sets
}

// Units numbers, from 0, the parts of some tested rows whose errors can be taken for independent: the rows, their
// groups, or stretches of time in their order.
func (s Scheme) Units(rows []int) []int {
	if s.Kind != ByGroups && s.Kind != ByTime {
		return dense.Indices(len(rows))
	}
	blocks := mixed.Dependence{Groups: s.Groups, Times: s.Times}.Pick(rows).Blocks()
	units := make([]int, len(rows))
	for unit, positions := range mixed.Runs(blocks) {
		for _, at := range positions {
			units[at] = unit
		}
	}
	return units
}
