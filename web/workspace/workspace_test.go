package workspace

import (
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/internal/lab"
)

func TestARunsLineSaysWhichRowsItsScoreIsFrom(t *testing.T) {
	metrics := experiments.Metrics{
		Train: &experiments.Scores{RMSE: new(experiments.Float(0.5))},
		Test:  &experiments.Scores{RMSE: new(experiments.Float(2.12))},
	}
	for want, validation := range map[string]*experiments.Validation{
		"held out":                   nil,
		"cross-validated":            {Kind: validate.ByRows, CrossValidated: true},
		"cross-validated by Subject": {Kind: validate.ByGroups, Column: "Subject", CrossValidated: true},
		"held out by time":           {Kind: validate.ByTime},
	} {
		summary := &experiments.Summary{Units: 2, Metrics: metrics, Validation: validation}
		got := describeRun(lab.Run{Spec: experiments.Spec{Model: "mlp"}, Summary: summary})
		if got != "mlp, 2 units, RMSE 2.12 "+want {
			t.Errorf("got %q, want it to end with %q", got, want)
		}
	}
}
