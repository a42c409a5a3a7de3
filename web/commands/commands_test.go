package commands

import (
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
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

func TestBothCommandsCarryTheRolesAndTheLinkAndLeaveValidationAutomatic(t *testing.T) {
	run := &lab.Run{DatasetID: "d", Spec: experiments.Spec{
		Target: "y", Model: "mlp", Group: "patient no", Time: experiments.NoColumn, SplitBy: validate.ByRows, Link: fit.Log,
	}}
	const want = `basislab fit t.csv --target y --model mlp --seed 0` +
		` --group 'patient no' --time none --split-by rows --link log --out model.json`
	got := Fit(run, "t.csv")
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	const wantBody = `'{"dataset_id":"d","target":"y","model":"mlp",` +
		`"group":"patient no","time":"none","split_by":"rows","link":"log"}'`
	got = Curl(run, "")
	if !strings.HasSuffix(got, wantBody) {
		t.Errorf("got %s\nwant the body %s", got, wantBody)
	}
}
