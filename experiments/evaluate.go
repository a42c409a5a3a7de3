package experiments

import (
	"context"
	"slices"
	"time"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/likelihood"
	"basislab/models/privacy"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Evaluate makes a result of a model that exists already, converting it first if
// to is not nil. The spec gives the split. Without a table there are no scores,
// and the plots are drawn over invented rows.
func Evaluate(ctx context.Context, m *models.Model, t *table.Table, spec Spec, to *sphere.Conversion, options Options) (*Result, error) {
	started := time.Now()
	p, err := newGivenProblem(m, t, spec)
	if err == nil && options.Reserve != nil {
		err = options.Reserve(p.memory())
	}
	if err != nil {
		return nil, err
	}
	rows := p.raw
	if p.invented {
		rows = dense.New(len(m.Inputs), 0)
	}
	var report *ConversionReport
	if to != nil {
		numbers := m.Ranks(p.raw.PickCols(p.trainSample(m, spec.Seed)))
		converted, err := Convert(parallel.WithThreads(ctx, options.Threads), m, rows, *to, numbers)
		if err != nil {
			return nil, err
		}
		m, report = converted.Model, &converted.Report
		p.notes = append(p.notes, converted.Notes...)
	} else {
		m.HoldsRows = privacy.HoldsRows(m, rows)
	}
	r, err := p.conclude(ctx, &fit.Fitted{Model: m}, spec, options, started)
	if err == nil {
		r.Summary.Conversion, r.Summary.TrainedElsewhere = report, spec.Model == importer.Imported
	}
	return r, err
}

// newGivenProblem reads a table through a model's own columns.
func newGivenProblem(m *models.Model, t *table.Table, spec Spec) (_ *problem, err error) {
	p := &problem{target: m.Target, inputs: m.Variables()[1:]}
	if t == nil {
		p.invent(m)
		return p, nil
	}
	if t, err = m.AsInTraining(t); err != nil {
		return nil, err
	}
	p.lines, p.notes = t.Lines, slices.Clone(t.Notes)
	if p.raw, err = m.Inputs.Read(t); err != nil {
		return nil, err
	}
	if p.y, err = m.Target.Read(t); err != nil {
		return nil, err
	}
	if r := slices.Index(p.y, models.NewLevel); r >= 0 && m.Classifies() {
		return nil, message.Errorf("line %d, column %s: %s is none of the network's classes, which are %s",
			t.Lines[r], message.Quote(m.Target.Name), message.Quote(t.Find(m.Target.Name).Text(r)), message.QuoteList(m.Target.Levels))
	}
	return p, p.split(t, spec)
}

// invent draws rows from the inputs' means and deviations, with the model's answers as their target.
func (p *problem) invent(m *models.Model) {
	const rows = 1000
	p.invented, p.raw, p.train, p.lines = true, m.Inputs.Invent(rows), dense.Indices(rows), make([]int32, rows)
	answers := m.Interpret(m.Scores(p.raw))
	if p.y = answers.Row(0); m.Classifies() {
		for r, class := range likelihood.Likeliest(answers) {
			p.y[r] = float64(class)
		}
	}
	p.note("There is no table, so the plots assume independent inputs, spread as the model's scaling says.")
}
