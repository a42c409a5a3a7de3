package store

import (
	"context"
	"time"

	"basislab/experiments"
	"basislab/experiments/papers"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Status is where a run stands.
type Status string

// The statuses of a run.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Done      Status = "done"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s != Queued && s != Running }

// Run is one fit of a dataset.
type Run struct {
	ID        string `json:"id"`
	Status    Status `json:"status" enum:"queued,running,done,failed,cancelled"`
	Name      string `json:"name"`
	DatasetID string `json:"dataset_id,omitempty" doc:"Absent for a network that was imported without a table."`
	StudyID   string `json:"study_id,omitempty"`
	// Adopted marks a run that imports or converts a model, and fits nothing.
	Adopted    bool               `json:"adopted,omitempty"`
	Conversion *sphere.Conversion `json:"conversion,omitempty"`
	Spec       experiments.Spec   `json:"spec"`
	// Reading is the dataset's when the run was made.
	Reading    table.Options           `json:"reading"`
	Error      string                  `json:"error,omitempty" doc:"Why the run failed."`
	Progress   *fit.Progress           `json:"progress,omitempty"`
	Summary    *experiments.Summary    `json:"summary,omitempty" doc:"As fit --json prints it, once the run is done."`
	Provenance *experiments.Provenance `json:"provenance,omitempty"`
	CreatedAt  time.Time               `json:"created_at"`

	WorkspaceID WorkspaceID `json:"-"`
	JobID       int64       `json:"-"`
	Restarts    int         `json:"-"`
	// Trial is the run's place in a reproduction.
	Trial *papers.Trial `json:"-"`
	// Source is an adopted run's model file, and Notes are from reading it. Only [Queries.RunSource] loads them.
	Source []byte         `json:"-"`
	Notes  []message.Note `json:"-"`
}

// SpecAsFitted returns the spec that gives the run's model again. The first release, which recorded no validation,
// knew no groups, time or link, so a spec of its own that names none does not ask for them to be found.
func (r Run) SpecAsFitted() experiments.Spec {
	if r.DatasetID != "" && r.Summary != nil && r.Summary.Validation == nil {
		return r.Spec.AsPublished()
	}
	return r.Spec
}

const runColumns = `id, status, name, coalesce(dataset_id, '') AS dataset_id, coalesce(study_id, '') AS study_id,
	source IS NOT NULL AS adopted, conversion, spec, reading, error, progress, summary, provenance, created_at,
	workspace_id, job_id, restarts, trial`

// AddRun stores a queued run.
func (q Queries) AddRun(ctx context.Context, r Run) (Run, error) {
	return one[Run](ctx, q, `INSERT INTO runs
		(id, workspace_id, dataset_id, study_id, name, spec, reading, job_id, source, conversion, notes, trial)
		VALUES ($1, $2, nullif($3, ''), nullif($4, ''), $5, $6, $7, $8, $9, $10, $11, $12) RETURNING `+runColumns,
		r.ID, r.WorkspaceID, r.DatasetID, r.StudyID, r.Name, r.Spec, r.Reading, r.JobID, r.Source, r.Conversion, r.Notes, r.Trial)
}

// RunSource returns a run with the model file that it starts from, if it has one.
func (q Queries) RunSource(ctx context.Context, w WorkspaceID, id string) (Run, error) {
	return one[Run](ctx, q, `SELECT `+runColumns+`, source, notes FROM runs WHERE workspace_id = $1 AND id = $2`, w, id)
}

// Run returns a run without its model.
func (q Queries) Run(ctx context.Context, w WorkspaceID, id string) (Run, error) {
	return one[Run](ctx, q, `SELECT `+runColumns+` FROM runs WHERE workspace_id = $1 AND id = $2`, w, id)
}

// Runs lists a workspace's runs, but not those of its studies.
func (q Queries) Runs(ctx context.Context, w WorkspaceID, page Page) ([]Run, error) {
	return all[Run](ctx, q, `SELECT `+runColumns+pageOf("runs", "study_id IS NULL"), w, page.After, page.Limit)
}

// RenameRun changes a run's name.
func (q Queries) RenameRun(ctx context.Context, w WorkspaceID, id, name string) (Run, error) {
	return one[Run](ctx, q, `UPDATE runs SET name = $3 WHERE workspace_id = $1 AND id = $2
		RETURNING `+runColumns, w, id, name)
}

// CancelRun cancels a run unless it has ended, and returns it either way.
func (q Queries) CancelRun(ctx context.Context, w WorkspaceID, id string) (Run, error) {
	return one[Run](ctx, q, `UPDATE runs SET progress = NULL,
		status = CASE WHEN status IN ('queued', 'running') THEN 'cancelled' ELSE status END
		WHERE workspace_id = $1 AND id = $2 RETURNING `+runColumns, w, id)
}

// DeleteRun deletes a run with its links.
func (q Queries) DeleteRun(ctx context.Context, w WorkspaceID, id string) error {
	return q.change(ctx, `DELETE FROM runs WHERE workspace_id = $1 AND id = $2`, w, id)
}
