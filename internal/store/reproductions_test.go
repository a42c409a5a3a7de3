package store_test

import (
	"testing"

	"basislab/internal/store"
)

func TestAVisitorSeesOnlyAFullFinishedReproductionOnPublicTables(t *testing.T) {
	f := newFixture(t)
	owner := must(f.AddWorkspace(f.ctx))
	visitor := must(f.AddWorkspace(f.ctx))
	dataset := f.addDataset(owner)
	cases := []struct {
		name          string
		quick, public bool
		status        store.Status
		published     bool
	}{
		{name: "finished", public: true, status: store.Failed, published: true},
		{name: "quick", quick: true, public: true, status: store.Failed},
		{name: "on a private table", status: store.Failed},
		{name: "still running", public: true, status: store.Running},
		{name: "cancelled", public: true, status: store.Cancelled},
	}
	for _, c := range cases {
		study := store.Study{ID: store.NewID(), Reproduction: c.name}
		f.check(f.AddReproduction(f.ctx, owner, store.Reproduction{Study: study, Quick: c.quick, PublicTables: c.public}))
		f.finish(f.addRun(owner, dataset, study.ID))
		run := f.addRun(owner, dataset, study.ID).RunID
		f.exec(`UPDATE runs SET status = $2 WHERE id = $1`, run, c.status)

		if must(f.LatestReproduction(f.ctx, owner, c.name)).Published != c.published {
			t.Errorf("%s: its owner is not told that published is %v", c.name, c.published)
		}
		seesTable := errorOf(f.LatestReproduction(f.ctx, visitor, c.name)) == nil
		seesRun := errorOf(f.ReproductionOfRun(f.ctx, visitor, run)) == nil
		if seesTable != c.published || seesRun != c.published {
			t.Errorf("%s: a visitor sees its table: %v, and its run: %v", c.name, seesTable, seesRun)
		}
		f.wantNotFound("a visitor's query by ID", errorOf(f.Reproduction(f.ctx, visitor, c.name, study.ID)))
	}
}
