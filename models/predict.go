package models

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"basislab/internal/message"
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
	// TableNotes says how the table was read.
	TableNotes []message.Note

	threshold *Threshold
}

// RowReader returns the reader of a file to predict for. It keeps every row, so that the answers line up with the file.
func (m *Model) RowReader(options table.Options) table.Reader {
	names := make([]string, len(m.Inputs))
	for i, in := range m.Inputs {
		names[i] = in.Name
	}
	return table.Reader{Options: options, Training: m.Reading, Names: names, EveryRow: true}
}

// AsInTraining returns a table with its values read as those of the model's training table were, where neither a
// setting nor the table itself says otherwise. It refuses numbers that are written with another unit.
func (m *Model) AsInTraining(t *table.Table) (*table.Table, error) {
	t = t.Under(m.Reading)
	for _, in := range m.Inputs {
		column, err := t.Require(in.Name)
		if err != nil {
			return nil, err
		}
		if in.Type != table.Number {
			continue
		}
		if err := column.CheckUnit(in.Unit); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Predict answers for each row of a table, whose columns are matched by name and read as in training.
func (m *Model) Predict(t *table.Table) (*Predictions, error) {
	t, err := m.AsInTraining(t)
	if err != nil {
		return nil, err
	}
	raw, err := m.Inputs.Read(t)
	if err != nil {
		return nil, err
	}
	scores := m.Scores(raw)
	known := m.Groups.Read(t)
	m.Groups.AddOffsets(scores, known)
	if err := checkFinite(scores, t.Lines); err != nil {
		return nil, err
	}
	p := &Predictions{Answers: m.Interpret(scores), Notes: make([]string, raw.Cols), TableNotes: t.Notes}
	if err := checkFinite(p.Answers, t.Lines); err != nil { // a link, or the target's scale, can overflow a finite score
		return nil, err
	}
	if m.Interval != nil {
		p.Lower, p.Upper = m.Bounds(raw, scores.Data, known)
	}
	p.noteInputs(m.Inputs, t, raw)
	for r, label := range known {
		if label == NewLevel {
			p.Notes[r] = joinNotes(p.Notes[r], m.Groups.Column+" is new, so it has no offset of its own")
		}
	}
	if slices.ContainsFunc(m.Layers(), Layer.canExclude) {
		p.noteRowsOffSphere(m, raw)
	}
	return p, nil
}

// checkFinite names the line of the first score that is not finite.
func checkFinite(scores dense.Matrix, lines []int32) error {
	for i, score := range scores.Data {
		if !dense.IsFinite(score) {
			return message.Errorf("line %d: the prediction overflows", lines[i%scores.Cols])
		}
	}
	return nil
}

// maxCautions keeps the notes on a wide table of gaps from outgrowing the table itself.
const maxCautions = 10

// noteInputs gives each row a note on its gaps, new categories and values outside the training range.
func (p *Predictions) noteInputs(inputs Inputs, t *table.Table, raw dense.Matrix) {
	columns := make([]*table.Column, len(inputs))
	for i, in := range inputs {
		columns[i] = t.Find(in.Name)
	}
	var cautions []string
	for r := range raw.Cols {
		cautions = cautions[:0]
		gaps := 0
		for i := range inputs {
			value := raw.At(i, r)
			if math.IsNaN(value) {
				gaps++
			}
			caution := inputs[i].caution(value, columns[i], r)
			if caution != "" {
				cautions = append(cautions, caution)
			}
		}
		note := joinCautions(cautions)
		if gaps > 1 && gaps == len(inputs) {
			note = "every input is missing and was filled in"
		}
		if gaps > 0 && t.IsSummary(r) {
			note = joinNotes("the row looks like a total or a remark", note)
		}
		p.Notes[r] = note
	}
}

func joinCautions(cautions []string) string {
	if len(cautions) <= maxCautions {
		return strings.Join(cautions, "; ")
	}
	rest := "and " + message.Count(len(cautions)-maxCautions, "more input")
	return joinNotes(strings.Join(cautions[:maxCautions], "; "), rest)
}

// joinNotes adds a remark to a note, which may be empty.
func joinNotes(note, remark string) string {
	if note == "" {
		return remark
	}
	return note + "; " + remark
}

func (p *Predictions) noteRowsOffSphere(m *Model, raw dense.Matrix) {
	for from, to := range dense.Blocks(raw.Cols) {
		for r, isOff := range offSphere(m.Layers(), m.Inputs.Features(raw.ColRange(from, to))) {
			if isOff {
				p.Notes[from+r] = joinNotes(p.Notes[from+r], "the row is off the model's sphere")
			}
		}
	}
}

// caution says what is doubtful about the input's raw value in one row of a column, or returns "".
func (in *Input) caution(value float64, column *table.Column, row int) string {
	switch {
	case math.IsNaN(value):
		return in.Name + " is missing and was filled in"
	case in.Type == table.Category && value == NewLevel:
		return fmt.Sprintf("%s has the new category %s and was taken as average", in.Name, message.Quote(column.Text(row)))
	case in.HasRange() && (value < in.Low || value > in.High):
		return in.Name + " is outside the training range"
	}
	return ""
}
