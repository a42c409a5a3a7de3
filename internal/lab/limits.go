package lab

import (
	"context"
	"io"
	"time"

	"basislab/internal/limiter"
	"basislab/internal/refusal"
	"basislab/internal/store"
)

const megabyte = 1 << 20

// Limits keep one user from taking the server away from the rest.
type Limits struct {
	// Memory is how many megabytes this process keeps within.
	Memory int64
	// FitTime is how long one fit may take.
	FitTime time.Duration
	// Storage is how many megabytes one workspace may store.
	Storage int64
	// Queue is how many runs of one workspace may wait.
	Queue int
}

// These pace the workspaces that start without an invitation. A crowd can start together, and a script cannot go on.
const (
	newWorkspacesAtOnce    = 300
	newWorkspacesPerSecond = 2
)

// newExplorerLimiter lets the explorer use every thread, and many of its requests wait, since each is quick.
func newExplorerLimiter(threads int) *limiter.Limiter {
	const leastRunning, waiting = 2, 64
	return limiter.New(max(threads, leastRunning), waiting)
}

// newTrainingLimiter lets one keyless fit run for every four threads, which leaves most of them to the workspaces' fits.
func newTrainingLimiter(threads int) *limiter.Limiter {
	const threadsPerTraining, waiting = 4, 8
	return limiter.New(max(threads/threadsPerTraining, 1), waiting)
}

// admit refuses more bytes or runs than a workspace or the disk has room for, and returns how many of its runs wait already.
func (l *Lab) admit(ctx context.Context, q store.Queries, w Workspace, bytes, runs int) (pending int, err error) {
	const rowBytes = 4 << 10 // This allows for a row's other columns, and a run's job.
	usage, err := q.Usage(ctx, w)
	if err != nil {
		return 0, err
	}
	limits := l.config.Limits
	if usage.Bytes+int64(bytes) > limits.Storage*megabyte {
		return 0, refusal.New(refusal.TooLarge,
			"this workspace would hold more than its %d MB; delete some tables or runs", limits.Storage)
	}
	waiting := usage.Pending + runs
	if runs > 0 && waiting > limits.Queue {
		return 0, refusal.New(refusal.Busy,
			"a workspace may have %d runs waiting, and this would make %d; wait for some, or cancel them", limits.Queue, waiting)
	}
	rows := max(runs, 1)
	return usage.Pending, l.disk.Claim(ctx, q, bytes+rows*rowBytes)
}

// Lease returns a context within which large tables count against the process's memory, and the function that ends it.
func (l *Lab) Lease(ctx context.Context) (context.Context, func()) { return l.memory.LeaseRequest(ctx) }

// withOwnLease is for work whose memory is free again before the caller goes on.
func (l *Lab) withOwnLease(ctx context.Context, work func(context.Context) error) error {
	ctx, release := l.Lease(ctx)
	defer release()
	return work(ctx)
}

// Spooled wraps the body of an upload, so that its temporary file cannot fill the disk.
func (l *Lab) Spooled(ctx context.Context, body io.ReadCloser) io.ReadCloser {
	return l.disk.Spooled(ctx, body)
}
