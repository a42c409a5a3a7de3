package lab

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"basislab/internal/store"
)

// studiesQueue has workers of its own, so that a single fit never waits for a study's many.
const studiesQueue = "studies"

type fitJob struct {
	RunID string `json:"run_id"`
	// Alone marks a run that may be what killed its worker. It shares its process with no other fit.
	Alone bool `json:"alone,omitempty"`
}

func (fitJob) Kind() string { return "fit" }

// jobFor ranks a run by how many of its workspace's wait ahead of it, so that a long backlog yields to a short one.
func jobFor(run Run, ahead int) river.InsertManyParams {
	options := &river.InsertOpts{Priority: 1}
	for _, backlog := range []int{2, 8, 64} {
		if ahead >= backlog {
			options.Priority++
		}
	}
	if run.StudyID != "" {
		options.Queue = studiesQueue
	}
	return river.InsertManyParams{Args: fitJob{RunID: run.ID, Alone: run.Restarts >= 2}, InsertOpts: options}
}

func (l *Lab) enqueueOne(ctx context.Context, run Run) (Run, error) {
	err := l.store.Transact(ctx, func(q store.Queries, tx pgx.Tx) (err error) {
		run, err = l.enqueue(ctx, q, tx, run)
		return err
	})
	return run, err
}

// enqueue adds runs of one workspace, and their jobs, to a transaction. It returns the last.
func (l *Lab) enqueue(ctx context.Context, q store.Queries, tx pgx.Tx, runs ...Run) (last Run, err error) {
	if len(runs) == 0 {
		return last, nil
	}
	pending, err := l.admit(ctx, q, runs[0].WorkspaceID, len(runs[0].Source), len(runs))
	if err != nil {
		return last, err
	}
	wanted := make([]river.InsertManyParams, len(runs))
	for i := range runs {
		runs[i].ID, runs[i].Name, runs[i].Restarts = store.NewID(), tidyName(runs[i].Name), 0
		wanted[i] = jobFor(runs[i], pending+i)
	}
	jobs, err := l.queue.InsertManyTx(ctx, tx, wanted)
	for i := 0; i < len(jobs) && err == nil; i++ {
		runs[i].JobID = jobs[i].Job.ID
		last, err = q.AddRun(ctx, runs[i])
	}
	return last, err
}

// cancelJob ignores a job that River has already cleared away.
func (l *Lab) cancelJob(ctx context.Context, tx pgx.Tx, job int64) error {
	if _, err := l.queue.JobCancelTx(ctx, tx, job); !errors.Is(err, rivertype.ErrNotFound) {
		return err
	}
	return nil
}
