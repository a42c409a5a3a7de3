// Package limiter bounds how many computations run at once, and how many wait for them.
package limiter

import (
	"context"

	"golang.org/x/sync/semaphore"

	"basislab/internal/refusal"
)

// Limiter lets a few computations run at once, and a few more wait.
type Limiter struct {
	// admitted counts those that run and those that wait.
	admitted *semaphore.Weighted
	running  *semaphore.Weighted
}

// New returns a limiter with so many slots to run in, and so many to wait in.
func New(running, waiting int) *Limiter {
	return &Limiter{
		admitted: semaphore.NewWeighted(int64(running + waiting)),
		running:  semaphore.NewWeighted(int64(running)),
	}
}

// Do calls compute once a slot is free. It gives [refusal.ErrBusy] at once if too many wait already.
func Do[T any](ctx context.Context, l *Limiter, compute func() (T, error)) (T, error) {
	var none T
	if !l.admitted.TryAcquire(1) {
		return none, refusal.ErrBusy
	}
	defer l.admitted.Release(1)
	if err := l.running.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer l.running.Release(1)
	return compute()
}
