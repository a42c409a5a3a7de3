package queue

import (
	"context"
	"fmt"
	"time"

	"basislab/internal/store"
)

// River has no heartbeat, so a worker stamps its run, and a run whose stamp has gone stale is given a new job.
const (
	// abandonedAfter is ten heartbeats, so that a slow moment restarts nothing.
	abandonedAfter = 10 * heartbeatEvery
	rescueEvery    = 2 * time.Second
	// A run that was restarted aloneAfterRestarts times may be what kills its workers, and so runs alone.
	// After maxRestarts it fails.
	aloneAfterRestarts = 2
	maxRestarts        = 3
)

// keepRescuing looks for abandoned runs until ctx ends.
func (q *Queue) keepRescuing(ctx context.Context) {
	for ctx.Err() == nil {
		if err := q.rescue(ctx); err != nil && ctx.Err() == nil {
			q.config.Log.Warn("cannot look for abandoned runs", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(rescueEvery):
		}
	}
}

func (q *Queue) rescue(ctx context.Context) error {
	return q.store.Transact(ctx, func(tx store.Tx) error {
		runs, err := tx.LockAbandonedRuns(ctx, abandonedAfter)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if err := q.restart(ctx, tx, run); err != nil {
				return err
			}
		}
		return nil
	})
}

// restart hands an abandoned run to a new job, or fails it if too many workers have died on it.
func (q *Queue) restart(ctx context.Context, tx store.Tx, run store.Run) error {
	q.config.Log.Warn("a run lost its worker", "run", run.ID, "restarts", run.Restarts)
	if err := q.Cancel(ctx, tx, run.JobID); err != nil {
		return err
	}
	claim := store.Claim{RunID: run.ID, JobID: run.JobID}
	if run.Status == store.Running { // A run that never started cannot have killed its worker.
		run.Restarts++
		if run.Restarts > maxRestarts {
			reason := fmt.Sprintf("its worker died %d times while fitting it, perhaps for lack of memory", run.Restarts)
			return tx.FailRun(ctx, claim, reason)
		}
	}
	wanted := jobFor(run, 0)
	inserted, err := q.river.InsertTx(ctx, tx.Driver, wanted.Args, wanted.InsertOpts)
	if err != nil {
		return err
	}
	return tx.RequeueRun(ctx, claim, inserted.Job.ID)
}
