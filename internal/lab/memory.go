package lab

import (
	"context"
	"time"

	"basislab/internal/refusal"
)

// lease is the memory that one request or one fit has been granted, by estimate.
type lease struct {
	held int64
	// patient marks a fit, which waits for memory where a request would be refused.
	patient bool
}

type leaseKey struct{}

// How long a request waits for memory. A view's is soon free again, since the views that hold it are soon drawn.
const (
	readerPatience = 2 * time.Second
	viewPatience   = 20 * time.Second
)

// Lease returns a context within which large tables count against the process's memory, and the function that ends it.
func (l *Lab) Lease(ctx context.Context) (context.Context, func()) { return l.lease(ctx, false) }

func (l *Lab) lease(ctx context.Context, patient bool) (context.Context, func()) {
	granted := &lease{patient: patient}
	return context.WithValue(ctx, leaseKey{}, granted), func() { l.leased.Add(-granted.held) }
}

// withOwnLease is for work whose memory is free again before the caller goes on.
func (l *Lab) withOwnLease(ctx context.Context, work func(context.Context) error) error {
	ctx, release := l.Lease(ctx)
	defer release()
	return work(ctx)
}

// checkMemory refuses what could never fit. Three eighths are left for all that is not counted.
func (l *Lab) checkMemory(bytes int64, kind refusal.Kind) error {
	if bytes > l.budget() {
		return refusal.New(kind, "this needs more than the %d MB of memory that the server has for it; use fewer rows or columns, or ask its operator to raise --memory", l.budget()>>20)
	}
	return nil
}

func (l *Lab) budget() int64 { return l.config.Limits.Memory << 20 / 8 * 5 }

// reserve adds to the context's lease.
func (l *Lab) reserve(ctx context.Context, bytes int) error {
	return l.reserveWithin(ctx, bytes, readerPatience)
}

func (l *Lab) reserveForView(ctx context.Context, bytes int) error {
	return l.reserveWithin(ctx, bytes, viewPatience)
}

func (l *Lab) reserveWithin(ctx context.Context, bytes int, patience time.Duration) error {
	granted, _ := ctx.Value(leaseKey{}).(*lease)
	if granted == nil {
		return nil
	}
	wanted := granted.held + int64(bytes)
	if err := l.checkMemory(wanted, refusal.TooLarge); err != nil {
		return err
	}
	if wanted > l.budget()/8 && granted.held <= l.budget()/8 {
		l.tables.forget() // the table that is kept counts against no lease
	}
	defer l.waiter.CompareAndSwap(granted, nil)
	for started := time.Now(); l.leased.Add(wanted-granted.held) > l.budget(); {
		if l.leased.Add(granted.held - wanted); granted.patient { // two fits that each kept a part would wait for ever
			l.leased.Add(-granted.held)
			granted.held = 0
		} else if time.Since(started) > patience || granted.held > 0 && !l.mayWait(granted) {
			return refusal.ErrBusy
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	granted.held = wanted
	return nil
}

// mayWait lets one request keep its memory while it waits for more. The rest give theirs up, so that one gets through.
func (l *Lab) mayWait(granted *lease) bool {
	return l.waiter.CompareAndSwap(nil, granted) || l.waiter.Load() == granted
}

// meter reserves what a reader uses, a megabyte or more at a time.
func (l *Lab) meter(ctx context.Context) func(bytes int) error {
	owed := 0
	return func(bytes int) error {
		if owed += bytes; owed < 1<<20 {
			return nil
		}
		bytes, owed = owed, 0
		return l.reserve(ctx, bytes)
	}
}
