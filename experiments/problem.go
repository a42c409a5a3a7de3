package experiments

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// problem is a table as a spec reads it.
type problem struct {
	inputs      []models.Variable
	target      models.Variable
	raw         dense.Matrix // inputs × every row of the table
	y           []float64
	lines       []int32
	train, test []int
	notes       []message.Note
	// invented marks rows that stand in for a table.
	invented bool
	threads  int // for scoring
}

// Check reports the fault, if there is one, that would keep a spec from
// running on a table. It returns about how many bytes the fit will take.
func Check(t *table.Table, spec Spec) (int, error) {
	spec, _, err := spec.Normalise()
	if err != nil {
		return 0, err
	}
	p, err := newProblem(t, spec)
	if err != nil {
		return 0, err
	}
	return p.memory(), nil
}

// memory estimates the bytes that a fit, or the adoption of a model, takes at its peak.
func (p *problem) memory() int {
	const (
		// tableCopies is how many copies of the rows, as a network sees them, are held at once.
		tableCopies = 4
		// workingRows stands for the synthetic rows and the candidate networks, each a vector over the features.
		workingRows = 4000
		// A method with a unit on each row holds three square matrices. Least squares holds one over the
		// features for each part of the rows. Neither forms a matrix with a side longer than largestSide.
		rowSquares, featureSquares, largestSide = 3, 16, 2048
	)
	width := 1 + len(p.target.Levels)
	for _, v := range p.inputs {
		width += max(len(v.Levels), 1)
	}
	rowSide := min(len(p.train), largestSide)
	featureSide := min(width, rowSide)
	squares := max(rowSquares*rowSide*rowSide, featureSquares*featureSide*featureSide)
	return 8 * ((tableCopies*len(p.y)+workingRows)*width + squares)
}

func newProblem(t *table.Table, spec Spec) (*problem, error) {
	p := &problem{lines: t.Lines, notes: slices.Clone(t.Notes)}
	chosen := map[*table.Column]table.Type{}
	for _, name := range slices.Sorted(maps.Keys(spec.Columns)) {
		column, err := t.Require(name)
		if err != nil {
			return nil, err
		}
		chosen[column] = spec.Columns[name]
	}
	target, err := t.Require(spec.Target)
	if err != nil {
		return nil, err
	}
	if chosen[target] == Ignore {
		delete(chosen, target)
	}
	if err := p.readTarget(target, cmp.Or(chosen[target], target.Type)); err != nil {
		return nil, err
	}
	if err := p.split(t, spec); err != nil {
		return nil, err
	}
	if !dense.Varies(dense.Pick(p.y, p.train)) {
		return nil, message.Errorf("the target %s never varies in the training rows, so there is nothing to learn", message.Quote(target.Name))
	}
	var values [][]float64
	for _, column := range t.Columns {
		if column == target || chosen[column] == Ignore || spec.SplitColumn != "" && column == t.Find(spec.SplitColumn) {
			continue
		}
		if reason := column.Unusable(); reason != "" && (chosen[column] == "" || column.IsSplit()) {
			p.privateNote("Left out %s: %s.", message.Quote(column.Name), reason)
			continue
		}
		raw, err := p.readInput(column, cmp.Or(chosen[column], column.Type))
		if err != nil {
			return nil, err
		}
		if raw != nil {
			values = append(values, raw)
		}
	}
	if len(values) == 0 {
		return nil, message.Errorf("no column is left to predict %s from: the others are ignored, constant, or name the rows", message.Quote(target.Name))
	}
	p.raw = dense.FromRows(values...)
	return p, nil
}

func (p *problem) note(format string, args ...any) {
	p.notes = append(p.notes, message.Notef(format, args...))
}

// privateNote is for a note that tells of a row, or of a column that is not in the model.
func (p *problem) privateNote(format string, args ...any) {
	p.notes = append(p.notes, message.Note{Text: fmt.Sprintf(format, args...), Private: true})
}

// read returns a column as a variable, with its raw values.
func (p *problem) read(column *table.Column, as table.Type) (models.Variable, []float64, error) {
	v := models.Variable{Name: column.Name, Unit: column.Unit, Type: as}
	if as != table.Category {
		if err := column.Question(as); err != nil {
			return v, nil, err
		}
		if as == table.Number {
			v.Unit = column.NumberUnit()
		}
		raw, err := column.Values(as)
		return v, raw, err
	}
	levels := column.Levels()
	if len(levels.Names) > table.MaxLevels {
		return v, nil, message.Errorf("column %s has %d categories; the limit is %d", message.Quote(v.Name), len(levels.Names), table.MaxLevels)
	}
	v.Levels, p.notes = levels.Names, append(p.notes, levels.Notes...)
	return v, levels.Codes, nil
}

// maxClasses bounds the work of a fit, which grows with rows × units × classes.
const maxClasses = 200

func (p *problem) readTarget(column *table.Column, as table.Type) (err error) {
	if as == table.Date {
		return message.Errorf("the target %s holds dates; it must hold numbers or classes", message.Quote(column.Name))
	}
	if p.target, p.y, err = p.read(column, as); err != nil {
		return err
	}
	switch classes := len(p.target.Levels); {
	case !slices.ContainsFunc(p.y, func(v float64) bool { return !math.IsNaN(v) }):
		return message.Errorf("the target %s has no values", message.Quote(column.Name))
	case !dense.Varies(p.y):
		return message.Errorf("the target %s never varies, so there is nothing to learn", message.Quote(column.Name))
	case classes > maxClasses || classes > 20 && 2*classes > len(p.y):
		return message.Errorf("the target %s has %d different values in %d rows: too many for classes, and they are not all numbers", message.Quote(column.Name), classes, len(p.y))
	}
	return nil
}

// readInput adds an input and returns its raw values, or nil if training has none.
func (p *problem) readInput(column *table.Column, as table.Type) ([]float64, error) {
	v, raw, err := p.read(column, as)
	if err != nil {
		return nil, err
	}
	gaps, firstGap, trained := 0, 0, make([]bool, len(v.Levels))
	for _, r := range p.train {
		if math.IsNaN(raw[r]) {
			gaps, firstGap = gaps+1, cmp.Or(firstGap, int(p.lines[r]))
		} else if v.Levels != nil {
			trained[int(raw[r])] = true
		}
	}
	if gaps == len(p.train) {
		p.privateNote("Left out %s: it has no value in the training rows.", message.Quote(v.Name))
		return nil, nil
	}
	if gaps > 0 {
		p.privateNote("Filled %s in %s with the average; the first is on line %d.", message.Count(gaps, "missing training value"), message.Quote(v.Name), firstGap)
	}
	if slices.Contains(trained, false) { // a level that only test rows have is new to the model
		codes, all := make([]float64, len(trained)), v.Levels
		v.Levels = nil
		for level, name := range all {
			if codes[level] = models.NewLevel; trained[level] {
				codes[level], v.Levels = float64(len(v.Levels)), append(v.Levels, name)
			}
		}
		for r, level := range raw {
			if !math.IsNaN(level) {
				raw[r] = codes[int(level)]
			}
		}
	}
	p.inputs = append(p.inputs, v)
	return raw, nil
}
