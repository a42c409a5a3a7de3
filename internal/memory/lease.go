package memory

import (
	"context"
	"sync"
	"time"

	"basislab/internal/refusal"
)

// lease is the memory that one request or one fit has been granted.
type lease struct {
	budget     *Budget
	background bool

	// mutex lets the goroutines of one request reserve in turn.
	mutex sync.Mutex
	held  int64
}

type leaseKey struct{}

// grow adds bytes to the lease. wait bounds how long a request waits for them.
func (l *lease) grow(ctx context.Context, bytes int64, wait time.Duration) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	total := l.held + bytes
	if err := l.budget.Check(total); err != nil {
		return err
	}
	if l.budget.isLarge(total) && !l.budget.isLarge(l.held) {
		l.budget.dropCaches()
	}
	if l.tryGrowTo(total) {
		return nil
	}
	if l.background {
		return l.waitInBackground(ctx, total)
	}
	return l.waitAsRequest(ctx, total, wait)
}

func (l *lease) tryGrowTo(total int64) bool {
	if !l.budget.bytes.TryAcquire(total - l.held) {
		return false
	}
	l.held = total
	return true
}

// waitInBackground gives back what the lease holds, and then waits for the total.
// Two fits that each kept a part would wait for each other for ever.
func (l *lease) waitInBackground(ctx context.Context, total int64) error {
	l.releaseAll()
	return l.await(ctx, total)
}

// waitAsRequest waits for a limited time. Of the requests that hold memory already, only one may wait.
// The others are refused, which frees their memory, so that this one gets through.
func (l *lease) waitAsRequest(ctx context.Context, total int64, wait time.Duration) error {
	if l.held > 0 {
		if !l.budget.holderWaits.CompareAndSwap(false, true) {
			return refusal.ErrBusy
		}
		defer l.budget.holderWaits.Store(false)
	}
	limited, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if l.await(limited, total) == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return refusal.ErrBusy
}

// await grows the lease to total as soon as that much is free, unless ctx ends first.
func (l *lease) await(ctx context.Context, total int64) error {
	for {
		released := l.budget.nextRelease() // It is taken before the attempt, so that no release is missed.
		if l.tryGrowTo(total) {
			return nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *lease) releaseAll() {
	l.budget.release(l.held)
	l.held = 0
}

func (l *lease) end() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.releaseAll()
}
