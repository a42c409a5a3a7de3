package lab_test

import (
	"errors"
	"testing"

	"basislab/internal/lab"
)

func TestOnlyItsOwnerListsARunsLinks(t *testing.T) {
	l := newWorkingLab(t)
	ctx := lab.WithOrigin(t.Context(), "https://lab.example")
	owner := newWorkspace(t, l)
	stranger := newWorkspace(t, l)
	run := fitSmallTable(t, l, owner, "linear")

	if _, err := l.Shares(ctx, stranger, run.ID); !errors.Is(err, lab.ErrNotFound) {
		t.Errorf("for a run with no link, a stranger got %v", err)
	}
	if shares, err := l.Shares(ctx, owner, run.ID); err != nil || len(shares) != 0 {
		t.Errorf("for a run with no link, its owner got %v, %v", shares, err)
	}

	share := must(l.AddShare(ctx, owner, run.ID, true, "tab=units"))
	if _, err := l.Shares(ctx, stranger, run.ID); !errors.Is(err, lab.ErrNotFound) {
		t.Errorf("for a run with a link, a stranger got %v", err)
	}
	shares := must(l.Shares(ctx, owner, run.ID))
	if len(shares) != 1 || shares[0].URL != "https://lab.example/s/"+share.Token+"?tab=units" {
		t.Errorf("the owner's links are %+v", shares)
	}
}
