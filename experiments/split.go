package experiments

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/table"
)

// LeastRowsToSplit is the smallest table that can spare a row for testing.
const LeastRowsToSplit = 10

// split sorts the rows that have a target into training and test rows.
func (p *problem) split(t *table.Table, spec Spec) error {
	rows := slices.DeleteFunc(dense.Indices(len(p.y)), func(r int) bool { return math.IsNaN(p.y[r]) })
	if missing := len(p.y) - len(rows); missing > 0 {
		p.note("Left out %s without a value for %s.", message.Count(missing, "row"), message.Quote(p.target.Name))
	}
	tested := make([]bool, len(p.y))
	switch {
	case spec.SplitColumn != "":
		if err := readSplit(tested, t, spec, rows); err != nil {
			return err
		}
	case spec.Folds > len(rows):
		return message.Errorf("%d rows cannot fill %d folds", len(rows), spec.Folds)
	case spec.Folds > 0:
		// Dealing the classes out in turn gives every fold its share of each.
		for i, r := range slices.Concat(p.shuffledGroups(rows, spec.Seed)...) {
			tested[r] = i%spec.Folds == spec.Fold
		}
	case *spec.Holdout > 0 && len(rows) < LeastRowsToSplit:
		p.note("With only %d rows, none is held out: the scores are on the training rows.", len(rows))
	default:
		holdOut(tested, p.shuffledGroups(rows, spec.Seed), *spec.Holdout)
	}
	for _, r := range rows {
		if tested[r] {
			p.test = append(p.test, r)
		} else {
			p.train = append(p.train, r)
		}
	}
	if len(p.train) < 2 {
		return message.Errorf("a fit needs at least 2 training rows, and the split leaves %d", len(p.train))
	}
	if spec.Holdout == nil || *spec.Holdout > 0 {
		p.noteLopsidedClasses()
	}
	return nil
}

func readSplit(tested []bool, t *table.Table, spec Spec, rows []int) error {
	column, err := t.Require(spec.SplitColumn)
	if err != nil {
		return err
	}
	if column == t.Find(spec.Target) {
		return message.Errorf("%s cannot be both the target and the split column", message.Quote(column.Name))
	}
	for _, r := range rows {
		cell := column.Text(r)
		if tested[r] = strings.EqualFold(cell, "test"); !tested[r] && !strings.EqualFold(cell, "train") {
			return message.Errorf("line %d, column %s: a split column holds only train and test, not %s", t.Lines[r], message.Quote(column.Name), message.Quote(cell))
		}
	}
	return nil
}

// shuffledGroups returns the rows in random order: all together, or class by class.
func (p *problem) shuffledGroups(rows []int, seed uint64) [][]int {
	rows = slices.Clone(rows)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] }) //nolint:gosec // repeatable by design
	if p.target.Levels != nil {
		return p.byClass(rows)
	}
	return [][]int{rows}
}

// holdOut marks a share of each group, and never its last row.
func holdOut(tested []bool, groups [][]int, share float64) {
	owed := 0.0 // carried over, so that small classes' shares add up
	for _, group := range groups {
		owed += share * float64(len(group))
		count := max(min(int(math.Round(owed)), len(group)-1), 0)
		for _, r := range group[:count] {
			tested[r] = true
		}
		owed -= float64(count)
	}
}

func (p *problem) byClass(rows []int) [][]int {
	groups := make([][]int, len(p.target.Levels))
	for _, r := range rows {
		groups[int(p.y[r])] = append(groups[int(p.y[r])], r)
	}
	return groups
}

func (p *problem) noteLopsidedClasses() {
	if p.target.Levels == nil {
		return
	}
	var untested, untrained []string
	train, test := p.byClass(p.train), p.byClass(p.test)
	for class, name := range p.target.Levels {
		if len(train[class]) == 0 {
			untrained = append(untrained, name)
		} else if len(test[class]) == 0 && (len(p.test) > 0 || len(train[class]) == 1) {
			untested = append(untested, name)
		}
	}
	if untested != nil {
		p.privateNote("Class %s stayed in training and was not tested.", message.QuoteList(untested))
	}
	if untrained != nil {
		p.privateNote("Class %s has no training row, so it cannot be learned.", message.QuoteList(untrained))
	}
}
