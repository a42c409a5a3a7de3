package experiments

import (
	"context"
	"slices"
	"time"

	"basislab/experiments/inspect"
	"basislab/experiments/structure"
	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/privacy"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Evaluate makes a result of a given model, converting it first if to is not nil. The spec gives the split.
// Without a table there are no scores, and the plots are drawn over synthetic rows.
func Evaluate(
	ctx context.Context, m *models.Model, t *table.Table, spec Spec, to *sphere.Conversion, options Options,
) (*Result, error) {
	start := time.Now()
	p, err := newGivenProblem(ctx, m, t, spec)
	if err != nil {
		return nil, err
	}
	if err := options.reserve(p); err != nil {
		return nil, err
	}
	p.trainedElsewhere = spec.Model == importer.Imported
	var report *ConversionReport
	if to == nil {
		m.HoldsRows = privacy.HoldsRows(m, p.tableRows())
	} else {
		unitNumbers := m.Ranks(p.raw.PickCols(p.trainSample(m, spec.Seed)))
		rows := inspect.Table{Raw: p.tableRows(), Y: p.trueTarget()}
		converted, err := Convert(parallel.WithThreads(ctx, options.Threads), m, rows, *to, unitNumbers)
		if err != nil {
			return nil, err
		}
		m = converted.Model
		report = &converted.Report
		p.notes = append(p.notes, converted.Notes...)
	}
	r, err := p.result(ctx, &fit.Fitted{Model: m}, p.judgeOnTestRows(ctx, m), spec, options, start)
	if err != nil {
		return nil, err
	}
	r.Summary.Conversion = report
	return r, nil
}

// tableRows returns the raw inputs that came from a table, which for synthetic rows is none.
func (p *problem) tableRows() dense.Matrix {
	if p.synthetic {
		return dense.New(len(p.inputs), 0)
	}
	return p.raw
}

// trueTarget returns the raw target that came from a table, or nil.
func (p *problem) trueTarget() []float64 {
	if !p.hasTarget() {
		return nil
	}
	return p.y
}

// ReadRows reads a table's inputs as a model does, and none for a nil table.
// It reads the target too, if the table has one that the model could predict.
func ReadRows(m *models.Model, t *table.Table) (inspect.Table, error) {
	rows := inspect.Table{Raw: dense.New(len(m.Inputs), 0)}
	if t == nil {
		return rows, nil
	}
	t, err := m.AsInTraining(t)
	if err != nil {
		return rows, err
	}
	y, err := m.Target.Read(t)
	if err == nil && len(presentRows(y)) > 0 && targetKindOf(m.Target).firstImpossible(y) < 0 {
		rows.Y = y
	}
	rows.Raw, err = m.Inputs.Read(t)
	return rows, err
}

// Audit audits a model on a table or, if that is nil, on assumed rows.
func Audit(ctx context.Context, m *models.Model, t *table.Table, options audit.Options) (*inspect.Audit, error) {
	if !inspect.CanAudit(m) {
		return nil, message.Errorf("the network has no sigmoid, nor any unit like the ReLU, so there is nothing to audit")
	}
	p, err := readAllRows(m, t)
	if err != nil {
		return nil, err
	}
	return p.auditOf(ctx, m, options)
}

// newGivenProblem reads a table through a model's own columns. Without a table, it draws synthetic rows.
func newGivenProblem(ctx context.Context, m *models.Model, t *table.Table, spec Spec) (*problem, error) {
	p := &problem{target: m.Target, inputs: m.Variables()[1:], link: spec.Link, structure: new(structure.Structure)}
	if t == nil {
		p.drawSyntheticRows(m)
		return p, nil
	}
	t, err := m.AsInTraining(t)
	if err != nil {
		return nil, err
	}
	p.lines = t.Lines
	p.notes = slices.Clone(t.Notes)
	if p.raw, err = m.Inputs.Read(t); err != nil {
		return nil, err
	}
	if t.Find(m.Target.Name) == nil {
		p.targetless = true
		p.standInForTarget(m)
		p.note("The table has no column for the target, %s, so there are no scores, "+
			"and the plots show the network's own answers in its place.",
			message.Quote(m.Target.Name))
		return p, nil
	}
	if p.y, err = m.Target.Read(t); err != nil {
		return nil, err
	}
	r := targetKindOf(m.Target).firstImpossible(p.y)
	if r >= 0 {
		cell := t.Find(m.Target.Name).Text(r)
		return nil, message.Errorf("line %d, column %s: %s is none of the network's classes, which are %s",
			t.Lines[r], message.Quote(m.Target.Name), message.Quote(cell), message.QuoteList(m.Target.Levels))
	}
	if spec.IsAutomatic() { // a given model cannot be cross-validated
		spec = spec.OnAllRows()
	}
	if err := p.findGivenStructure(ctx, t, spec); err != nil {
		return nil, err
	}
	if p.labels == nil && m.Groups.Read(t) != nil {
		p.labels = &fit.Labels{Column: m.Groups.Column, Names: m.Groups.Labels, Of: m.Groups.Read(t)}
	}
	return p, p.split(t, spec)
}

// findGivenStructure looks for groups and time only if the spec splits by them.
func (p *problem) findGivenStructure(ctx context.Context, t *table.Table, spec Spec) error {
	if spec.SplitBy != validate.ByGroups && spec.SplitBy != validate.ByTime {
		return nil
	}
	search, err := p.newSearch(t, spec)
	if err != nil {
		return err
	}
	if search.Types, err = chosenTypes(t, spec); err != nil {
		return err
	}
	return p.findStructure(ctx, search)
}

// readAllRows reads a table through a model's own columns, and holds no row out.
func readAllRows(m *models.Model, t *table.Table) (*problem, error) {
	return newGivenProblem(context.Background(), m, t, Spec{}.OnAllRows())
}

// syntheticRows is how many rows stand in for a table in the plots.
const syntheticRows = 1000

// drawSyntheticRows draws rows from the inputs' means and deviations, with the model's predictions as their target.
func (p *problem) drawSyntheticRows(m *models.Model) {
	p.synthetic = true
	p.raw = m.Inputs.SyntheticRows(syntheticRows)
	p.standInForTarget(m)
	p.lines = make([]int32, syntheticRows)
	p.note("There is no table, so the plots assume independent inputs, spread as the model's scaling says.")
}

// standInForTarget takes the model's own predictions for the target, and holds no row out.
func (p *problem) standInForTarget(m *models.Model) {
	p.y = targetKindOf(m.Target).pointPredictions(m.Interpret(m.Scores(p.raw)))
	p.train = dense.Indices(p.raw.Cols)
}
