package experiments

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"basislab/experiments/structure"
	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
	"basislab/models/table/limits"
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
	link        fit.LinkChoice
	// fewIntegers marks a target that is fitted as a number, though it could be codes for classes.
	fewIntegers bool

	structure *structure.Structure
	labels    *fit.Labels
	// scheme is how the test rows were chosen.
	scheme validate.Scheme
	// smallTable is the table itself if it is cross-validated, kept for a recipe that refuses so many rows. Otherwise it is nil.
	smallTable *table.Table
	// synthetic marks rows that were drawn at random, to stand in for a table.
	synthetic bool
	// targetless marks a table of inputs alone. Like synthetic rows, it has the model's own predictions as y.
	targetless bool
	// trainedElsewhere marks the problem of an imported network.
	trainedElsewhere bool
}

// hasTarget reports whether there is anything to score a model against.
func (p *problem) hasTarget() bool { return !p.synthetic && !p.targetless }

func (p *problem) isInput(name string) bool {
	return slices.ContainsFunc(p.inputs, func(v models.Variable) bool { return v.Name == name })
}

// crossValidates reports whether every row trains the model, and other fits are scored.
func (p *problem) crossValidates() bool { return p.smallTable != nil }

// Check reports the fault, if there is one, that would keep a spec from
// running on a table. It returns about how many bytes the fit will take.
func Check(t *table.Table, spec Spec) (int, error) {
	spec, _, err := spec.Normalise()
	if err != nil {
		return 0, err
	}
	p, err := newProblem(context.Background(), t, spec)
	if err != nil {
		return 0, err
	}
	return p.memory(), nil
}

// memory estimates the bytes that fitting or evaluating a model takes at its peak.
func (p *problem) memory() int {
	const (
		// tableCopies is how many copies of the rows, as a network sees them, are held at once.
		tableCopies = 4
		// workingRows stands for the synthetic rows and the candidate networks, each a vector over the features.
		workingRows = 4000
		// A method with a unit on each row holds three square matrices. Least squares holds one over the
		// features for each part of the rows. Neither forms a matrix with a side longer than largestSide.
		rowSquares     = 3
		featureSquares = 16
		largestSide    = 2048

		bytesPerNumber = 8
	)
	width := 1 + len(p.target.Levels)
	for _, v := range p.inputs {
		width += max(len(v.Levels), 1)
	}
	rowSide := min(len(p.train), largestSide)
	featureSide := min(width, rowSide)
	squares := max(rowSquares*rowSide*rowSide, featureSquares*featureSide*featureSide)
	fitsAtOnce := 1
	if p.crossValidates() {
		fitsAtOnce = validate.FitsAtOnce
	}
	return fitsAtOnce * bytesPerNumber * ((tableCopies*len(p.y)+workingRows)*width + squares)
}

// newProblem reads the columns, finds their structure, and splits the rows. The training rows then decide the inputs' levels.
func newProblem(ctx context.Context, t *table.Table, spec Spec) (*problem, error) {
	chosen, err := chosenTypes(t, spec)
	if err != nil {
		return nil, err
	}
	target, err := t.Require(spec.Target)
	if err != nil {
		return nil, err
	}
	if chosen[target] == Ignore {
		delete(chosen, target)
	}
	p := &problem{lines: t.Lines, notes: slices.Clone(t.Notes), link: spec.Link}
	if err := p.readTarget(target, chosen[target], spec.Link); err != nil {
		return nil, err
	}
	search, err := p.newSearch(t, spec)
	if err != nil {
		return nil, err
	}
	search.Types = chosen
	if err := p.readInputs(without(search.Columns, labelColumn(search.Group.Column, chosen)), chosen); err != nil {
		return nil, err
	}
	if err := p.findStructure(ctx, search); err != nil {
		return nil, err
	}
	if err := p.split(t, spec); err != nil {
		return nil, err
	}
	if !dense.Varies(dense.Pick(p.y, p.train)) {
		return nil, message.Errorf("the target %s never varies in the training rows, so there is nothing to learn",
			message.Quote(target.Name))
	}
	return p, p.trimInputs(t, chosen)
}

// labelColumn returns a column of groups if it only labels them, and so is no input. A measurement, such as a
// patient's weight, can mark the groups and still be one.
func labelColumn(group *table.Column, chosen map[*table.Column]table.Type) *table.Column {
	if group == nil || cmp.Or(chosen[group], group.Type) == table.Category || structure.HoldsCodes(group) {
		return group
	}
	return nil
}

