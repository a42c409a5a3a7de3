// Package queue runs each stored run as a River job, in this process or in any other that shares the database.
//
//   - queue.go adds and cancels jobs, and starts and stops the workers.
//   - worker.go takes one job from its start to its end. What a fit does is [Config.Fit]'s business.
//   - rescue.go restarts the runs whose worker died.
//   - metrics.go describes the queue to Prometheus.
package queue

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"
	"golang.org/x/sync/semaphore"

	"basislab/internal/store"
	"basislab/models/fit"
)

// FitFunc computes a run, and stores its result under the claim.
type FitFunc func(ctx context.Context, claim store.Claim, run store.Run, report func(fit.Progress)) error

// Config holds a queue's settings.
type Config struct {
	// Workers is how many single fits this process runs at once, and how many fits of studies. With 0 it only queues them.
	Workers int
	// FitTime is how long one fit may take.
	FitTime time.Duration
	Fit     FitFunc
	// Explain words a fit's failure for the run's owner.
	Explain func(error) string
	Log     *slog.Logger
}

// Queue holds the runs that wait, and this process's workers.
type Queue struct {
	config  Config
	store   *store.Store
	river   *river.Client[pgx.Tx]
	metrics *metrics
	// slots lets a fit run alone: it takes them all, where any other takes one.
	slots *semaphore.Weighted
}

// studiesQueue has workers of its own, so that a single fit never waits for a study's many.
const studiesQueue = "studies"

// New returns the queue of a database. Fits run once [Queue.Work] is called.
func New(db *store.Store, config Config) (*Queue, error) {
	q := &Queue{config: config, store: db, metrics: newMetrics(), slots: semaphore.NewWeighted(allSlots)}
	client, err := river.NewClient(riverpgxv5.New(db.Pool), q.riverConfig())
	if err != nil {
		return nil, err
	}
	q.river = client
	return q, nil
}

func (q *Queue) riverConfig() *river.Config {
	config := &river.Config{
		Logger:  slog.New(warningsOnly{q.config.Log.Handler()}),
		Workers: river.NewWorkers(),
		// River's defaults can leave a job waiting for a second, and end a fit after a minute.
		FetchCooldown:     time.Millisecond,
		FetchPollInterval: 250 * time.Millisecond,
		JobTimeout:        -1,
		// A run is restarted by [Queue.rescue], which also sees dead workers.
		MaxAttempts: 1,
		PollOnly:    q.store.Pooled,
	}
	river.AddWorker(config.Workers, river.WorkFunc(q.runJob))
	if q.config.Workers > 0 {
		config.Queues = map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: q.config.Workers},
			studiesQueue:       {MaxWorkers: q.config.Workers},
		}
	}
	return config
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// Work runs fits, and restarts those whose worker died, until ctx ends. It then hands its running fits back to the queue.
func (q *Queue) Work(ctx context.Context) error {
	const stopTime = 10 * time.Second // The fits have so long to notice that they are cancelled.
	if q.config.Workers == 0 {
		q.keepRescuing(ctx)
		return nil
	}
	if err := q.river.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	q.keepRescuing(ctx)
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	return q.river.StopAndCancel(stopping)
}

// fitJob is a job's stored arguments.
type fitJob struct {
	RunID string `json:"run_id"`
	// Alone marks a run that may be what killed its worker. It shares its process with no other fit.
	Alone bool `json:"alone,omitempty"`
}

func (fitJob) Kind() string { return "fit" }

// jobFor describes the job of a run that has so many of its workspace's waiting ahead of it.
func jobFor(run store.Run, ahead int) river.InsertManyParams {
	options := &river.InsertOpts{Priority: priority(ahead)}
	if run.StudyID != "" {
		options.Queue = studiesQueue
	}
	args := fitJob{RunID: run.ID, Alone: run.Restarts >= aloneAfterRestarts}
	return river.InsertManyParams{Args: args, InsertOpts: options}
}

// backlogs are the numbers of runs ahead at which a run drops to the next of River's four priorities.
var backlogs = []int{2, 8, 64}

// priority lets a long backlog yield to a short one. River starts with priority 1.
func priority(ahead int) int {
	level := 1
	for _, backlog := range backlogs {
		if ahead >= backlog {
			level++
		}
	}
	return level
}

// Add stores new runs of one workspace together with their jobs, and returns them as stored.
// pending is how many of the workspace's runs wait already.
func (q *Queue) Add(ctx context.Context, tx store.Tx, runs []store.Run, pending int) ([]store.Run, error) {
	wanted := make([]river.InsertManyParams, len(runs))
	for i, run := range runs {
		wanted[i] = jobFor(run, pending+i)
	}
	jobs, err := q.river.InsertManyTx(ctx, tx.Driver, wanted)
	if err != nil {
		return nil, err
	}
	stored := make([]store.Run, len(runs))
	for i, run := range runs {
		run.JobID = jobs[i].Job.ID
		stored[i], err = tx.AddRun(ctx, run)
		if err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// Cancel stops a job. It ignores one that River has already cleared away.
func (q *Queue) Cancel(ctx context.Context, tx store.Tx, jobID int64) error {
	_, err := q.river.JobCancelTx(ctx, tx.Driver, jobID)
	if errors.Is(err, rivertype.ErrNotFound) {
		return nil
	}
	return err
}
