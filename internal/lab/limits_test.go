package lab_test

import (
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/internal/refusal"
)

func TestAWorkspaceStoresNoMoreThanItsQuota(t *testing.T) {
	l := newLab(t, 0)
	w := newWorkspace(t, l)
	overHalf := "x,y\n" + strings.Repeat("1.000001,2.000001\n", 35_000)
	first := must(addTable(t, l, w, overHalf))
	if _, err := addTable(t, l, w, overHalf); !refusal.Is(err, refusal.TooLarge) {
		t.Errorf("a table beyond the quota gave %v", err)
	}
	if _, err := addTable(t, l, newWorkspace(t, l), overHalf); err != nil {
		t.Errorf("another workspace's table gave %v", err)
	}
	if err := l.DeleteDataset(t.Context(), w, first.ID); err != nil {
		t.Fatal(err)
	}
	if _, err := addTable(t, l, w, overHalf); err != nil {
		t.Errorf("after a deletion, the table gave %v", err)
	}
}

func TestAWorkspaceQueuesNoMoreThanItsQuota(t *testing.T) {
	l := newLab(t, 0)
	w := newWorkspace(t, l)
	dataset := must(addTable(t, l, w, smallTable))
	spec := experiments.Spec{Target: "y", Model: "linear"}
	first := must(l.Submit(t.Context(), w, dataset.ID, spec))
	must(l.Submit(t.Context(), w, dataset.ID, spec))
	if _, err := l.Submit(t.Context(), w, dataset.ID, spec); !refusal.Is(err, refusal.Busy) {
		t.Errorf("a third run gave %v", err)
	}
	must(l.CancelRun(t.Context(), w, first.ID))
	if _, err := l.Submit(t.Context(), w, dataset.ID, spec); err != nil {
		t.Errorf("after one was cancelled, a run gave %v", err)
	}
}
