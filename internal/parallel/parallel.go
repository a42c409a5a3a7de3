// Package parallel shares a fit's threads among loops that run inside one another.
// A thread that has finished its own network joins the loops of another's.
//
// [WithThreads] puts a limiter in a context, with a slot for each thread. [Each]
// runs a loop on the calling goroutine, and starts a worker for each slot that is free.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// limiter holds a token for each free slot. A nil limiter has none.
type limiter chan struct{}

type limiterKey struct{}

// WithThreads returns a context under which [Each] uses so many threads in all, the caller's among them.
func WithThreads(ctx context.Context, threads int) context.Context {
	slots := make(limiter, max(threads, 1))
	for range threads - 1 { // The caller holds one.
		slots.release()
	}
	return context.WithValue(ctx, limiterKey{}, slots)
}

func (l limiter) acquire() { <-l }

func (l limiter) release() { l <- struct{}{} }

func (l limiter) tryAcquire() bool {
	select {
	case <-l:
		return true
	default:
		return false
	}
}

// Each calls work for 0, …, n−1, here and on the threads that are idle. No result
// may depend on which thread makes a call. A worker's panic becomes the caller's.
func Each(ctx context.Context, n int, work func(i int)) {
	slots, _ := ctx.Value(limiterKey{}).(limiter)
	l := &loop{n: n, work: work, slots: slots}
	for i := l.nextIndex(); i < n; i = l.nextIndex() {
		l.startWorkers() // Slots may have come free since the last call.
		work(i)
	}
	if l.hasWorkers {
		l.waitForWorkers()
	}
}

// loop is the state of one call to [Each].
type loop struct {
	n     int
	work  func(i int)
	slots limiter

	// taken counts the indices that have been handed out.
	taken      atomic.Int64
	workers    sync.WaitGroup
	hasWorkers bool
	panicked   atomic.Value
}

func (l *loop) nextIndex() int { return int(l.taken.Add(1) - 1) }

// startWorkers starts one for each free slot, but no more than there are calls left.
func (l *loop) startWorkers() {
	for range l.n - int(l.taken.Load()) {
		if !l.slots.tryAcquire() {
			return
		}
		l.hasWorkers = true
		l.workers.Go(l.runWorker)
	}
}

func (l *loop) runWorker() {
	defer l.slots.release()
	defer l.recordPanic()
	for i := l.nextIndex(); i < l.n; i = l.nextIndex() {
		l.work(i)
	}
}

func (l *loop) recordPanic() {
	cause := recover()
	if cause != nil {
		l.panicked.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
	}
}

// waitForWorkers gives up the caller's slot while it waits, so that the workers' own loops can use it.
func (l *loop) waitForWorkers() {
	l.slots.release()
	l.workers.Wait()
	l.slots.acquire()
	cause := l.panicked.Load()
	if cause != nil {
		panic(cause)
	}
}
