package cli

import (
	"runtime"
	"strings"

	"basislab/experiments"
	"basislab/models/fit"
	"basislab/models/table"
)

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

func (f specFlags) spec() experiments.Spec {
	spec := experiments.Spec{
		Target:      f.Target,
		Settings:    fit.Settings{},
		Seed:        f.Seed,
		Holdout:     f.Holdout,
		SplitColumn: f.SplitColumn,
		Folds:       f.Folds,
		Columns:     map[string]table.Type{},
	}
	for _, choice := range f.Column {
		name, as := splitColumnChoice(choice)
		spec.Columns[name] = as
	}
	for name, value := range f.Set {
		spec.Settings[name] = value
	}
	return spec
}

// splitColumnChoice splits NAME=TYPE at its last equals sign, since a name may hold one too.
func splitColumnChoice(choice string) (name string, as table.Type) {
	at := strings.LastIndex(choice, "=")
	if at < 0 {
		return "", table.Type(choice)
	}
	return choice[:at], table.Type(choice[at+1:])
}

type threadsFlag struct {
	Threads uint `placeholder:"N" env:"BASISLAB_THREADS" help:"Threads to use (default all). The result does not depend on it."`
}

func (f threadsFlag) threads() int {
	const mostThreads = 1024 // A mistyped number must not exhaust the system's threads.
	if f.Threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return int(min(f.Threads, mostThreads))
}

// dataFlags are what import and convert share: each can take a table, and writes a model.
type dataFlags struct {
	Data    string        `placeholder:"FILE" help:"A table of rows like those that the network is used on."`
	Out     string        `required:"" placeholder:"MODEL" help:"Write the model file here."`
	Reading table.Options `embed:"" group:"Reading the table"`
}

// readData checks that the output would replace neither source nor the table. It returns the table, or nil if none is named.
func (f dataFlags) readData(c console, source string) (*table.Table, error) {
	if err := checkOutput(f.Out, source, f.Data); err != nil {
		return nil, err
	}
	if f.Data == "" {
		return nil, nil
	}
	return c.readTable(f.Data, table.Reader{Options: f.Reading})
}
