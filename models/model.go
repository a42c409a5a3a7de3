package models

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"basislab/models/dense"
	"basislab/models/table"
)

// Model is a network with all that turns a user's rows into predictions.
type Model struct {
	Format int      `json:"format"`
	Recipe string   `json:"recipe"`
	Inputs Inputs   `json:"inputs"`
	Target Variable `json:"target"`
	// HoldsRows marks weights that are rows of the data, so the model cannot be shared without them.
	HoldsRows bool      `json:"holds_rows,omitempty"`
	Sphere    *Sphere   `json:"sphere,omitempty"`
	Network   Network   `json:"network"`
	Interval  *Interval `json:"interval,omitempty"`
}

// The two tasks.
const (
	Regression     = "regression"
	Classification = "classification"
)

// Classifies reports whether the target is a category.
func (m *Model) Classifies() bool { return m.Target.Type == table.Category }

// Task returns [Regression] or [Classification].
func (m *Model) Task() string {
	if m.Classifies() {
		return Classification
	}
	return Regression
}

// Parameters counts the numbers that a point prediction needs, scaling aside.
func (m *Model) Parameters() int { return m.Network.NeededSize() }

// Features returns the network's inputs for raw values (inputs × rows).
func (m *Model) Features(raw dense.Matrix) dense.Matrix {
	return m.Sphere.Apply(m.Inputs.Features(raw))
}

// Scores returns the network's outputs for raw values (inputs × rows).
func (m *Model) Scores(raw dense.Matrix) dense.Matrix {
	scores, pass := dense.New(m.Network.Outputs(), raw.Cols), Pass{Network: m.Network}
	var features dense.Matrix
	for from, to := range dense.Blocks(raw.Cols) {
		m.Inputs.encode(&features, raw.ColRange(from, to))
		pass.Forward(m.Sphere.Apply(features))
		scores.ColRange(from, to).Copy(pass.Outputs)
	}
	return scores
}

// Interpret turns scores into one row in the target's units, or into a row of
// probabilities for each class.
func (m *Model) Interpret(scores dense.Matrix) (answers dense.Matrix) {
	if m.Classifies() {
		Softmax(&answers, scores)
		return answers
	}
	answers = scores.Clone()
	for r, z := range answers.Data {
		answers.Data[r] = m.Target.Restore(z)
	}
	return answers
}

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

// Variables lists the target, then the inputs.
func (m *Model) Variables() []Variable {
	variables := []Variable{m.Target}
	for _, in := range m.Inputs {
		variables = append(variables, in.Variable)
	}
	return variables
}
