package store_test

import (
	"testing"

	"basislab/internal/store"
)

func TestAComparisonWithoutALinkHasNoToken(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	token := must(f.Study(f.ctx, h.w, h.study)).Token
	if must(f.StudyOfToken(f.ctx, token)).ID != h.study {
		t.Error("the token leads to another study")
	}
	f.check(f.SetStudyToken(f.ctx, h.w, h.study, ""))
	f.wantNotFound("a revoked token", errorOf(f.StudyOfToken(f.ctx, token)))
	f.wantNotFound("an empty token", errorOf(f.StudyOfToken(f.ctx, "")))
}

func TestCancellingAStudyKeepsWhatHasEnded(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	f.finish(f.addRun(h.w, h.dataset, h.study))
	must(f.StartRun(f.ctx, f.addRun(h.w, h.dataset, h.study)))
	outside := f.addRun(h.w, h.dataset, "")

	before := must(f.Study(f.ctx, h.w, h.study))
	if before.Runs != 4 || before.Pending != 2 || before.Cancelled != 0 {
		t.Errorf("at first, the study is %+v", before)
	}
	f.check(f.CancelStudyRuns(f.ctx, h.w, h.study))
	after := must(f.Study(f.ctx, h.w, h.study))
	if after.Runs != 4 || after.Pending != 0 || after.Cancelled != 2 {
		t.Errorf("once cancelled, the study is %+v", after)
	}
	if must(f.Run(f.ctx, h.w, outside.RunID)).Status != store.Queued {
		t.Error("a run outside the study was cancelled")
	}
}
