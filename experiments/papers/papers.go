// Package papers reproduces the published tables: each is a list of ordinary
// specs, and a way to set their results beside the printed figures.
package papers

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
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

	key string // in published.json
	// plan is nil for a table that needs no fit.
	plan   func(Tables, repeats) Plan
	report func(r *Report, table printed, outcomes []Outcome) error
}

// All lists the reproductions: the memo's, then the slides'.
var All = []*Reproduction{memoTable1, memoTable2, memoTable3, cfa, small, pumadyn8, pumadyn32, classification}

// Find returns the reproduction of a name.
func Find(name string) (*Reproduction, error) {
	var names []string
	for _, r := range All {
		if names = append(names, r.Name); r.Name == name {
			return r, nil
		}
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

// repeats shortens a protocol for the quick version.
type repeats struct{ quick bool }

func (r repeats) of(full int) int {
	if r.quick {
		return max(full/7, 1)
	}
	return full
}

// Plan lists the fits. The quick version has fewer repeats, and leaves out the largest tables.
func (r *Reproduction) Plan(tables Tables, quick bool) (Plan, error) {
	if r.Instant() {
		return Plan{}, nil
	}
	plan := r.plan(tables, repeats{quick})
	if len(plan.Batches) == 0 {
		return plan, message.Errorf("%s needs the table %s, which is published at %s", r.Name, r.Sources[0].Name, r.Sources[0].Address)
	}
	if quick {
		plan.Notes = append(plan.Notes, QuickNote)
	}
	plan.Public = !slices.ContainsFunc(plan.Batches, func(b Batch) bool { return !r.IsPublic(b.CSV) })
	for _, batch := range plan.Batches {
		for i := range batch.Fits {
			spec, _, err := batch.Fits[i].Spec.Normalise()
			if batch.Fits[i].Spec = spec; err != nil {
				return plan, err
			}
		}
	}
	return plan, nil
}

// Run makes every fit of the plan in this process, and tells of each that ends.
func (r *Reproduction) Run(ctx context.Context, plan Plan, threads int, tell func(done, all int)) (*Report, error) {
	var fits []Fit
	var tables []func() (*table.Table, error)
	for _, batch := range plan.Batches {
		read := sync.OnceValues(func() (*table.Table, error) { return table.Read(strings.NewReader(batch.CSV), table.Options{}) })
		fits, tables = append(fits, batch.Fits...), append(tables, slices.Repeat([]func() (*table.Table, error){read}, len(batch.Fits))...)
	}
	outcomes, done := make([]Outcome, len(fits)), new(atomic.Int64)
	parallel.Each(parallel.WithThreads(ctx, threads), len(fits), func(i int) {
		if ctx.Err() != nil {
			return
		}
		t, err := tables[i]()
		var result *experiments.Result
		if err == nil {
			result, err = experiments.Run(ctx, t, fits[i].Spec, experiments.Options{})
		}
		if outcomes[i].Trial = fits[i].Trial; err != nil {
			outcomes[i].Failure = err.Error()
		} else {
			outcomes[i].Summary, outcomes[i].Open = &result.Summary, func() (*experiments.Result, error) { return result, nil }
		}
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

// stream is the random numbers of one repeat of one table. The repeat is also the fit's seed.
func stream(name string, repeat int) *rand.Rand {
	var seed [32]byte
	copy(seed[:], fmt.Sprint(repeat, " ", name))
	return rand.New(rand.NewChaCha8(seed)) //nolint:gosec // repeatable by design
}

// sheet builds a table whose columns are split, x1, x2, … and y.
type sheet struct{ csv strings.Builder }

func (s *sheet) String() string { return s.csv.String() }

func (s *sheet) addCells(part string, inputs []string, y string) {
	if s.csv.Len() == 0 {
		s.csv.WriteString("split")
		for i := range inputs {
			s.csv.WriteString(",x" + strconv.Itoa(i+1))
		}
		s.csv.WriteString(",y\n")
	}
	s.csv.WriteString(part + "," + strings.Join(inputs, ",") + "," + y + "\n")
}

func (s *sheet) add(part string, y float64, x ...float64) { s.addCells(part, texts(x), text(y)) }

func text(v float64) string { return strconv.FormatFloat(v, 'e', -1, 64) }

func texts(values []float64) (cells []string) {
	for _, v := range values {
		cells = append(cells, text(v))
	}
	return cells
}

// onSplit is the spec of a fit on a sheet.
func onSplit(repeat int) experiments.Spec {
	return experiments.Spec{Target: "y", SplitColumn: "split", Seed: uint64(repeat)}
}
