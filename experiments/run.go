package experiments

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"basislab/experiments/inspect"
	"basislab/experiments/number"
	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
	"basislab/models/unit"
)

// Float is a number that JSON can always hold.
type Float = number.Float

// Cast copies numbers between float64 and [Float].
func Cast[To, From ~float64](values []From) []To { return number.Cast[To](values) }

// Summary is what a fit came to.
type Summary struct {
	Task       string         `json:"task" enum:"regression,classification,block"`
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
	Audit            *audit.Tally      `json:"audit,omitempty" doc:"For the fits of a study."`
	Layers           int               `json:"layers,omitempty" doc:"The number of hidden layers of a deep model."`
	Block            *BlockShape       `json:"block,omitempty" doc:"For a captured block."`
}

// Provenance is what else decides a model, beside the file and the spec.
type Provenance struct {
	Version        string  `json:"version"`
	InstructionSet string  `json:"instruction_set"`
	Seconds        float64 `json:"seconds"`
}

func provenanceSince(start time.Time) Provenance {
	return Provenance{Version: Version(), InstructionSet: models.InstructionSet(), Seconds: time.Since(start).Seconds()}
}

// Result is a scored model, or what became of a captured block.
type Result struct {
	// Model is nil for a block. BlockFile is then its converted file, or empty if it was only audited.
	Model      *models.Model
	BlockFile  []byte
	Summary    Summary
	Provenance Provenance
	// Steps are the rounds of training.
	Steps []fit.Step
	// Detail is nil unless it was asked for.
	Detail *Detail
}

// File returns the model file, or a block's.
func (r *Result) File() ([]byte, error) {
	if r.Model == nil {
		return r.BlockFile, nil
	}
	return r.Model.Encode()
}

// HoldsRows reports whether the weights give back rows of the data.
func (r *Result) HoldsRows() bool { return r.Summary.HoldsRows || r.Model != nil && r.Model.HoldsRows }

// Features is the most inputs that one of the model's networks has, from which the memory of its views is estimated.
func (r *Result) Features() (most int) {
	if r.Model == nil {
		return 0
	}
	for _, layer := range r.Model.Layers() {
		most = max(most, layer.Network.Inputs)
	}
	return most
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

// reportStage tells of the progress of work that has no steps of training.
func (o Options) reportStage(stage string, fraction float64) {
	if o.Report != nil {
		o.Report(fit.Progress{Stage: stage, Fraction: fraction})
	}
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
	image := inspect.FindImage(t, p.target.Name, p.isInput)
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
	fitted.Model.Image = image.Over(fitted.Model.Inputs)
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
	if p.hasTarget() {
		if err := p.judge(ctx, r, j, spec); err != nil {
			return nil, err
		}
	}
	r.Provenance = provenanceSince(start)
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

// audit adds an audit to the detail, and the tally of its sigmoids to the summary, as far as the options ask.
func (p *problem) audit(ctx context.Context, r *Result, options Options) error {
	if !options.Detail && !options.Audit {
		return nil
	}
	how := audit.Options{VerdictsOnly: !options.Detail}
	if r.Summary.TrainedElsewhere { // A fit's progress bar is full by now.
		how.Report = options.reportStage
	}
	found, err := p.auditOf(ctx, r.Model, how)
	if err != nil {
		return err
	}
	if options.Detail {
		r.Detail.Audit = found
	}
	if options.Audit {
		r.Summary.Audit = tallyOf(found)
	}
	return nil
}

// auditOf returns nil for a model that has no unit to audit.
func (p *problem) auditOf(ctx context.Context, m *models.Model, options audit.Options) (*inspect.Audit, error) {
	if !inspect.CanAudit(m) {
		return nil, nil //nolint:nilnil // That is no error.
	}
	return inspect.Model(ctx, m, inspect.Table{Raw: p.raw, Lines: p.lines, Y: p.trueTarget(), IsAssumed: p.synthetic}, options)
}

func tallyOf(found *inspect.Audit) *audit.Tally {
	if found == nil {
		return new(audit.Tally)
	}
	return new(found.Layers[0].Tally())
}

func (p *problem) summarise(m *models.Model) Summary {
	s := Summary{
		Task:       m.Task(),
		Kinds:      CountUnits(m),
		Parameters: m.Parameters(),
		Notes:      []string{},
		HoldsRows:  m.HoldsRows,

		TrainedElsewhere: p.trainedElsewhere,
	}
	s.Units = m.Network.Units()
	if !m.IsShallow() {
		s.Layers = len(m.HiddenLayers())
		s.Units = 0
		for _, count := range s.Kinds {
			s.Units += count
		}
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

// CountUnits counts a model's hidden units by kind. The linear units that carry a deep model's skip connections are only wiring.
func CountUnits(m *models.Model) map[string]int {
	if m.IsShallow() {
		return fit.CountUnits(m.Network)
	}
	counts := map[string]int{}
	for _, layer := range dense.Pick(m.Layers(), m.HiddenLayers()) {
		for _, b := range layer.Network.Blocks {
			counts[b.Kind.Name()] += b.Units
		}
	}
	delete(counts, unit.Linear.Name())
	return counts
}

// Version is the program's version, as the Go toolchain stamped it.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
