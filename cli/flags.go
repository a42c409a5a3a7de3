package cli

import (
	"runtime"
	"strings"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/models/fit"
	"basislab/models/table"
)

// holdoutHelp is too long for a struct's tag.
const holdoutHelp = "The share of rows kept for testing; 0 trains on every row. By default validation is automatic: " +
	"a table of up to 5,000 rows is cross-validated and its model trained on every row, and a larger one holds out 0.2."

// specFlags are what fit and compare share.
type specFlags struct {
	File        string            `arg:"" help:"The table, or - for standard input."`
	Target      string            `required:"" placeholder:"COLUMN" help:"The column to predict."`
	Set         map[string]string `placeholder:"NAME=VALUE" help:"Another setting of the model."`
	Seed        uint64            `placeholder:"N" help:"Decides the split and the fit (default 0)."`
	Holdout     *float64          `placeholder:"SHARE" help:"${holdout}"`
	SplitColumn string            `placeholder:"NAME" help:"A column of train and test, in place of --holdout."`
	Folds       int               `placeholder:"N" help:"Cut the rows into N folds, in place of --holdout. fit holds out one of them, and compare each in turn."`
	Group       string            `placeholder:"COLUMN" help:"The column that labels subjects or other groups of rows, or none (found by default)."`
	Time        string            `placeholder:"COLUMN" help:"The column that says when each row was measured, or none (found by default)."`
	SplitBy     validate.Kind     `placeholder:"KIND" help:"Test on new rows, new groups or a later time: rows, groups or time (default the cautious one)."`
	Link        fit.LinkChoice    `placeholder:"LINK" help:"For a target of numbers: identity, log or logit (by default the data choose)."`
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
		Group:       f.Group,
		Time:        f.Time,
		SplitBy:     f.SplitBy,
		Link:        f.Link,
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
