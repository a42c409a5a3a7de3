package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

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

// recipeHelp lists the recipes for --help.
func recipeHelp() string {
	var entries []string
	for _, recipe := range recipes.All {
		entries = append(entries, describeRecipe(recipe))
	}
	return "The recipe, with its settings' defaults: " + strings.Join(entries, "; ") + ". The first is the default."
}

func describeRecipe(recipe *fit.Recipe) string {
	if len(recipe.Settings) == 0 {
		return recipe.Name
	}
	var defaults []string
	for _, setting := range recipe.Settings {
		defaults = append(defaults, fmt.Sprintf("%s=%v", setting.Name, setting.Default))
	}
	return recipe.Name + " (" + strings.Join(defaults, ", ") + ")"
}

// relaxCollector is for work on a small heap, where the garbage collector would take a fifth of the time.
func relaxCollector() (restore func()) {
	const gcPercent = 400
	before := debug.SetGCPercent(gcPercent)
	return func() { debug.SetGCPercent(before) }
}

// smallTableCells is the size up to which a fit's heap is small enough for [relaxCollector].
const smallTableCells = 500_000

func (f *fitCommand) Run(c console) error {
	spec, err := f.spec()
	if err != nil {
		return err
	}
	if f.Out != "" {
		if err := checkOutput(f.Out, f.Fit.File); err != nil {
			return err
		}
	}
	threads := f.Fit.threads()
	threadsBefore := runtime.GOMAXPROCS(threads)
	defer runtime.GOMAXPROCS(threadsBefore)

	t, err := c.readTable(f.Fit.File, table.Reader{Options: f.Fit.Reading})
	if err != nil {
		return err
	}
	if t.Rows()*len(t.Columns) < smallTableCells {
		restore := relaxCollector()
		defer restore()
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

// spec returns the checked spec, so that a wrong setting is refused before the table is read.
func (f *fitCommand) spec() (experiments.Spec, error) {
	spec := f.Fit.spec()
	spec.Model = f.Model
	spec.Fold = f.Fold
	if f.Units != "" {
		spec.Settings["units"] = f.Units
	}
	spec, _, err := spec.Normalise()
	return spec, err
}
