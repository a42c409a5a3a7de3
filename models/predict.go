package models

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"basislab/models/dense"
	"basislab/models/table"
)

// Predictions are a model's answers for a table.
type Predictions struct {
	// Answers is as [Model.Interpret] gives it.
	Answers dense.Matrix
	// Lower and Upper bound a 90% interval. They are nil for a model that has none.
	Lower, Upper []float64
	// Notes says, row by row, why an answer deserves less trust.
	Notes []string
}

// Predict answers for each row of a table, whose columns are matched by name.
func (m *Model) Predict(t *table.Table) (*Predictions, error) {
	raw, err := m.Inputs.Read(t)
	if err != nil {
		return nil, err
	}
	scores := m.Scores(raw)
	p := &Predictions{Answers: m.Interpret(scores), Notes: make([]string, raw.Cols)}
	if r := slices.IndexFunc(scores.Data, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); r >= 0 {
		return nil, table.Errorf("line %d: the prediction overflows", t.Lines[r%raw.Cols])
	}
	if m.Interval != nil {
		p.Lower, p.Upper = m.Bounds(raw, scores.Data)
	}
	for i, in := range m.Inputs {
		column := t.Find(in.Name)
		for r, v := range raw.Row(i) {
			if caution := in.caution(v, column, r); caution != "" {
				p.note(r, caution)
			}
		}
	}
	for from, to := range dense.Blocks(raw.Cols) {
		if m.Sphere == nil {
			break
		}
		for r, square := range m.Inputs.Features(raw.ColRange(from, to)).ColumnSquares() {
			if m.Sphere.Misses(square) {
				p.note(from+r, "the row is off the model's sphere")
			}
		}
	}
	return p, nil
}

func (p *Predictions) note(row int, text string) {
	p.Notes[row] = strings.TrimPrefix(p.Notes[row]+"; "+text, "; ")
}

func (in *Input) caution(value float64, column *table.Column, row int) string {
	switch {
	case math.IsNaN(value):
		return in.Name + " is missing and was filled in"
	case in.Type == table.Category && value == NewLevel:
		return fmt.Sprintf("%s has the new category %s and was taken as average", in.Name, table.Quote(column.Text(row)))
	case in.HasRange() && (value < in.Low || value > in.High):
		return in.Name + " is outside the training range"
	}
	return ""
}
