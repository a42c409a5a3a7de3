package experiments

import (
	"context"
	"runtime/debug"
	"slices"
	"time"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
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
	Notes      []string       `json:"notes"`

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

// Run fits a spec to a table and scores the model on the held-out rows. A
// fault in either is a [message.InputError].
func Run(ctx context.Context, t *table.Table, spec Spec, options Options) (*Result, error) {
	started := time.Now()
	spec, recipe, err := spec.Normalise()
	if err != nil {
		return nil, err
	}
	p, err := newProblem(t, spec)
	if err == nil && options.Reserve != nil {
		err = options.Reserve(p.memory())
	}
	if err != nil {
		return nil, err
	}
	reading := t.Conventions() // the table's last use, so that its text can be freed during the fit
	task := p.task(spec.Seed, options.Threads)
	task.Report = options.Report
	fitted, err := recipe.Fit(ctx, task, spec.Settings)
	if err != nil {
		return nil, err
	}
	fitted.Model.Reading = reading
	return p.conclude(ctx, fitted, spec, options, started)
}

func (p *problem) task(seed uint64, threads int) fit.Task {
	return fit.Task{Inputs: p.inputs, Target: p.target, Raw: p.raw.PickCols(p.train), Y: dense.Pick(p.y, p.train), Seed: seed, Threads: threads}
}

var holdsRowsNote = message.Notef("Some of this model's weights are rows of the table, so its file and its exports hold those rows. " +
	"It can be shared only with the data, and any link without the data is stopped.")

// conclude scores a model, beside the linear one.
func (p *problem) conclude(ctx context.Context, fitted *fit.Fitted, spec Spec, options Options, started time.Time) (*Result, error) {
	m := fitted.Model
	p.threads, p.notes = options.Threads, slices.Concat(options.Notes, p.notes, fitted.Notes)
	if m.HoldsRows {
		p.notes = append(p.notes, holdsRowsNote)
	}
	r := &Result{Model: m, Summary: p.summarise(m), Steps: fitted.Steps}
	if m.Recipe != recipes.Baseline.Name && !p.invented {
		yardstick, err := recipes.Baseline.Fit(ctx, p.task(spec.Seed, options.Threads), nil)
		if err != nil {
			return nil, err
		}
		if r.Summary.Metrics.Linear = p.score(yardstick.Model, p.test); len(p.test) == 0 {
			r.Summary.Metrics.Linear = p.score(yardstick.Model, p.train)
		}
	}
	r.Provenance = Provenance{Version(), models.InstructionSet(), time.Since(started).Seconds()}
	if options.Detail {
		r.Detail = p.detail(ctx, fitted, spec.Seed)
	}
	if err := p.audit(parallel.WithThreads(ctx, options.Threads), r, options); err != nil {
		return nil, err
	}
	return r, ctx.Err()
}

// audit adds the sigmoids' errors to the detail, and their tally to the summary, as far as the options ask.
func (p *problem) audit(ctx context.Context, r *Result, options Options) error {
	var on *models.Sphere
	gaussians := 1 // a tally needs no more
	switch {
	case options.Detail:
		on, gaussians = r.Detail.Sphere, AuditedGaussians
	case options.Audit:
		on = sphere.Around(r.Model, p.raw)
	default:
		return nil
	}
	audits, err := Audit(ctx, r.Model, on, p.raw, gaussians)
	if options.Detail {
		r.Detail.Audit = audits
	}
	if options.Audit {
		r.Summary.Audit = new(Tally(r.Model, on, audits))
	}
	return err
}

func (p *problem) summarise(m *models.Model) Summary {
	s := Summary{
		Task: m.Task(), Rows: len(p.train) + len(p.test), Units: m.Network.Units(), Kinds: fit.CountUnits(m.Network), Parameters: m.Parameters(),
		Metrics: Metrics{Train: p.score(m, p.train), Test: p.score(m, p.test)}, Notes: []string{}, HoldsRows: m.HoldsRows,
	}
	if p.invented {
		s.Rows, s.Metrics = 0, Metrics{}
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
