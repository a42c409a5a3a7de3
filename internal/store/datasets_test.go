package store_test

import (
	"errors"
	"testing"

	"basislab/internal/store"
)

func TestOfTwoUpdatesFromOneVersionTheSecondIsOutdated(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	loaded := must(f.Dataset(f.ctx, w, f.addDataset(w)))

	loaded.Name = "first"
	f.check(f.UpdateDataset(f.ctx, w, loaded))
	loaded.Name = "second"
	if err := f.UpdateDataset(f.ctx, w, loaded); !errors.Is(err, store.ErrOutdated) {
		t.Errorf("the second update gave %v", err)
	}
	reloaded := must(f.Dataset(f.ctx, w, loaded.ID))
	if reloaded.Name != "first" {
		t.Errorf("the name is %q", reloaded.Name)
	}
	f.check(f.UpdateDataset(f.ctx, w, reloaded))
}
