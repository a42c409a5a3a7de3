package commands

import (
	"testing"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/table"
)

func TestFitQuotesWhatAShellOrAFlagParserWouldMisread(t *testing.T) {
	run := &lab.Run{
		Spec:    experiments.Spec{Target: "it's y", Model: "mlp", Settings: fit.Settings{"units": 3}, Holdout: new(0.25)},
		Reading: table.Options{Header: -1, Missing: []string{"-999", "n.d."}},
	}
	const want = `basislab fit './-my table.csv' --target 'it'\''s y' --model mlp --set units=3 --seed 0 --holdout 0.25` +
		` --header=-1 --missing=-999 --missing n.d. --out model.json`
	got := Fit(run, "-my table.csv")
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
