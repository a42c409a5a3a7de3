package memory

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"basislab/internal/refusal"
)

// The tests run on synctest's clock, which moves only while every goroutine is blocked.

const megabyte = 1 << 20

// newTestBudget returns a budget of 100 MB.
func newTestBudget() *Budget { return NewBudget(160*megabyte, func() {}) }

// holder is a request or a fit with a lease.
type holder struct {
	ctx context.Context
	end func()
}

func request(t *testing.T, b *Budget, megabytes int) holder {
	t.Helper()
	ctx, end := b.LeaseRequest(t.Context())
	return holding(t, holder{ctx: ctx, end: end}, megabytes)
}

func fit(t *testing.T, b *Budget, megabytes int) holder {
	t.Helper()
	ctx, end := b.LeaseBackground(t.Context())
	return holding(t, holder{ctx: ctx, end: end}, megabytes)
}

// holding reserves memory that must be granted at once.
func holding(t *testing.T, h holder, megabytes int) holder {
	t.Helper()
	wantOutcome(t, h.ask(megabytes), nil)
	return h
}

// ask starts a reservation, and returns the channel on which its outcome arrives.
func (h holder) ask(megabytes int) <-chan error {
	outcome := make(chan error, 1)
	go func() { outcome <- Reserve(h.ctx, megabytes*megabyte) }()
	return outcome
}

// wantOutcome checks that a reservation ends without any time passing.
func wantOutcome(t *testing.T, outcome <-chan error, want error) {
	t.Helper()
	synctest.Wait()
	select {
	case err := <-outcome:
		if !errors.Is(err, want) {
			t.Fatalf("the reservation gave %v, want %v", err, want)
		}
	default:
		t.Fatalf("the reservation still waits, want %v", want)
	}
}

func wantWaiting(t *testing.T, outcome <-chan error) {
	t.Helper()
	synctest.Wait()
	select {
	case err := <-outcome:
		t.Fatalf("the reservation gave %v, want it to wait", err)
	default:
	}
}

// wantFree checks that exactly so much is free.
func wantFree(t *testing.T, b *Budget, megabytes int64) {
	t.Helper()
	if b.bytes.TryAcquire(megabytes*megabyte + 1) {
		t.Fatalf("more than %d MB are free", megabytes)
	}
	if !b.bytes.TryAcquire(megabytes * megabyte) {
		t.Fatalf("less than %d MB are free", megabytes)
	}
	b.bytes.Release(megabytes * megabyte)
}

func TestALeaseAddsUpAndGivesAllBackOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		h := request(t, b, 30)
		wantOutcome(t, h.ask(20), nil)
		wantFree(t, b, 50)
		h.end()
		h.end()
		wantFree(t, b, 100)
	})
}

func TestWhatCouldNeverFitIsRefusedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		started := time.Now()
		for _, h := range []holder{request(t, b, 40), fit(t, b, 40)} {
			if err := Reserve(h.ctx, 60*megabyte+1); !refusal.Is(err, refusal.TooLarge) {
				t.Errorf("a lease beyond the budget gave %v", err)
			}
		}
		if time.Since(started) != 0 {
			t.Errorf("the refusals took %v", time.Since(started))
		}
		wantFree(t, b, 20)
	})
}

func TestWithoutALeaseNothingIsCounted(t *testing.T) {
	if err := Reserve(t.Context(), 1<<30); err != nil {
		t.Error(err)
	}
}

func TestAWaiterGoesOnAsSoonAsEnoughIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		small := request(t, b, 10)
		large := request(t, b, 80)
		waiting := request(t, b, 0).ask(50)
		wantWaiting(t, waiting)
		small.end()
		wantWaiting(t, waiting)
		large.end()
		wantOutcome(t, waiting, nil)
		wantFree(t, b, 50)
	})
}

func TestARequestWaitsForALimitedTime(t *testing.T) {
	cases := []struct {
		name    string
		reserve func(context.Context, int) error
		want    time.Duration
	}{
		{"a request", Reserve, 2 * time.Second},
		{"a view", ReserveForView, 20 * time.Second},
	}
	for _, c := range cases {
		synctest.Test(t, func(t *testing.T) {
			b := newTestBudget()
			fit(t, b, 90)
			h := request(t, b, 5)
			started := time.Now()
			err := c.reserve(h.ctx, 10*megabyte)
			if !errors.Is(err, refusal.ErrBusy) || time.Since(started) != c.want {
				t.Errorf("%s gave %v after %v, want it busy after %v", c.name, err, time.Since(started), c.want)
			}
			wantFree(t, b, 5)
		})
	}
}

