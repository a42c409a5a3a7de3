package store

import (
	"context"
	"time"

	"basislab/experiments"
	"basislab/models/fit"
)

// Claim is a job's right to write a run. Each write gives [ErrNotFound] once
// the run was cancelled, deleted or handed to another job.
type Claim struct {
	RunID string
	JobID int64
}

// claimed ends a statement on a run, so that it holds only under the claim given as $1 and $2.
const claimed = ` WHERE id = $1 AND job_id = $2 AND status IN ('queued', 'running')`

// StartRun marks a run as running, and returns it.
func (q Queries) StartRun(ctx context.Context, c Claim) (Run, error) {
	return one[Run](ctx, q, `UPDATE runs SET status = 'running', heartbeat_at = now()`+claimed+`
		RETURNING `+runColumns+`, source, notes`, c.RunID, c.JobID)
}

// Beat shows that a run's worker is alive, and stores its progress unless that is nil.
func (q Queries) Beat(ctx context.Context, c Claim, progress *fit.Progress) error {
	return q.change(ctx, `UPDATE runs SET heartbeat_at = now(), progress = coalesce($3, progress)`+claimed,
		c.RunID, c.JobID, progress)
}

// FinishRun stores a run's result.
func (q Queries) FinishRun(ctx context.Context, c Claim, r *experiments.Result, model []byte) error {
	return q.change(ctx, `UPDATE runs SET status = 'done', progress = NULL,
		summary = $3, provenance = $4, detail = $5, model = $6, steps = $7, features = $8`+claimed,
		c.RunID, c.JobID, r.Summary, r.Provenance, r.Detail, model, r.Steps, r.Features())
}

// FailRun ends a run with a message for its owner.
func (q Queries) FailRun(ctx context.Context, c Claim, message string) error {
	return q.change(ctx, `UPDATE runs SET status = 'failed', progress = NULL, error = $3`+claimed, c.RunID, c.JobID, message)
}

// RequeueRun hands a run to a job. If it was running under another job, that counts as a restart.
func (q Queries) RequeueRun(ctx context.Context, c Claim, job int64) error {
	return q.change(ctx, `UPDATE runs SET status = 'queued', progress = NULL, heartbeat_at = now(),
		restarts = restarts + (job_id <> $3 AND status = 'running')::int, job_id = $3`+claimed, c.RunID, c.JobID, job)
}

// LockAbandonedRuns returns the runs whose worker has been silent for so long,
// whether it died while fitting or just after taking the job. A run whose job still waits is not among them.
func (q Queries) LockAbandonedRuns(ctx context.Context, silence time.Duration) ([]Run, error) {
	return all[Run](ctx, q, `SELECT `+runColumns+` FROM runs
		WHERE status IN ('queued', 'running')
		AND heartbeat_at < now() - $1::interval
		AND NOT EXISTS (SELECT FROM river_job j WHERE j.id = job_id
			AND (j.state IN ('available', 'scheduled', 'retryable') OR j.attempted_at > now() - $1::interval))
		FOR UPDATE SKIP LOCKED`, silence)
}

// CountRuns counts the runs, of all workspaces, that have a status that is not final.
func (q Queries) CountRuns(ctx context.Context, status Status) (int, error) {
	return value[int](ctx, q, `SELECT count(*) FROM runs WHERE status IN ('queued', 'running') AND status = $1`, status)
}
