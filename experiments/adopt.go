package experiments

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/exchange"
	"basislab/models/fit"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Adopt makes a result of a model that exists already, converting it first if
// to is not nil. The spec gives the split. Without a table there are no scores,
// and the plots are drawn over invented rows.
func Adopt(ctx context.Context, m *models.Model, t *table.Table, spec Spec, to *sphere.Conversion, options Options) (*Result, error) {
	started := time.Now()
	p, err := newGivenProblem(m, t, spec)
	if err != nil {
		return nil, err
	}
	var report *ConversionReport
	if to != nil {
		raw, numbers := p.raw, m.Ranks(p.raw.PickCols(p.trainSample(m, spec.Seed)))
		if t == nil {
			raw = dense.New(len(m.Inputs), 0)
		}
		converted, err := Convert(ctx, m, raw, *to, numbers)
		if err != nil {
			return nil, err
		}
		m, report, p.notes = converted.Model, &converted.Report, append(p.notes, converted.Notes...)
	}
	r, err := p.conclude(ctx, &fit.Fitted{Model: m}, spec, options, started)
	if err == nil {
		r.Summary.Conversion, r.Summary.TrainedElsewhere = report, spec.Model == exchange.Imported
	}
	return r, err
}

// Attach readies an imported network for a table, which may be nil. It names
// the inputs and the target, by default after the table's columns, and records
// their ranges there.
func Attach(network *exchange.Import, t *table.Table, inputs []string, target string) error {
	m := network.Model
	if target == "" && t != nil && t.Find(m.Target.Name) == nil {
		target = t.Columns[len(t.Columns)-1].Name
	}
	if target != "" {
		m.Target.Name = target
	}
	if len(inputs) == 0 && t != nil && !network.Named {
		inputs = inputsOf(t, m)
		network.Notes = append(network.Notes, table.Notef("The file does not name its inputs, so they were taken in the table's order: %s.", table.QuoteList(inputs)))
	}
	if len(inputs) > 0 {
		if err := network.NameInputs(inputs); err != nil {
			return err
		}
	}
	if t == nil {
		return nil
	}
	p, err := newGivenProblem(m, t, Spec{Holdout: new(0.0)})
	if err != nil {
		return err
	}
	for i := range m.Inputs {
		learnRange(&m.Inputs[i].Variable, p.raw.Row(i))
	}
	learnRange(&m.Target, p.y)
	if m.Sphere != nil && m.Sphere.Map == models.Normalise {
		m.Sphere.Radius = max(math.Sqrt(stat.Mean(m.Inputs.Features(p.raw).ColumnSquares(), nil)), 1e-9)
	}
	return nil
}

// inputsOf lists the columns beside the target, less the unusable ones if that gives the right number.
func inputsOf(t *table.Table, m *models.Model) []string {
	var all, usable []string
	for _, c := range t.Columns {
		if c != t.Find(m.Target.Name) && !c.IsSplit() {
			if all = append(all, c.Name); c.Unusable() == "" {
				usable = append(usable, c.Name)
			}
		}
	}
	if len(usable) == len(m.Inputs) {
		return usable
	}
	return all
}

func learnRange(v *models.Variable, raw []float64) {
	if present := slices.DeleteFunc(slices.Clone(raw), math.IsNaN); v.Levels == nil && !v.HasRange() && len(present) > 0 {
		v.Low, v.High = fit.RoundOutwards(floats.Min(present), floats.Max(present))
	}
}

// newGivenProblem reads a table through a model's own columns.
func newGivenProblem(m *models.Model, t *table.Table, spec Spec) (_ *problem, err error) {
	p := &problem{target: m.Target, inputs: m.Variables()[1:]}
	if t == nil {
		p.invent(m)
		return p, nil
	}
	p.lines, p.notes = t.Lines, slices.Clone(t.Notes)
	if p.raw, err = m.Inputs.Read(t); err != nil {
		return nil, err
	}
	if p.y, err = m.Target.Read(t); err != nil {
		return nil, err
	}
	if r := slices.Index(p.y, models.NewLevel); r >= 0 && m.Classifies() {
		return nil, table.Errorf("line %d, column %s: %s is none of the network's classes, which are %s",
			t.Lines[r], table.Quote(m.Target.Name), table.Quote(t.Find(m.Target.Name).Text(r)), table.QuoteList(m.Target.Levels))
	}
	return p, p.split(t, spec)
}

// invent draws rows from the inputs' means and deviations, with the model's answers as their target.
func (p *problem) invent(m *models.Model) {
	const rows = 1000
	p.invented, p.raw, p.train, p.lines = true, m.Inputs.Invent(rows), dense.Indices(rows), make([]int32, rows)
	answers := m.Interpret(m.Scores(p.raw))
	if p.y = answers.Row(0); m.Classifies() {
		for r, class := range models.Likeliest(answers) {
			p.y[r] = float64(class)
		}
	}
	p.note("There is no table, so the plots assume independent inputs, spread as the model's scaling says.")
}
