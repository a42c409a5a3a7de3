package experiments_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
)

// describe gives each spec's recipe and split.
func describe(specs []experiments.Spec) []string {
	var lines []string
	for _, spec := range specs {
		lines = append(lines, spec.Label()+": "+spec.Split())
	}
	return lines
}

func TestAComparisonListsEachRecipeAndSizeOnceOnEachSplit(t *testing.T) {
	plan := experiments.Comparison{
		Spec:   experiments.Spec{Target: "signal", Seed: 7, Folds: 2},
		Models: []string{"mlp", "linear", "mlp"},
		Sizes:  []int{2, 3},
	}
	specs, err := plan.Specs(read(t, curveRows))
	want := []string{
		"mlp units=2: seed 7, fold 1 of 2", "mlp units=3: seed 7, fold 1 of 2", "linear: seed 7, fold 1 of 2",
		"mlp units=2: seed 7, fold 2 of 2", "mlp units=3: seed 7, fold 2 of 2", "linear: seed 7, fold 2 of 2",
	}
	if err != nil || !slices.Equal(describe(specs), want) {
		t.Errorf("got %q and %v", describe(specs), err)
	}
}

func TestWhatCannotBeComparedIsNamed(t *testing.T) {
	spec := experiments.Spec{Target: "signal"}
	two := []string{"mlp", "linear"}
	for want, plan := range map[string]experiments.Comparison{
		"at least two recipes":     {Spec: spec, Models: []string{"mlp", "mlp"}},
		"at most 500 fits":         {Spec: spec, Models: two, Seeds: math.MaxInt},
		"needs held-out rows":      {Spec: spec.OnAllRows(), Models: two},
		`has the setting "colour"`: {Spec: spec.With("colour", 1), Models: two},
	} {
		_, err := plan.Specs(read(t, curveRows))
		wantError(t, err, want)
	}
}

// subjectRows has three rows for each of twelve subjects.
func subjectRows() string {
	lines := []string{"subject,x,signal"}
	for r := range 36 {
		signal := math.Cos(float64(r/3)) + math.Sin(float64(7*r))
		lines = append(lines, fmt.Sprintf("s%d,%.3f,%.3f", r/3, math.Sin(float64(r)), signal))
	}
	return strings.Join(lines, " / ")
}

func TestEveryFitOfAComparisonHoldsOutTheSameKindOfRows(t *testing.T) {
	for group, want := range map[string]validate.Kind{"": validate.ByGroups, experiments.NoColumn: validate.ByRows} {
		spec := experiments.Spec{Target: "signal", Group: group, Time: experiments.NoColumn}
		plan := experiments.Comparison{Spec: spec, Models: []string{"mlp", "linear"}, Seeds: 2}
		specs, err := plan.Specs(read(t, subjectRows()))
		if err != nil || len(specs) != 4 {
			t.Fatalf("got %v and %v", specs, err)
		}
		for _, spec := range specs {
			if spec.SplitBy != want || !spec.IsAutomatic() {
				t.Errorf("with the group %q, a fit has %+v", group, spec)
			}
		}
	}
}

func TestRunsThatChoseOtherRowsDoNotHoldOutAlike(t *testing.T) {
	rows := &experiments.Validation{Kind: validate.ByRows, Folds: 1}
	patients := &experiments.Validation{Kind: validate.ByGroups, Column: "patient", Folds: 1}
	clinics := &experiments.Validation{Kind: validate.ByGroups, Column: "clinic", Folds: 1}
	if !experiments.HoldOutAlike(nil, rows) || !experiments.HoldOutAlike(patients, new(*patients)) {
		t.Error("runs on the same rows are told apart")
	}
	if experiments.HoldOutAlike(nil, patients) || experiments.HoldOutAlike(patients, clinics) {
		t.Error("runs on other rows are taken to be alike")
	}
}
