package experiments_test

import (
	"maps"
	"slices"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/fit/recipes"
	"basislab/models/importer"
	"basislab/models/table"
)

func TestARaceGivesEveryStartTheSameSplits(t *testing.T) {
	plan := experiments.StudyPlan{Kind: experiments.Race, Seeds: 2}
	specs, err := plan.Specs(read(t, curveRows), experiments.Spec{Target: "signal"}.OnAllRows(), experiments.Summary{})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, spec := range specs {
		got = append(got, plan.Group(spec)+": "+spec.Split())
	}
	for _, split := range []string{"seed 1, 20% held out", "seed 2, 20% held out"} {
		for _, start := range recipes.MLPStarts() {
			want = append(want, start+": "+split)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnImportedNetworkIsRepeatedAsAnMLPOnItsOwnColumns(t *testing.T) {
	rows := read(t, "a,b,c / 0.3,5,0 / 0.1,2,1 / 0.7,3,1 / 0.2,9,0")
	imported := experiments.Summary{TrainedElsewhere: true, Task: models.Classification, Units: 4, Inputs: []string{"b"}}
	base := experiments.Spec{Target: "c", Model: importer.Imported}
	specs, err := experiments.StudyPlan{Kind: experiments.Stability}.Specs(rows, base, imported)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]table.Type{"a": experiments.Ignore, "b": table.Number, "c": table.Category}
	if len(specs) != 10 || specs[0].Label() != "mlp units=4" || !maps.Equal(specs[0].Columns, want) {
		t.Errorf("the first of %d specs is %+v", len(specs), specs[0])
	}
}

func TestAStudyOfACrossValidatedRunHoldsOutItsGroupsOnce(t *testing.T) {
	done := experiments.Summary{
		Validation: &experiments.Validation{Kind: validate.ByGroups, Column: "subject", CrossValidated: true},
		Metrics:    experiments.Metrics{Test: &experiments.Scores{}},
	}
	plan := experiments.StudyPlan{Kind: experiments.Stability}
	specs, err := plan.Specs(read(t, subjectRows()), experiments.Spec{Target: "signal"}, done)
	if err != nil {
		t.Fatal(err)
	}
	if specs[0].SplitBy != validate.ByGroups || specs[0].HeldOut() != experiments.DefaultHoldout {
		t.Errorf("the first fit has %+v", specs[0])
	}
}
