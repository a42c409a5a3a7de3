package experiments

import (
	"math"
	"slices"

	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/table"
)

// LeastRowsToSplit is the smallest table that can spare a row for testing.
const LeastRowsToSplit = 10

// leastTrainingRows is the fewest rows over which a target can vary.
const leastTrainingRows = 2

// split sorts the rows that have a target into training and test rows.
func (p *problem) split(t *table.Table, spec Spec) error {
	rows := validate.Rows{Indices: presentRows(p.y), Y: p.y, Classes: len(p.target.Levels)}
	missing := len(p.y) - len(rows.Indices)
	if missing > 0 {
		p.note("Left out %s without a value for %s.", message.Count(missing, "row"), message.Quote(p.target.Name))
	}
	split, err := p.chooseSplit(rows, t, spec)
	if err != nil {
		return err
	}
	p.train, p.test = split.Train, split.Test
	if len(p.train) < leastTrainingRows {
		return message.Errorf("a fit needs at least %d training rows, and the split leaves %d", leastTrainingRows, len(p.train))
	}
	wantsTestRows := spec.Holdout == nil || *spec.Holdout > 0
	if wantsTestRows && rows.Classes > 0 {
		p.noteOneSidedClasses(rows)
	}
	return nil
}

// presentRows lists the rows whose value is not missing.
func presentRows(values []float64) []int {
	return slices.DeleteFunc(dense.Indices(len(values)), func(r int) bool { return math.IsNaN(values[r]) })
}

// chooseSplit makes the kind of split that a spec asks for.
func (p *problem) chooseSplit(rows validate.Rows, t *table.Table, spec Spec) (validate.Split, error) {
	count := len(rows.Indices)
	switch {
	case spec.SplitColumn != "":
		return splitByColumn(rows, t, spec)
	case spec.Folds > count:
		return validate.Split{}, message.Errorf("%d rows cannot fill %d folds", count, spec.Folds)
	case spec.Folds > 0:
		return rows.Fold(spec.Fold, spec.Folds, spec.Seed), nil
	case spec.HeldOut() > 0 && count < LeastRowsToSplit:
		p.note("With only %d rows, none is held out: the scores are on the training rows.", count)
		return validate.Split{Train: rows.Indices}, nil
	}
	return rows.Holdout(spec.HeldOut(), spec.Seed), nil
}

func splitByColumn(rows validate.Rows, t *table.Table, spec Spec) (validate.Split, error) {
	column, err := t.Require(spec.SplitColumn)
	if err != nil {
		return validate.Split{}, err
	}
	if column == t.Find(spec.Target) {
		return validate.Split{}, message.Errorf("%s cannot be both the target and the split column", message.Quote(column.Name))
	}
	return rows.ByColumn(t, column)
}

// noteOneSidedClasses names the classes that lack test rows or training rows.
func (p *problem) noteOneSidedClasses(rows validate.Rows) {
	train := rows.ByClass(p.train)
	test := rows.ByClass(p.test)
	var untested, untrained []string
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
