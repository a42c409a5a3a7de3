// Package memory keeps a server within its --memory. Each request and each fit takes a lease on the process's [Budget],
// which travels in its context. Whatever is about to take much memory first adds an estimate to that lease with
// [Reserve]. The lease gives it all back when the request or the fit ends.
package memory

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"basislab/internal/refusal"
)

// How long a request waits for memory.
const (
	requestWait = 2 * time.Second
	// viewWait is longer, since the memory that other views hold is soon free again.
	viewWait = 20 * time.Second
)

// Budget is the memory that the requests and fits of a process share.
//
// A waiter does not queue in the semaphore's Acquire, which serves in order: one large fit that waited there would hold
// up every small request behind it, for as long as other fits run. It calls TryAcquire again after each release.
type Budget struct {
	size  int64
	bytes *semaphore.Weighted
	// dropCaches frees what the process keeps outside any lease.
	dropCaches func()

	// holderWaits is set while a request keeps its memory and waits for more. Only one may.
	holderWaits atomic.Bool

	mutex sync.Mutex
	// released is closed and replaced at each release, which wakes every waiter.
	released chan struct{}
}

// NewBudget returns the budget of a process that may take so many bytes in all. It is five eighths of them, and the
// rest is left for all that is not counted. dropCaches is called when a lease grows large.
func NewBudget(processBytes int64, dropCaches func()) *Budget {
	size := processBytes / 8 * 5
	return &Budget{
		size:       size,
		bytes:      semaphore.NewWeighted(size),
		dropCaches: dropCaches,
		released:   make(chan struct{}),
	}
}

// Check refuses an amount that could never be granted, as [refusal.TooLarge].
func (b *Budget) Check(bytes int64) error {
	if bytes <= b.size {
		return nil
	}
	return refusal.New(refusal.TooLarge, "this needs more than the %d MB of memory that the server has for it; "+
		"use fewer rows or columns, or ask its operator to raise --memory", b.size>>20)
}

// isLarge reports whether a lease of this size needs the room that the caches take.
func (b *Budget) isLarge(bytes int64) bool { return bytes > b.size/8 }

// nextRelease returns a channel that is closed when memory is next given back.
func (b *Budget) nextRelease() <-chan struct{} {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.released
}

func (b *Budget) release(bytes int64) {
	if bytes == 0 {
		return
	}
	b.bytes.Release(bytes)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	close(b.released)
	b.released = make(chan struct{})
}

// LeaseRequest returns the context for a request, and the function that ends its lease.
// A request that has waited a little for memory is refused with [refusal.ErrBusy].
func (b *Budget) LeaseRequest(ctx context.Context) (context.Context, func()) {
	l := &lease{budget: b}
	return context.WithValue(ctx, leaseKey{}, l), l.end
}

// LeaseBackground is [Budget.LeaseRequest] for a fit or other work in the background, which waits as long as it must.
func (b *Budget) LeaseBackground(ctx context.Context) (context.Context, func()) {
	l := &lease{budget: b, background: true}
	return context.WithValue(ctx, leaseKey{}, l), l.end
}

// Reserve adds bytes to the context's lease, and waits for them if it must. Without a lease, nothing is counted.
func Reserve(ctx context.Context, bytes int) error { return reserve(ctx, bytes, requestWait) }

// ReserveForView is [Reserve] for the view of a result, which waits longer.
func ReserveForView(ctx context.Context, bytes int) error { return reserve(ctx, bytes, viewWait) }

func reserve(ctx context.Context, bytes int, wait time.Duration) error {
	l, ok := ctx.Value(leaseKey{}).(*lease)
	if !ok || bytes <= 0 {
		return nil
	}
	return l.grow(ctx, int64(bytes), wait)
}

// Meter returns a [Reserve] for a reader that asks for many small amounts. It reserves them a megabyte or more at a time.
func Meter(ctx context.Context) func(bytes int) error {
	const step = 1 << 20
	unreserved := 0
	return func(bytes int) error {
		unreserved += bytes
		if unreserved < step {
			return nil
		}
		due := unreserved
		unreserved = 0
		return Reserve(ctx, due)
	}
}
