package store_test

import (
	"testing"

	"basislab/internal/store"
)

func TestDeletingAWorkspaceLeavesExactlyTheOthersRows(t *testing.T) {
	f := newFixture(t)
	f.addHoldings()
	before := f.dump(userTables...)
	f.check(f.DeleteWorkspace(f.ctx, f.addHoldings().w))
	after := f.dump(userTables...)
	if after != before {
		t.Errorf("the database holds\n%s\nwant\n%s", after, before)
	}
}

func TestUsageCountsAWorkspacesBytesAndUnendedRuns(t *testing.T) {
	const rowBytes = 2000
	f := newFixture(t)
	f.addHoldings() // Nothing of this other workspace may count.
	w := must(f.AddWorkspace(f.ctx))
	wantUsage := func(step string, bytes, pending int) {
		t.Helper()
		got := must(f.Usage(f.ctx, w))
		if got != (store.Usage{Bytes: int64(bytes), Pending: pending}) {
			t.Errorf("%s, the usage is %+v, want %d bytes and %d pending", step, got, bytes, pending)
		}
	}
	wantUsage("at first", 0, 0)

	dataset := f.addDataset(w)
	tableBytes := len(tableFile) + rowBytes
	wantUsage("with a table", tableBytes, 0)

	first := f.addRun(w, dataset, "")
	second := f.addRun(w, dataset, "")
	must(f.StartRun(f.ctx, first))
	wantUsage("with a running and a queued run", tableBytes+2*rowBytes, 2)

	f.finish(first)
	must(f.CancelRun(f.ctx, w, second.RunID))
	wantUsage("once they have ended", tableBytes+2*rowBytes+len(modelFile), 0)

	f.check(f.DeleteDataset(f.ctx, w, dataset))
	wantUsage("once the table is deleted", 0, 0)
}
