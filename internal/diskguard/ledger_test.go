package diskguard

import (
	"context"
	"testing"
)

func TestAGrantCountsUntilItsContextEnds(t *testing.T) {
	var l ledger
	upTo100 := func(total int64) bool { return total <= 100 }
	first, endFirst := context.WithCancel(t.Context())
	defer endFirst()
	if !l.grantIf(first, 60, upTo100) {
		t.Fatal("60 of 100 were refused")
	}
	if l.grantIf(t.Context(), 41, upTo100) {
		t.Fatal("41 were granted beside 60")
	}
	if !l.grantIf(t.Context(), 40, upTo100) {
		t.Fatal("the refused 41 still count")
	}
	endFirst()
	if !l.grantIf(t.Context(), 60, upTo100) {
		t.Error("the 60 of an ended context still count")
	}
}
