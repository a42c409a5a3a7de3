package experiments

import (
	"context"
	"math"
	"slices"

	"basislab/experiments/structure"
	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/table"
)

// LeastRowsToSplit is the smallest table that can spare a row for testing.
const LeastRowsToSplit = 10

// leastTrainingRows is the fewest rows over which a target can vary.
const leastTrainingRows = 2

// newSearch reads what a spec says of groups and time. With a split column, only the training rows are searched.
func (p *problem) newSearch(t *table.Table, spec Spec) (*structure.Search, error) {
	s := &structure.Search{Table: t, Rows: presentRows(p.y), SplitBy: spec.SplitBy}
	s.Columns = without(t.Columns, t.Find(p.target.Name))
	if spec.SplitColumn != "" {
		split, err := splitByColumn(p.splittable(s.Rows), t, spec)
		if err != nil {
			return nil, err
		}
		s.Rows = split.Train
		s.Columns = without(s.Columns, t.Find(spec.SplitColumn))
	}
	var err error
	if s.Group, err = choiceOf(s, spec.Group, "group"); err != nil {
		return nil, err
	}
	s.Time, err = choiceOf(s, spec.Time, "time")
	return s, err
}

// choiceOf finds the column that the user named for a role.
func choiceOf(s *structure.Search, name, role string) (structure.Choice, error) {
	if name == "" || name == NoColumn && s.Table.Find(name) == nil {
		return structure.Choice{IsNone: name == NoColumn}, nil
	}
	column, err := s.Table.Require(name)
	if err != nil {
		return structure.Choice{}, err
	}
	if !slices.Contains(s.Columns, column) {
		return structure.Choice{}, message.Errorf("%s is the target or the split column, so it cannot also be the %s",
			message.Quote(column.Name), role)
	}
	return structure.Choice{Column: column}, nil
}

// findStructure looks for groups and time, once the inputs are read.
func (p *problem) findStructure(ctx context.Context, s *structure.Search) error {
	p.structure = new(structure.Structure)
	if len(s.Rows) < leastTrainingRows {
		return nil
	}
	s.Task = p.table(0)
	found, err := s.Find(ctx)
	if err != nil {
		return err
	}
	p.structure = found
	p.labels = found.Labels()
	for _, sentence := range found.Describe() {
		p.note("%s", sentence)
	}
	return nil
}

// splittable returns some rows, ready to be split by the problem's scheme.
func (p *problem) splittable(rows []int) validate.Rows {
	return validate.Rows{Indices: rows, Y: p.y, Classes: len(p.target.Levels), Scheme: p.scheme}
}

// split sorts the rows that have a target into training and test rows.
func (p *problem) split(t *table.Table, spec Spec) error {
	kind := p.structure.Only()
	if spec.SplitColumn != "" && kind == validate.ByGroups && p.labels == nil { // they were sought in the training rows alone
		kind = validate.ByRows
	}
	p.scheme = p.structure.Scheme(kind)
	rows := p.splittable(presentRows(p.y))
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
	if wantsTestRows && rows.Classes > 0 && !p.crossValidates() {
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
		return chooseFold(rows, spec)
	case (spec.IsAutomatic() || spec.HeldOut() > 0) && count < LeastRowsToSplit:
		p.note("With only %d rows, none is held out: the scores are on the training rows.", count)
		return validate.Split{Train: rows.Indices}, nil
	case spec.IsAutomatic() && count <= validate.MostCrossValidated:
		p.smallTable = t
		return validate.Split{Train: rows.Indices}, nil
	case spec.IsAutomatic():
		return rows.Holdout(DefaultHoldout, spec.Seed), nil
	}
	return rows.Holdout(spec.HeldOut(), spec.Seed), nil
}

func chooseFold(rows validate.Rows, spec Spec) (validate.Split, error) {
	splits := rows.Folds(spec.Folds, spec.Seed)
	if len(splits) < spec.Folds {
		const text = "split by %s, the rows fill only %d of %d folds"
		return validate.Split{}, message.Errorf(text, rows.Kind, len(splits), spec.Folds)
	}
	return splits[spec.Fold], nil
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
