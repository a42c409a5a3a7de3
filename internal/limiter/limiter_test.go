package limiter

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"basislab/internal/refusal"
)

func TestSomeRunSomeWaitAndTheRestAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(2, 1)
		finish := make(chan struct{})
		outcomes := make(chan error, 10)
		var started atomic.Int64
		call := func(ctx context.Context) {
			go func() {
				_, err := Do(ctx, l, func() (int, error) {
					started.Add(1)
					<-finish
					return 0, nil
				})
				outcomes <- err
			}()
			synctest.Wait()
		}
		want := func(outcome error, wantStarted int64) {
			t.Helper()
			err := <-outcomes
			synctest.Wait()
			if !errors.Is(err, outcome) || started.Load() != wantStarted {
				t.Errorf("a call gave %v with %d started, want %v with %d", err, started.Load(), outcome, wantStarted)
			}
		}

		leaving, leave := context.WithCancel(t.Context())
		call(t.Context())
		call(t.Context())
		call(leaving)
		call(t.Context())
		want(refusal.ErrBusy, 2)

		leave()
		want(context.Canceled, 2)
		call(t.Context()) // It takes the place of the one that left.
		close(finish)
		for range 3 {
			want(nil, 3)
		}
	})
}
