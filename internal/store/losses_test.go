package store_test

import (
	"testing"

	"basislab/internal/store"
)

// census counts what the database holds, in the terms of a loss.
func (f fixture) census() store.Loss {
	return store.Loss{
		Tables:  f.count("datasets"),
		Runs:    f.count("runs WHERE study_id IS NULL"),
		Studies: f.count("studies"),
		Fits:    f.count("runs WHERE study_id IS NOT NULL"),
		Links:   f.count("shares") + f.count("studies WHERE token IS NOT NULL"),
		Keys:    f.count("workspace_keys"),
	}
}

// goneSince is what an earlier census counted, and the database holds no more.
func (f fixture) goneSince(before store.Loss) store.Loss {
	after := f.census()
	return store.Loss{
		Tables:  before.Tables - after.Tables,
		Runs:    before.Runs - after.Runs,
		Studies: before.Studies - after.Studies,
		Fits:    before.Fits - after.Fits,
		Links:   before.Links - after.Links,
		Keys:    before.Keys - after.Keys,
	}
}

func TestADeletionTakesWhatItsLossAnnounces(t *testing.T) {
	f := newFixture(t)
	cases := []struct {
		name   string
		id     func(holdings) string
		delete func(holdings) error
		// announced leaves out the object itself, and gone does not.
		announced, gone store.Loss
	}{
		{
			name:      "a run",
			id:        func(h holdings) string { return h.run },
			delete:    func(h holdings) error { return f.DeleteRun(f.ctx, h.w, h.run) },
			announced: store.Loss{Links: 1, Comparisons: 1},
			gone:      store.Loss{Runs: 1, Links: 1},
		},
		{
			name:      "a study",
			id:        func(h holdings) string { return h.study },
			delete:    func(h holdings) error { return f.DeleteStudy(f.ctx, h.w, h.study) },
			announced: store.Loss{Fits: 1, Links: 1, Compared: 1},
			gone:      store.Loss{Studies: 1, Fits: 1, Links: 1},
		},
		{
			name:      "a table",
			id:        func(h holdings) string { return h.dataset },
			delete:    func(h holdings) error { return f.DeleteDataset(f.ctx, h.w, h.dataset) },
			announced: store.Loss{Runs: 1, Studies: 1, Fits: 1, Links: 2},
			gone:      store.Loss{Tables: 1, Runs: 1, Studies: 1, Fits: 1, Links: 2},
		},
		{
			name:      "a workspace",
			id:        func(h holdings) string { return string(h.w) },
			delete:    func(h holdings) error { return f.DeleteWorkspace(f.ctx, h.w) },
			announced: store.Loss{Tables: 1, Runs: 1, Studies: 1, Fits: 1, Links: 2, Keys: 1},
			gone:      store.Loss{Tables: 1, Runs: 1, Studies: 1, Fits: 1, Links: 2, Keys: 1},
		},
	}
	for _, c := range cases {
		h := f.addHoldings()
		announced := f.lossOf(h.w, c.id(h))
		if announced != c.announced {
			t.Errorf("the loss of %s is %+v, want %+v", c.name, announced, c.announced)
		}
		before := f.census()
		f.check(c.delete(h))
		gone := f.goneSince(before)
		if gone != c.gone {
			t.Errorf("deleting %s took %+v, want %+v", c.name, gone, c.gone)
		}
	}
}

// lossOf returns one object's loss, without its ID.
func (f fixture) lossOf(w store.WorkspaceID, id string) store.Loss {
	for _, loss := range must(f.Losses(f.ctx, w, []string{id})) {
		if loss.ID == id {
			loss.ID = ""
			return loss
		}
	}
	return store.Loss{}
}
