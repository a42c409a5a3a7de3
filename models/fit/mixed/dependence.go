package mixed

import (
	"cmp"
	"slices"

	"basislab/models/dense"
)

// Dependence says which rows may share an error. At most one field is set, and the zero value is independent rows.
type Dependence struct {
	// Groups numbers each row's group, from 0.
	Groups []int
	// Times holds when each row was measured, with no gaps. Only their order counts.
	Times []float64
}

// IsZero reports whether the rows are independent.
func (d Dependence) IsZero() bool { return d.Groups == nil && d.Times == nil }

// Pick returns the dependence among the listed rows.
func (d Dependence) Pick(rows []int) Dependence {
	if d.Groups != nil {
		d.Groups = dense.Pick(d.Groups, rows)
	}
	if d.Times != nil {
		d.Times = dense.Pick(d.Times, rows)
	}
	return d
}

// stretches is how many parts of about equal size stand in for groups, where rows follow one another in time.
const stretches = 20

// Blocks labels the rows that an inner split must keep together: each group, or each stretch of time.
func (d Dependence) Blocks() []int {
	if d.Times == nil {
		return d.Groups
	}
	blocks := make([]int, len(d.Times))
	before := 0
	for _, moment := range d.sets() {
		for _, r := range moment {
			blocks[r] = before * stretches / len(d.Times)
		}
		before += len(moment)
	}
	return blocks
}

// sets lists the rows of each group, or those of each moment in the order of time.
func (d Dependence) sets() [][]int {
	if d.Times != nil {
		return Runs(d.Times)
	}
	return Runs(d.Groups)
}

// Runs lists the positions of each distinct key, in the order of the keys.
func Runs[K cmp.Ordered](keys []K) [][]int {
	order := dense.Indices(len(keys))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	var runs [][]int
	from := 0
	for to := 1; to <= len(order); to++ {
		if to == len(order) || keys[order[to]] != keys[order[from]] {
			runs = append(runs, order[from:to:to])
			from = to
		}
	}
	return runs
}

// sampleRows is plenty to tell one covariance from the next.
const sampleRows = 2000

// Sample returns a bounded number of rows, with their neighbours: whole groups, or the latest stretch of time.
func (d Dependence) Sample() []int {
	sets := d.sets()
	rows := len(d.Groups) + len(d.Times)
	if rows <= sampleRows {
		return dense.Indices(rows)
	}
	// A few huge groups, or moments, each give only some of their rows.
	const leastSets = 100
	mostEach := sampleRows / min(len(sets), leastSets)
	if d.Groups != nil {
		wanted := max(len(sets)*sampleRows/rows, leastSets)
		sets = dense.Pick(sets, dense.Spaced(len(sets), wanted))
	}
	var sample []int
	for _, set := range slices.Backward(sets) {
		sample = append(sample, dense.Pick(set, dense.Spaced(len(set), mostEach))...)
		if len(sample) >= sampleRows {
			break
		}
	}
	return sample
}

// shape is the two numbers that decide a covariance, for any rows.
type shape struct {
	// share is the part of the error's variance that rows have in common.
	share float64
	// persistence is the correlation of the shared error from one moment to the next. Groups have none.
	persistence float64
}

// covariance is the correlation matrix V of the rows' errors.
type covariance interface {
	// whiten multiplies each row of m, in place, by a matrix W with WᵀW = V⁻¹, and returns ln det V.
	whiten(m dense.Matrix) (logDet float64)
	// decorrelate takes from each error, in place, what the other rows' errors predict of it. What is left is uncorrelated.
	decorrelate(errors []float64)
	// times returns V·x.
	times(x []float64) []float64
}

// covariance returns that of some shape over the given sets of rows.
func (d Dependence) covariance(sets [][]int, s shape) covariance {
	if d.Times != nil {
		return drift{moments: sets, shape: s}
	}
	return intercepts{groups: sets, share: s.share}
}

// shapes lists the covariances to choose from. The first is that of independent rows.
func (d Dependence) shapes(sets int) []shape {
	if d.Times != nil {
		return driftShapes(sets)
	}
	return interceptShapes()
}
