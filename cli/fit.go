package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

type fitCommand struct {
	Fit   specFlags `embed:""`
	Model string    `placeholder:"NAME" help:"${recipes}"`
	Units string    `placeholder:"N" help:"How many units; hybrid prunes to N, then trains all weights again."`
	Fold  int       `placeholder:"N" help:"With --folds, the one to hold out, from 0."`
	Out   string    `placeholder:"MODEL" help:"Write the model file here."`
}

// specFlags are what fit and compare share.
type specFlags struct {
	File        string            `arg:"" help:"The table, or - for standard input."`
	Target      string            `required:"" placeholder:"COLUMN" help:"The column to predict."`
	Set         map[string]string `placeholder:"NAME=VALUE" help:"Another setting of the model."`
	Seed        uint64            `placeholder:"N" help:"Decides the split and the fit (default 0)."`
	Holdout     *float64          `placeholder:"0.2" help:"The share of rows kept for testing; 0 trains on every row."`
	SplitColumn string            `placeholder:"NAME" help:"A column of train and test, in place of --holdout."`
	Folds       int               `placeholder:"N" help:"Cross-validate over N folds, in place of --holdout."`
	Column      []string          `placeholder:"NAME=TYPE" sep:"none" help:"Use a column as a number, date or category, or ignore it."`
	threadsFlag
	JSON bool `help:"Print the summary as JSON."`

	Reading table.Options `embed:"" group:"Reading the file"`
}

func recipeHelp() string {
	var names []string
	for _, r := range recipes.All {
		var settings []string
		for _, s := range r.Settings {
			settings = append(settings, fmt.Sprintf("%s=%v", s.Name, s.Default))
		}
		names = append(names, strings.TrimSuffix(r.Name+" ("+strings.Join(settings, ", ")+")", " ()"))
	}
	return "The recipe, with its settings' defaults: " + strings.Join(names, "; ") + ". The first is the default."
}

type threadsFlag struct {
	Threads uint `placeholder:"N" env:"BASISLAB_THREADS" help:"Threads to use (default all). The result does not depend on it."`
}

// relaxCollector is for work on a small heap, where the collector would take a fifth of the time. It returns the undoing.
func relaxCollector() func() {
	before := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(before) }
}

func (f threadsFlag) threads() int { return cmp.Or(int(min(f.Threads, 1024)), runtime.GOMAXPROCS(0)) }

func (f specFlags) spec() experiments.Spec {
	spec := experiments.Spec{Target: f.Target, Folds: f.Folds, Settings: fit.Settings{}, Seed: f.Seed, Holdout: f.Holdout, SplitColumn: f.SplitColumn, Columns: map[string]table.Type{}}
	for _, choice := range f.Column {
		at := max(strings.LastIndex(choice, "="), 0) // a name may hold one too
		spec.Columns[choice[:at]] = table.Type(strings.TrimPrefix(choice[at:], "="))
	}
	for name, value := range f.Set {
		spec.Settings[name] = value
	}
	return spec
}

func (f *fitCommand) Run(c console) error {
	spec := f.Fit.spec()
	if spec.Model, spec.Fold = f.Model, f.Fold; f.Units != "" {
		spec.Settings["units"] = f.Units
	}
	spec, _, err := spec.Normalise()
	if err == nil && f.Out != "" {
		err = checkOutput(f.Out, f.Fit.File)
	}
	if err != nil {
		return err
	}
	threads := f.Fit.threads()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	t, err := c.readTable(f.Fit.File, table.Reader{Options: f.Fit.Reading})
	if err != nil {
		return err
	}
	if t.Rows()*len(t.Columns) < 500_000 {
		defer relaxCollector()()
	}
	result, err := experiments.Run(c.ctx, t, spec, experiments.Options{Threads: threads, Report: c.progress()})
	if err != nil {
		return err
	}
	if f.Out != "" {
		if err := writeModel(f.Out, result.Model); err != nil {
			return err
		}
	}
	for _, note := range result.Summary.Notes {
		c.tell("note: %s", note)
	}
	return c.result(f.Fit.JSON, result.Summary, views.Verdict(result.Model.Target, result.Summary))
}

// progress reports now and then on a fit that takes a while.
func (c console) progress() func(fit.Progress) {
	const every = 2 * time.Second
	last := time.Now()
	return func(p fit.Progress) {
		if time.Since(last) > every {
			last = time.Now()
			c.tell("%s: %.0f%%", p.Stage, 100*p.Fraction)
		}
	}
}
