package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"basislab/experiments"
	"basislab/internal/memory"
	"basislab/internal/message"
	"basislab/internal/store"
	"basislab/models/fit"
	"basislab/models/table"
)

// River has no heartbeat, so a worker stamps its run, and a run whose stamp has
// gone stale is given a new job.
const (
	progressEvery  = 80 * time.Millisecond
	heartbeatEvery = time.Second
	abandonedAfter = 10 * time.Second
	maxRestarts    = 3
)

// allSeats is more than any process has workers.
const allSeats = 1 << 20

// Work runs fits, and restarts those whose worker died, until ctx ends. It then
// hands its running fits back to the queue, and ends every [Lab.Watch].
func (l *Lab) Work(ctx context.Context) error {
	defer close(l.closing)
	if l.config.Workers > 0 {
		if err := l.queue.Start(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	var checking sync.WaitGroup
	defer checking.Wait()
	checking.Go(func() { l.recheckAll(ctx) })
	for ctx.Err() == nil {
		if err := l.rescue(ctx); err != nil && ctx.Err() == nil {
			l.config.Log.Warn("cannot look for abandoned runs", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
	if l.config.Workers == 0 {
		return nil
	}
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	return l.queue.StopAndCancel(patience)
}

func (l *Lab) rescue(ctx context.Context) error {
	return l.store.Transact(ctx, func(q store.Queries, tx pgx.Tx) error {
		runs, err := q.LockAbandonedRuns(ctx, abandonedAfter)
		for _, run := range runs {
			if err == nil {
				err = l.restart(ctx, q, tx, run)
			}
		}
		return err
	})
}

func (l *Lab) restart(ctx context.Context, q store.Queries, tx pgx.Tx, run Run) error {
	l.config.Log.Warn("a run lost its worker", "run", run.ID, "restarts", run.Restarts)
	claim := store.Claim{RunID: run.ID, JobID: run.JobID}
	if err := l.cancelJob(ctx, tx, run.JobID); err != nil {
		return err
	}
	if run.Status == store.Running {
		if run.Restarts++; run.Restarts > maxRestarts {
			return q.FailRun(ctx, claim, fmt.Sprintf("its worker died %d times while fitting it, perhaps for lack of memory", run.Restarts))
		}
	}
	wanted := jobFor(run, 0)
	job, err := l.queue.InsertTx(ctx, tx, wanted.Args, wanted.InsertOpts)
	if err != nil {
		return err
	}
	return q.RequeueRun(ctx, claim, job.Job.ID)
}

// fit is the job. Running it twice is harmless, as only the run's present job can write.
func (l *Lab) fit(ctx context.Context, job *river.Job[fitJob]) error {
	claim, started := store.Claim{RunID: job.Args.RunID, JobID: job.ID}, time.Now()
	err := l.execute(ctx, claim, job.Args.Alone)
	// These writes must outlive a cancelled job.
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	status := store.Done
	switch {
	case err == nil:
	case errors.Is(err, ErrNotFound) || store.Unreachable(err): // no longer ours, or left to rescue
		return nil
	case ctx.Err() != nil: // cancelled by its owner, or this process is stopping
		if l.store.RequeueRun(last, claim, job.ID) == nil {
			return river.JobSnooze(0)
		}
		return nil
	default:
		message := l.Explain(fmt.Errorf("run %s: %w", claim.RunID, err)).Message
		if status = store.Failed; l.store.FailRun(last, claim, message) != nil {
			return nil
		}
	}
	l.Metrics.fits.WithLabelValues(string(status)).Observe(time.Since(started).Seconds())
	l.config.Log.Debug("run ended", "run", claim.RunID, "status", status, "seconds", time.Since(started).Seconds())
	return nil
}

// execute fits a run and stores the result. A panic fails this run alone.
func (l *Lab) execute(ctx context.Context, claim store.Claim, alone bool) (err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		stop(nil)
	}()
	defer recoverAs(&err)
	var latest atomic.Pointer[fit.Progress]
	go func() { stop(l.beat(ctx, claim, &latest)) }()
	seats := map[bool]int64{false: 1, true: allSeats}[alone]
	if err := l.seats.Acquire(ctx, seats); err != nil {
		return err
	}
	defer l.seats.Release(seats)
	run, err := l.store.StartRun(ctx, claim)
	if err != nil {
		return err
	}
	l.Metrics.waits.Observe(time.Since(run.CreatedAt).Seconds())
	limit := l.config.Limits.FitTime
	defer time.AfterFunc(limit, func() {
		stop(message.Errorf("the fit took longer than this server's limit of %v; use fewer rows or a quicker model, or the command line", limit))
	}).Stop()
	result, err := l.compute(ctx, run, func(p fit.Progress) { latest.Store(&p) })
	if err != nil {
		return err
	}
	model, err := result.Model.Encode()
	if err != nil {
		return err
	}
	return l.finishRun(ctx, l.store.Queries, claim, result, model)
}

// recoverAs, when deferred, turns a panic into an error.
func recoverAs(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}

func (l *Lab) compute(ctx context.Context, run Run, report func(fit.Progress)) (_ *experiments.Result, err error) {
	ctx, release := l.memory.LeaseBackground(ctx)
	defer release()
	options := experiments.Options{
		Threads: l.config.Threads, Detail: run.Trial == nil || run.Trial.Shown(), Notes: run.Notes, Report: report,
		Reserve: func(bytes int) error { return memory.Reserve(ctx, bytes) },
	}
	if run.StudyID != "" {
		options.Threads, options.Report = l.config.Threads/l.config.Workers, nil // a study's progress is its count of finished fits
		if options.Audit, err = l.store.Audits(ctx, run.StudyID); err != nil {
			return nil, err
		}
	}
	var t *table.Table
	if run.DatasetID != "" {
		if t, err = l.table(ctx, run.WorkspaceID, run.DatasetID, run.Reading); err != nil {
			return nil, err
		}
	}
	return jobOf(run).Do(ctx, t, options)
}

// beat stores progress and stamps the run, until ctx ends or the run is no longer this job's.
func (l *Lab) beat(ctx context.Context, claim store.Claim, latest *atomic.Pointer[fit.Progress]) error {
	for stamped := time.Now(); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(progressEvery):
		}
		if progress := latest.Swap(nil); progress != nil || time.Since(stamped) > heartbeatEvery {
			// Not ctx: cancelling a statement costs its connection.
			if err := l.store.Beat(context.WithoutCancel(ctx), claim, progress); errors.Is(err, ErrNotFound) {
				return err
			}
			stamped = time.Now()
		}
	}
}

// finishRun stores a run's result, if the disk has room for it.
func (l *Lab) finishRun(ctx context.Context, q store.Queries, claim store.Claim, result *experiments.Result, model []byte) error {
	if l.disk.Scarce() { // Measuring a result means encoding it twice.
		documents, err := json.Marshal([]any{result.Summary, result.Steps, result.Detail})
		if err != nil {
			return err
		}
		if err := l.disk.Claim(ctx, q, len(model)+len(documents)); err != nil {
			return err
		}
	}
	return q.FinishRun(ctx, claim, result, model)
}
