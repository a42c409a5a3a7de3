package experiments

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Summary is what a fit came to.
type Summary struct {
	Task       string         `json:"task" enum:"regression,classification"`
	Rows       int            `json:"rows" doc:"The rows that have a target: training and test."`
	Inputs     []string       `json:"inputs"`
	Units      int            `json:"units"`
	Kinds      map[string]int `json:"kinds" doc:"The number of units of each kind."`
	Parameters int            `json:"parameters" doc:"The numbers that a point prediction needs, scaling aside."`
	Metrics    Metrics        `json:"metrics"`
	// Validation is nil for a run of the first release, and for a network without a table.
	Validation *Validation      `json:"validation,omitempty"`
	Finding    validate.Finding `json:"finding,omitempty" enum:"none,linear,nonlinear" doc:"Absent when no row was held out."`
	Notes      []string         `json:"notes"`

	HoldsRows        bool              `json:"holds_rows,omitempty" doc:"Whether the model's numbers give back rows, so that it can be shared only with the data."`
	TrainedElsewhere bool              `json:"trained_elsewhere,omitempty" doc:"Whether it was imported, so that which rows it has seen is unknown."`
	Conversion       *ConversionReport `json:"conversion,omitempty"`
	Audit            *sphere.Tally     `json:"audit,omitempty" doc:"For the fits of a study."`
}

// Provenance is what else decides a model, beside the file and the spec.
type Provenance struct {
	Version        string  `json:"version"`
	InstructionSet string  `json:"instruction_set"`
	Seconds        float64 `json:"seconds"`
}

// Result is a scored model.
type Result struct {
	Model      *models.Model
	Summary    Summary
	Provenance Provenance
	// Steps are the rounds of training.
	Steps []fit.Step
	// Detail is nil unless it was asked for.
	Detail *Detail
}

// Options say how to run. They never change the model.
type Options struct {
	Threads int
	Report  func(fit.Progress)
	// Detail asks for what the result pages draw.
	Detail bool
	// Audit asks for the count of sigmoids that are Gaussians.
	Audit bool
	// Reserve, if not nil, is told how many bytes a fit is about to take, and may wait or refuse.
	Reserve func(bytes int) error
	// Notes join the result's own.
	Notes []message.Note
}

// reserve asks for the memory that the work on a problem will take.
func (o Options) reserve(p *problem) error {
	if o.Reserve == nil {
		return nil
	}
	return o.Reserve(p.memory())
}

// Run fits a spec to a table, and validates the model. A fault in either is a [message.InputError].
func Run(ctx context.Context, t *table.Table, spec Spec, options Options) (*Result, error) {
	start := time.Now()
	spec, recipe, err := spec.Normalise()
	if err != nil {
		return nil, err
	}
	ctx = parallel.WithThreads(ctx, options.Threads)
	p, err := newProblem(ctx, t, spec)
	if err != nil {
		return nil, err
	}
	if err := options.reserve(p); err != nil {
		return nil, err
	}
	// This is the table's last use, so that a large one's text can be freed during the fit.
	reading := t.Conventions()
	f := newFitter(p, recipe, spec, options.Report)
	fitted, err := f.fitDelivered(ctx)
	if p.crossValidates() && errors.As(err, new(fit.LimitError)) { // the recipe may still take four fifths of the rows
		spec.Holdout = new(DefaultHoldout)
		return Run(ctx, p.smallTable, spec, options)
	}
	if err != nil {
		return nil, err
	}
	fitted.Model.Reading = reading
	judged, err := f.validate(ctx, fitted.Model)
	if err != nil {
		return nil, err
	}
	return p.result(ctx, fitted, judged, spec, options, start)
}

// table is every row of the table, as a recipe takes them. It works on the threads of its context.
func (p *problem) table(seed uint64) fit.Task {
	return fit.Task{
		Inputs:     p.inputs,
		Target:     p.target,
		Raw:        p.raw,
		Y:          p.y,
		Dependence: p.structure.Dependence(),
		Labels:     p.labels,
		Link:       p.link,
		Seed:       seed,
	}
}

var holdsRowsNote = message.Notef("Some of this model's weights are rows of the table, " +
	"so its file and its exports hold those rows. " +
	"It can be shared only with the data, and any link without the data is stopped.")

// result scores a model beside the mean and the linear baseline, and adds what the options ask for.
func (p *problem) result(
	ctx context.Context, fitted *fit.Fitted, j *judgement, spec Spec, options Options, start time.Time,
) (*Result, error) {
	m := fitted.Model
	p.nameEvent(m)
	ctx = parallel.WithThreads(ctx, options.Threads)
	p.notes = slices.Concat(options.Notes, p.notes, fitted.Notes)
	if m.HoldsRows {
		p.notes = append(p.notes, holdsRowsNote)
	}
	r := &Result{Model: m, Summary: p.summarise(m), Steps: fitted.Steps}
	if !p.synthetic {
		if err := p.judge(ctx, r, j, spec); err != nil {
			return nil, err
		}
	}
	r.Provenance = Provenance{
		Version:        Version(),
		InstructionSet: models.InstructionSet(),
		Seconds:        time.Since(start).Seconds(),
	}
	if options.Detail {
		r.Detail = p.detail(ctx, fitted, spec.Seed)
		r.Detail.Classes = p.classReport(ctx, m, j.quoted)
		r.Detail.HeldOut = p.heldOut(ctx, j, spec.Seed)
	}
	if err := p.audit(ctx, r, options); err != nil {
		return nil, err
	}
	return r, ctx.Err()
}

// audit adds the sigmoids' errors to the detail, and their tally to the summary, as far as the options ask.
func (p *problem) audit(ctx context.Context, r *Result, options Options) error {
	var on *models.Sphere
	var gaussians int
	switch {
	case options.Detail:
		on = r.Detail.Sphere
		gaussians = AuditedGaussians
	case options.Audit:
		on = sphere.Around(r.Model, p.raw)
		gaussians = 1 // A tally needs no more.
	default:
		return nil
	}
	audits, err := Audit(ctx, r.Model, on, p.raw, gaussians)
	if err != nil {
		return err
	}
	if options.Detail {
		r.Detail.Audit = audits
	}
	if options.Audit {
		r.Summary.Audit = new(Tally(r.Model, on, audits))
	}
	return nil
}

func (p *problem) summarise(m *models.Model) Summary {
	s := Summary{
		Task:       m.Task(),
		Units:      m.Network.Units(),
		Kinds:      fit.CountUnits(m.Network),
		Parameters: m.Parameters(),
		Notes:      []string{},
		HoldsRows:  m.HoldsRows,
	}
	if !p.synthetic {
		s.Rows = len(p.train) + len(p.test)
	}
	for _, in := range m.Inputs {
		s.Inputs = append(s.Inputs, in.Name)
	}
	for _, note := range p.notes {
		s.Notes = append(s.Notes, note.Text)
	}
	return s
}

// Version is the program's version, as the Go toolchain stamped it.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
