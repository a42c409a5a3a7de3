package store_test

import "testing"

func TestATokenLeadsToItsRunUntilThatLinkIsRevoked(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	newer := f.addShare(h.w, h.run)

	found := must(f.ShareOfToken(f.ctx, h.share.Token))
	want := h.share
	want.CreatedAt = found.CreatedAt
	if found != want {
		t.Errorf("the token leads to %+v, want %+v", found, want)
	}
	listed := must(f.Shares(f.ctx, h.w, h.run))
	if len(listed) != 2 || listed[0].ID != newer.ID {
		t.Errorf("the list is %+v, want two with the newer first", listed)
	}

	if run, err := f.DeleteShare(f.ctx, h.w, h.share.ID); run != h.run || err != nil {
		t.Errorf("revoking gave the run %q: %v", run, err)
	}
	f.wantNotFound("a revoked token", errorOf(f.ShareOfToken(f.ctx, h.share.Token)))
	f.wantNotFound("a link's ID as a token", errorOf(f.ShareOfToken(f.ctx, newer.ID)))
	f.check(errorOf(f.ShareOfToken(f.ctx, newer.Token)))
}
