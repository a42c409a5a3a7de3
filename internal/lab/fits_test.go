package lab_test

import (
	"testing"

	"basislab/internal/refusal"
	"basislab/internal/store"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
)

func TestAPanicFailsItsRunAlone(t *testing.T) {
	recipes.All = append(recipes.All, &fit.Recipe{Name: "broken"}) // It has nothing to call.
	l := newWorkingLab(t)
	w := newWorkspace(t, l)

	broken := fitSmallTable(t, l, w, "broken")
	if broken.Status != store.Failed || broken.Error != refusal.ErrInternal.Message {
		t.Errorf("the run that panicked is %s, with the error %q", broken.Status, broken.Error)
	}
	next := fitSmallTable(t, l, w, "linear")
	if next.Status != store.Done {
		t.Errorf("the next run is %s, with the error %q", next.Status, next.Error)
	}
}
