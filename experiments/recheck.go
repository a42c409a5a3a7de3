package experiments

import (
	"context"
	"slices"

	"basislab/models"
	"basislab/models/audit"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/table"
)

// Recheck adds to a stored result, in place, what an older one lacks: whether its
// model holds rows, which ranges a share may state, the audit over all rows, and
// how its table was read. Predictions for rows that were read rightly do not change.
//
// t is the result's table, or nil if there is none or it cannot be read. Then
// the rows that the detail keeps must serve.
func (r *Result) Recheck(ctx context.Context, t *table.Table, hadTable bool) error {
	m, d := r.Model, r.Detail
	kept := d.Train.Raw().Beside(d.Test.Raw())
	p := &problem{raw: kept, lines: slices.Concat(d.Train.Lines, d.Test.Lines), synthetic: d.Synthetic}
	p.y = Cast[float64](slices.Concat(d.Train.Target, d.Test.Target))
	if whole, ok := readWhole(m, t); ok {
		p = whole
		learnReading(m, t)
		m.HoldsRows = privacy.HoldsRows(m, p.raw)
	} else if hadTable && kept.Cols < r.Summary.Rows {
		m.HoldsRows = true // Nothing can show that it holds none of the other rows.
	}
	if !d.Synthetic {
		m.HoldsRows = privacy.HoldsRows(m, kept)
		d.Ranges = concealedRanges(m, append([][]float64{p.y}, p.raw.RowSlices()...))
	}
	if m.HoldsRows {
		r.Summary.HoldsRows = true
		r.Summary.Notes = append(r.Summary.Notes, holdsRowsNote.Text)
		d.Notes = append(d.Notes, holdsRowsNote)
	}

	var err error
	if d.Audit, err = p.auditOf(ctx, m, audit.Options{}); err != nil {
		return err
	}
	if r.Summary.Audit != nil {
		r.Summary.Audit = tallyOf(d.Audit)
	}
	return nil
}

// readWhole reads every row of a table through the model's columns, if it can.
func readWhole(m *models.Model, t *table.Table) (*problem, bool) {
	if t == nil {
		return nil, false
	}
	p, err := readAllRows(m, t)
	return p, err == nil
}

// learnReading records the table's conventions, unless there is nothing in them
// that a new table could be misread without. Then the model file stays as it is.
func learnReading(m *models.Model, t *table.Table) {
	c := t.Conventions()
	if len(c.Missing) > 0 || c.DateOrder != "" || c.Decimal == "comma" {
		m.Reading = c
	}
}

// concealedRanges returns the range of each of [models.Model.Variables] with no
// end on a single row's value, or nil if the model's own ranges are so already.
func concealedRanges(m *models.Model, columns [][]float64) [][2]Float {
	var ranges [][2]Float
	changed := false
	for i, v := range m.Variables() {
		low, high := v.Low, v.High
		if v.HasRange() {
			low, high = privacy.Conceal(low, high, dense.Present(columns[i]))
		}
		changed = changed || low != v.Low || high != v.High
		ranges = append(ranges, [2]Float{Float(low), Float(high)})
	}
	if !changed {
		return nil
	}
	return ranges
}

// ConcealRanges gives the model the ranges that a reader without the data may see, and reports whether that changed it.
func (r *Result) ConcealRanges() bool {
	if r.Detail == nil || r.Detail.Ranges == nil {
		return false
	}
	variables := []*models.Variable{&r.Model.Target}
	for i := range r.Model.Inputs {
		variables = append(variables, &r.Model.Inputs[i].Variable)
	}
	for i, v := range variables {
		v.Low = float64(r.Detail.Ranges[i][0])
		v.High = float64(r.Detail.Ranges[i][1])
	}
	return true
}
