package transport

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"basislab/internal/diskguard"
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/internal/refusal"
)

func TestEveryKindOfRefusalHasItsOwnStatus(t *testing.T) {
	taken := map[int]bool{}
	for kind := refusal.Internal; kind <= refusal.Cancelled; kind++ {
		status := Status(refusal.New(kind, "no"))
		if status < http.StatusBadRequest || taken[status] {
			t.Errorf("kind %d has the status %d", kind, status)
		}
		taken[status] = true
	}
}

func TestAWrappedErrorKeepsItsStatus(t *testing.T) {
	cases := []struct {
		err  error
		want int
	}{
		{message.Errorf("no such column"), 422},
		{lab.ErrNoKey, 401},
		{lab.ErrSpentTicket, 403},
		{lab.ErrNotFound, 404},
		{lab.ErrNotDone, 409},
		{&http.MaxBytesError{}, 413},
		{refusal.ErrBusy, 429},
		{context.Canceled, 499},
	}
	for _, c := range cases {
		// None of these is logged, so a lab that was never opened can explain them.
		status, text := Explain(&lab.Lab{}, fmt.Errorf("a step: %w", c.err))
		if status != c.want || text == "" {
			t.Errorf("%v gave %d, %q; want %d", c.err, status, text, c.want)
		}
	}
	if Status(diskguard.ErrFull) != http.StatusInsufficientStorage {
		t.Errorf("a full disk gave %d", Status(diskguard.ErrFull))
	}
}