func TestAFitWaitsAsLongAsItMust(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		time.AfterFunc(time.Hour, fit(t, b, 90).end)
		started := time.Now()
		err := Reserve(fit(t, b, 0).ctx, 50*megabyte)
		if err != nil || time.Since(started) != time.Hour {
			t.Errorf("the fit gave %v after %v, want its memory after an hour", err, time.Since(started))
		}
	})
}

func TestALargeWaiterHoldsUpNothingThatFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		running := fit(t, b, 60)
		large := fit(t, b, 0).ask(90)
		wantWaiting(t, large)

		view := request(t, b, 10)
		wantOutcome(t, running.ask(30), nil)
		second := request(t, b, 0).ask(5)
		wantWaiting(t, second)
		view.end()
		wantOutcome(t, second, nil)

		running.end()
		wantOutcome(t, large, nil)
	})
}

func TestTwoFitsThatEachHoldAPartBothGetThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		first := fit(t, b, 40)
		second := fit(t, b, 40)
		waiting := first.ask(50)
		wantWaiting(t, waiting)
		wantOutcome(t, second.ask(50), nil)
		second.end()
		wantOutcome(t, waiting, nil)
		wantFree(t, b, 10)
	})
}

func TestOnlyOneRequestWaitsWhileItHoldsMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		for range 2 { // The second round shows that the place is free again.
			first := request(t, b, 40)
			second := request(t, b, 40)
			waiting := first.ask(50)
			wantWaiting(t, waiting)
			wantOutcome(t, second.ask(50), refusal.ErrBusy)
			second.end()
			wantOutcome(t, waiting, nil)
			first.end()
		}
	})
}

func TestACancelledWaiterLeavesNothingHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		fit(t, b, 70)
		for _, h := range []holder{request(t, b, 10), fit(t, b, 10)} {
			ctx, cancel := context.WithCancel(h.ctx)
			waiting := holder{ctx: ctx}.ask(50)
			wantWaiting(t, waiting)
			cancel()
			wantOutcome(t, waiting, context.Canceled)
			h.end()
		}
		wantFree(t, b, 30)
	})
}

func TestCachesAreDroppedWhenALeaseBecomesLarge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drops := 0
		b := NewBudget(128*megabyte, func() { drops++ }) // An eighth of the budget is 10 MB.
		h := request(t, b, 0)
		for _, step := range []struct{ megabytes, want int }{{10, 0}, {1, 1}, {30, 1}} {
			wantOutcome(t, h.ask(step.megabytes), nil)
			if drops != step.want {
				t.Errorf("after %d MB more, the caches were dropped %d times, want %d", step.megabytes, drops, step.want)
			}
		}
	})
}

func TestAMeterReservesWholeMegabytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		charge := Meter(request(t, b, 0).ctx)
		for _, wantMegabytes := range []int64{100, 99, 99, 98} {
			if err := charge(megabyte / 2); err != nil {
				t.Fatal(err)
			}
			wantFree(t, b, wantMegabytes)
		}
	})
}

func TestManyFitsAllGetThroughWithinTheBudget(t *testing.T) {
	b := newTestBudget()
	var mutex sync.Mutex
	inUse := 0
	use := func(megabytes int) {
		mutex.Lock()
		defer mutex.Unlock()
		inUse += megabytes
		if inUse > 100 {
			t.Errorf("%d MB are in use", inUse)
		}
	}
	var fits sync.WaitGroup
	for i := range 500 {
		fits.Go(func() {
			ctx, end := b.LeaseBackground(t.Context())
			defer end()
			half := 1 + i%50
			if err := errors.Join(Reserve(ctx, half*megabyte), Reserve(ctx, half*megabyte)); err != nil {
				t.Error(err)
			}
			use(2 * half)
			use(-2 * half)
		})
	}
	fits.Wait()
	wantFree(t, b, 100)
}
