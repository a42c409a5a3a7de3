// Package parallel shares a fit's threads among loops that run inside one another.
// A thread that has finished its own network joins the loops of another's.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// spare holds a token for each thread that is idle.
type spare chan struct{}

type key struct{}

// WithThreads returns a context under which [Each] uses so many threads in all, the caller's among them.
func WithThreads(ctx context.Context, threads int) context.Context {
	idle := make(spare, max(threads, 1))
	for range threads - 1 {
		idle <- struct{}{}
	}
	return context.WithValue(ctx, key{}, idle)
}

// Each calls work for 0, …, n−1, here and on the threads that are idle. No result
// may depend on which thread makes a call. A helper's panic becomes the caller's.
func Each(ctx context.Context, n int, work func(i int)) {
	idle, _ := ctx.Value(key{}).(spare)
	var (
		next    atomic.Int64
		helpers sync.WaitGroup
		helped  bool
		fault   atomic.Value
	)
	take := func() int { return int(next.Add(1) - 1) }
	help := func() {
		defer func() {
			if p := recover(); p != nil {
				fault.Store(fmt.Sprintf("%v\n%s", p, debug.Stack()))
			}
			idle <- struct{}{}
		}()
		for i := take(); i < n; i = take() {
			work(i)
		}
	}
	for i := take(); i < n; i = take() {
		for wanted := n - int(next.Load()); wanted > 0 && idle.claim(); wanted-- {
			helped = true
			helpers.Go(help)
		}
		work(i)
	}
	if !helped {
		return
	}
	idle <- struct{}{} // while it waits, this thread may help the helpers
	helpers.Wait()
	<-idle
	if p := fault.Load(); p != nil {
		panic(p)
	}
}

func (s spare) claim() bool {
	select {
	case <-s:
		return true
	default:
		return false
	}
}
