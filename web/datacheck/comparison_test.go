package datacheck

import (
	"net/url"
	"slices"
	"testing"

	"basislab/experiments/views/profile"
	"basislab/internal/lab"
)

func TestFoldsTakeThePlaceOfTheTestRows(t *testing.T) {
	dataset := lab.Dataset{}
	dataset.Profile.Columns = []profile.ColumnProfile{{Name: "x"}, {Name: "y"}}
	typed := url.Values{"target": {"y"}, "holdout": {"30"}, "sizes": {"2, 4 8"}}

	plan, err := NewForm(dataset, typed).Comparison()
	if err != nil {
		t.Fatal(err)
	}
	if *plan.Holdout != 0.3 || plan.Seeds != defaultSeeds || !slices.Equal(plan.Sizes, []int{2, 4, 8}) {
		t.Errorf("without folds, the plan is %+v", plan)
	}

	typed.Set("folds", "5")
	plan, err = NewForm(dataset, typed).Comparison()
	if err != nil {
		t.Fatal(err)
	}
	if plan.Holdout != nil || plan.Folds != 5 {
		t.Errorf("with folds, the plan is %+v", plan)
	}
}
