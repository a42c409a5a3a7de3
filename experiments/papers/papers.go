package papers

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"basislab/experiments"
	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models/table"
)

// Reproduction is one published table, and our protocol for it.
type Reproduction struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Measure string `json:"measure"`
	// Protocol is what the source says, and Assumptions is what we add where it is silent.
	Protocol    []string  `json:"protocol"`
	Assumptions []string  `json:"assumptions"`
	Sources     []*Source `json:"sources,omitempty" doc:"The outside tables that it takes."`

	// key names the table in published.json.
	key string
	// plan is nil for a table that needs no fit.
	plan   func(Tables, repeats) Plan
	report func(r *Report, table printedTable, outcomes []Outcome) error
}

// All lists the reproductions: the memo's, then the slides'.
var All = []*Reproduction{memoTable1, memoTable2, memoTable3, cfa, small, pumadyn8, pumadyn32, classification}

// Find returns the reproduction of a name.
func Find(name string) (*Reproduction, error) {
	var names []string
	for _, r := range All {
		if r.Name == name {
			return r, nil
		}
		names = append(names, r.Name)
	}
	return nil, message.Errorf("there is no reproduction %s; they are %s", message.Quote(name), strings.Join(names, ", "))
}

// Credit names the published table.
func (r *Reproduction) Credit() string { return published()[r.key].Source }

// Instant reports whether it needs no fit.
func (r *Reproduction) Instant() bool { return r.plan == nil }

// Plan is the fits of a reproduction, table by table.
type Plan struct {
	Batches []Batch
	Notes   []string
	// Public is set if every batch is generated, or comes from a known public table.
	Public bool
}

// Batch is a table, as CSV, with the fits on it.
type Batch struct {
	Name, CSV string
	Fits      []Fit
}

// Fit is an ordinary spec, with its place in the published table.
type Fit struct {
	Spec  experiments.Spec
	Trial Trial
}

// Trial says which figure a run contributes to.
type Trial struct {
	Row    string `json:"row"`
	Column string `json:"column,omitempty"`
	Repeat int    `json:"repeat"`
	// Norms holds Σy² and max|y| of the training rows, then of the test rows, by which the memo divides.
	Norms []float64 `json:"norms,omitempty"`
}

// Shown reports whether this is the run behind its cell, which keeps what its pages draw.
func (t Trial) Shown() bool { return t.Repeat == 0 }

// Outcome is a trial that has ended.
type Outcome struct {
	Trial
	RunID string
	// Summary is nil if the fit failed.
	Summary *experiments.Summary
	Failure string
	Open    func() (*experiments.Result, error)
}

func trainError(o Outcome) float64 { return float64(o.Summary.Metrics.Train.Error()) }

// repeats shortens a protocol for the quick version.
type repeats struct{ quick bool }

// quickDivisor is how many times fewer repeats the quick version has.
const quickDivisor = 7

// of returns the number of repeats to make, where the protocol has full.
func (r repeats) of(full int) int {
	if r.quick {
		return max(full/quickDivisor, 1)
	}
	return full
}

// Plan lists the fits. The quick version has fewer repeats, and leaves out the largest tables.
func (r *Reproduction) Plan(tables Tables, quick bool) (Plan, error) {
	if r.Instant() {
		return Plan{}, nil
	}
	plan := r.plan(tables, repeats{quick: quick})
	if len(plan.Batches) == 0 {
		source := r.Sources[0]
		return plan, message.Errorf("%s needs the table %s, which is published at %s", r.Name, source.Name, source.Address)
	}
	if quick {
		plan.Notes = append(plan.Notes, QuickNote)
	}
	plan.Public = !slices.ContainsFunc(plan.Batches, func(b Batch) bool { return !r.IsPublic(b.CSV) })
	for _, batch := range plan.Batches {
		for i, f := range batch.Fits {
			spec, _, err := f.Spec.Normalise()
			if err != nil {
				return plan, err
			}
			batch.Fits[i].Spec = spec
		}
	}
	return plan, nil
}

// Run makes every fit of the plan in this process, and tells of each that ends.
func (r *Reproduction) Run(ctx context.Context, plan Plan, threads int, tell func(done, all int)) (*Report, error) {
	fits := plan.pendingFits()
	outcomes := make([]Outcome, len(fits))
	var done atomic.Int64
	parallel.Each(parallel.WithThreads(ctx, threads), len(fits), func(i int) {
		if ctx.Err() != nil {
			return
		}
		outcomes[i] = fits[i].run(ctx)
		tell(int(done.Add(1)), len(fits))
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	notes := slices.Clone(plan.Notes)
	if !plan.Public {
		notes = append(notes, UnknownTableNote)
	}
	return r.Report(outcomes, notes)
}

// pendingFit is a fit with the way to its table, which the first fit of a batch reads for them all.
type pendingFit struct {
	Fit
	table func() (*table.Table, error)
}

func (p *Plan) pendingFits() []pendingFit {
	var fits []pendingFit
	for _, batch := range p.Batches {
		read := sync.OnceValues(batch.read)
		for _, f := range batch.Fits {
			fits = append(fits, pendingFit{Fit: f, table: read})
		}
	}
	return fits
}

func (b Batch) read() (*table.Table, error) {
	return table.Read(strings.NewReader(b.CSV), table.Options{})
}

func (f pendingFit) run(ctx context.Context) Outcome {
	t, err := f.table()
	if err != nil {
		return Outcome{Trial: f.Trial, Failure: err.Error()}
	}
	result, err := experiments.Run(ctx, t, f.Spec, experiments.Options{})
	if err != nil {
		return Outcome{Trial: f.Trial, Failure: err.Error()}
	}
	open := func() (*experiments.Result, error) { return result, nil }
	return Outcome{Trial: f.Trial, Summary: &result.Summary, Open: open}
}
