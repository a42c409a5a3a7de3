package queue

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"basislab/internal/message"
	"basislab/internal/store"
	"basislab/models/fit"
)

const (
	// progressEvery is how often new progress is stored, and heartbeatEvery how often a run is stamped without any.
	progressEvery  = 80 * time.Millisecond
	heartbeatEvery = time.Second
	// lastWriteTime bounds the write that records how a job ended.
	lastWriteTime = 5 * time.Second
	// allSlots is more than any process has workers.
	allSlots = 1 << 20
)

// runJob is what River calls. Running a job twice is harmless, as only the run's present job can write.
// A failure is recorded in the run, and never returned to River.
func (q *Queue) runJob(ctx context.Context, job *river.Job[fitJob]) error {
	started := time.Now()
	claim := store.Claim{RunID: job.Args.RunID, JobID: job.ID}
	err := q.fitWithHeartbeat(ctx, claim, job.Args.Alone)

	// The last write must outlive a cancelled job.
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWriteTime)
	defer cancel()
	switch {
	case err == nil:
		q.recordEnd(claim, store.Done, started)
	case errors.Is(err, store.ErrNotFound):
		// The run was cancelled, deleted or handed to another job.
	case store.Unreachable(err):
		// The run is rescued once the database is back.
	case ctx.Err() != nil:
		// This process is stopping, or the owner cancelled the run, which then cannot be queued again.
		if err := q.store.RequeueRun(lasting, claim, job.ID); err == nil {
			return river.JobSnooze(0)
		}
	default:
		reason := q.config.Explain(fmt.Errorf("run %s: %w", claim.RunID, err))
		if err := q.store.FailRun(lasting, claim, reason); err == nil {
			q.recordEnd(claim, store.Failed, started)
		}
	}
	return nil
}

func (q *Queue) recordEnd(claim store.Claim, status store.Status, started time.Time) {
	seconds := time.Since(started).Seconds()
	q.metrics.fitSeconds.WithLabelValues(string(status)).Observe(seconds)
	q.config.Log.Debug("run ended", "run", claim.RunID, "status", status, "seconds", seconds)
}

// fitWithHeartbeat fits a run while it shows that its worker is alive. It stops the fit if the claim is lost.
func (q *Queue) fitWithHeartbeat(ctx context.Context, claim store.Claim, alone bool) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var latest atomic.Pointer[fit.Progress]
	go func() { stop(q.beat(ctx, claim, &latest)) }()

	err := CatchPanic(func() error {
		return q.fitInSlot(ctx, claim, alone, func(p fit.Progress) { latest.Store(&p) })
	})
	return withCause(ctx, err)
}

// fitInSlot waits until the run may start, and fits it within the time limit.
func (q *Queue) fitInSlot(ctx context.Context, claim store.Claim, alone bool, report func(fit.Progress)) error {
	slots := int64(1)
	if alone {
		slots = allSlots
	}
	if err := q.slots.Acquire(ctx, slots); err != nil {
		return err
	}
	defer q.slots.Release(slots)

	run, err := q.store.StartRun(ctx, claim)
	if err != nil {
		return err
	}
	q.metrics.waitSeconds.Observe(time.Since(run.CreatedAt).Seconds())

	tooSlow := message.Errorf("the fit took longer than this server's limit of %v; "+
		"use fewer rows or a quicker model, or the command line", q.config.FitTime)
	ctx, cancel := context.WithTimeoutCause(ctx, q.config.FitTime, tooSlow)
	defer cancel()
	return withCause(ctx, q.config.Fit(ctx, claim, run, report))
}

// withCause replaces the error of work that was stopped by the reason why it was.
func withCause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// CatchPanic turns a panic in work into an error, so that it fails one run and not the process.
func CatchPanic(work func() error) (err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// beat stores progress and stamps the run, until ctx ends or the run is no longer this job's.
func (q *Queue) beat(ctx context.Context, claim store.Claim, latest *atomic.Pointer[fit.Progress]) error {
	stamped := time.Now()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(progressEvery):
		}
		progress := latest.Swap(nil)
		if progress == nil && time.Since(stamped) <= heartbeatEvery {
			continue
		}
		// The statement is not cancelled with ctx, since that would cost its connection.
		err := q.store.Beat(context.WithoutCancel(ctx), claim, progress)
		if errors.Is(err, store.ErrNotFound) {
			return err
		}
		stamped = time.Now()
	}
}
