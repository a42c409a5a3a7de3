package experiments_test

import (
	"math"
	"slices"
	"testing"

	"basislab/experiments"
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
