package store_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"basislab/internal/store"
)

func TestAKeysUseIsDueEveryFiveMinutes(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	key := f.addKey(w)
	wantDue := func(step string, due bool) {
		t.Helper()
		got := must(f.FindKey(f.ctx, key.hash))
		if got != (store.KeyUse{WorkspaceID: w, Due: due}) {
			t.Errorf("%s, the key's use is %+v", step, got)
		}
	}
	wantDue("before its first use", true)
	f.check(f.RecordKeyUse(f.ctx, key.hash))
	f.exec(`UPDATE workspace_keys SET used_at = used_at - interval '4 minutes'`)
	wantDue("after four minutes", false)
	f.exec(`UPDATE workspace_keys SET used_at = used_at - interval '61 seconds'`)
	wantDue("after five minutes", true)
	f.wantNotFound("an unknown key", errorOf(f.FindKey(f.ctx, []byte("unknown"))))
}

func TestTheListMarksTheCurrentKeyAndTheOnlyOne(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	first := f.addKey(w)
	f.addTicket(w, first, time.Hour)
	f.addTicket(w, first, -time.Second)
	keys := must(f.Keys(f.ctx, w, first.hash))
	if len(keys) != 2 {
		t.Fatalf("the list is %+v, want the live link and the key", keys)
	}
	link, only := keys[0], keys[1]
	if link.Kind != store.UnusedLink || !link.Revocable || link.Current || link.ExpiresAt == nil {
		t.Errorf("the link is %+v", link)
	}
	if only.ID != first.id || only.Revocable || !only.Current {
		t.Errorf("the only key is %+v", only)
	}

	second := f.addKey(w)
	for _, key := range must(f.Keys(f.ctx, w, second.hash)) {
		if !key.Revocable || key.Current != (key.ID == second.id) {
			t.Errorf("with two keys, the list has %+v", key)
		}
	}
}

func TestARevokedKeyTakesItsUnusedLinksAlong(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	revoked := f.addKey(w)
	kept := f.addKey(w)
	revokedLink := f.addTicket(w, revoked, time.Hour)
	keptLink := f.addTicket(w, kept, time.Hour)

	f.check(f.RevokeKey(f.ctx, w, revoked.id))
	f.wantNotFound("the revoked key", errorOf(f.FindKey(f.ctx, revoked.hash)))
	f.wantNotFound("its link", errorOf(f.Ticket(f.ctx, revokedLink)))
	f.check(errorOf(f.FindKey(f.ctx, kept.hash)))
	f.check(errorOf(f.Ticket(f.ctx, keptLink)))

	f.check(f.RevokeKeys(f.ctx, w))
	f.wantNotFound("the other key, once all are revoked", errorOf(f.FindKey(f.ctx, kept.hash)))
	f.wantNotFound("its link", errorOf(f.Ticket(f.ctx, keptLink)))
}

func TestATicketServesOneOfThoseWhoTryAtOnce(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	ticket := f.addTicket(w, f.addKey(w), time.Hour)
	f.check(errorOf(f.Ticket(f.ctx, ticket))) // Looking at it does not use it up.
	var served atomic.Int64
	var trying sync.WaitGroup
	for range 8 {
		trying.Go(func() {
			opened, err := f.UseTicket(f.ctx, ticket)
			if err == nil && opened == w {
				served.Add(1)
			}
		})
	}
	trying.Wait()
	if served.Load() != 1 {
		t.Errorf("it served %d", served.Load())
	}
}

func TestAnInvitationOpensNoWorkspaceAndExpires(t *testing.T) {
	f := newFixture(t)
	expired := f.addTicket("", secret{}, -time.Second)
	f.wantNotFound("looking at an expired invitation", errorOf(f.Ticket(f.ctx, expired)))
	f.wantNotFound("using an expired invitation", errorOf(f.UseTicket(f.ctx, expired)))

	live := f.addTicket("", secret{}, time.Hour)
	if w, err := f.UseTicket(f.ctx, live); w != "" || err != nil {
		t.Errorf("an invitation gave the workspace %q: %v", w, err)
	}
	if f.count("tickets") != 0 {
		t.Error("adding a ticket did not clear the expired one away")
	}
}