// chosenTypes finds the columns whose type a spec overrides.
func chosenTypes(t *table.Table, spec Spec) (map[*table.Column]table.Type, error) {
	chosen := map[*table.Column]table.Type{}
	for _, name := range slices.Sorted(maps.Keys(spec.Columns)) {
		column, err := t.Require(name)
		if err != nil {
			return nil, err
		}
		chosen[column] = spec.Columns[name]
	}
	return chosen, nil
}

func without(columns []*table.Column, others ...*table.Column) []*table.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(column *table.Column) bool { return slices.Contains(others, column) })
}

func (p *problem) note(format string, args ...any) {
	p.notes = append(p.notes, message.Notef(format, args...))
}

// privateNote is for a note that tells of a row, or of a column that is not in the model.
func (p *problem) privateNote(format string, args ...any) {
	p.notes = append(p.notes, message.PrivateNotef(format, args...))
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
	if len(levels.Names) > limits.MaxLevels {
		return v, nil, message.Errorf("column %s has %d categories; the limit is %d",
			message.Quote(v.Name), len(levels.Names), limits.MaxLevels)
	}
	v.Levels = levels.Names
	p.notes = append(p.notes, levels.Notes...)
	return v, levels.Codes, nil
}

// readInputs makes an input of each column that can serve as one. Choosing a type for a column that seems unusable,
// such as the rows' numbers, puts it back, unless it marks a split.
func (p *problem) readInputs(columns []*table.Column, chosen map[*table.Column]table.Type) error {
	var values [][]float64
	for _, column := range columns {
		if chosen[column] == Ignore {
			continue
		}
		reason := column.Unusable()
		if reason != "" && (chosen[column] == "" || column.IsSplit()) {
			p.privateNote("Left out %s: %s.", message.Quote(column.Name), reason)
			continue
		}
		input, raw, err := p.read(column, cmp.Or(chosen[column], column.Type))
		if err != nil {
			return err
		}
		p.inputs = append(p.inputs, input)
		values = append(values, raw)
	}
	if len(values) == 0 {
		return p.errNoInputs()
	}
	p.raw = dense.FromRows(values...)
	return nil
}

func (p *problem) errNoInputs() error {
	const text = "no column is left to predict %s from: the others are ignored, constant, or name the rows or their groups"
	return message.Errorf(text, message.Quote(p.target.Name))
}

// trimInputs leaves out the groups' label, and the inputs and levels that no training row has.
func (p *problem) trimInputs(t *table.Table, chosen map[*table.Column]table.Type) error {
	var label *table.Column
	if p.labels != nil {
		label = labelColumn(t.Find(p.labels.Column), chosen)
	}
	var kept []int
	for i, input := range p.inputs {
		if label != nil && input.Name == label.Name {
			continue
		}
		gaps, firstLine := p.trainingGaps(p.raw.Row(i))
		if gaps == len(p.train) {
			p.privateNote("Left out %s: it has no value in the training rows.", message.Quote(input.Name))
			continue
		}
		if gaps > 0 {
			p.privateNote("Filled %s in %s with the average; the first is on line %d.",
				message.Count(gaps, "missing training value"), message.Quote(input.Name), firstLine)
		}
		if input.Levels != nil {
			p.inputs[i].Levels = p.keepTrainedLevels(input.Levels, p.raw.Row(i))
		}
		kept = append(kept, i)
	}
	if len(kept) == 0 {
		return p.errNoInputs()
	}
	if len(kept) < len(p.inputs) {
		p.inputs = dense.Pick(p.inputs, kept)
		p.raw = p.raw.PickRows(kept)
	}
	return nil
}

// trainingGaps counts the training rows in which a value is missing, and finds the line of the first.
func (p *problem) trainingGaps(raw []float64) (gaps, firstLine int) {
	for _, r := range p.train {
		if math.IsNaN(raw[r]) {
			gaps++
			firstLine = cmp.Or(firstLine, int(p.lines[r]))
		}
	}
	return gaps, firstLine
}

// keepTrainedLevels returns the levels that some training row has, and numbers raw by them, in place.
// Any other level is new to the model.
func (p *problem) keepTrainedLevels(levels []string, raw []float64) []string {
	trained := make([]bool, len(levels))
	for _, r := range p.train {
		if !math.IsNaN(raw[r]) {
			trained[int(raw[r])] = true
		}
	}
	if !slices.Contains(trained, false) {
		return levels
	}
	var kept []string
	codes := slices.Repeat([]float64{models.NewLevel}, len(levels))
	for level, name := range levels {
		if trained[level] {
			codes[level] = float64(len(kept))
			kept = append(kept, name)
		}
	}
	for r, level := range raw {
		if !math.IsNaN(level) {
			raw[r] = codes[int(level)]
		}
	}
	return kept
}
