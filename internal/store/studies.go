package store

import (
	"context"
	"time"

	"basislab/experiments"
	"basislab/models/fit"
)

// Study is runs that repeat a fit over seeds, compare recipes, or reproduce a published table.
type Study struct {
	ID           string    `json:"id,omitempty"`
	Kind         string    `json:"kind"`
	Name         string    `json:"name"`
	DatasetID    string    `json:"dataset_id,omitempty"`
	Reproduction string    `json:"reproduction,omitempty" doc:"The name of the published table that it reproduces."`
	Runs         int       `json:"runs"`
	Pending      int       `json:"pending" doc:"How many of its runs have not ended."`
	Cancelled    int       `json:"cancelled" doc:"How many of its runs were cancelled."`
	CreatedAt    time.Time `json:"created_at"`
	URL          string    `json:"url,omitempty" db:"-" doc:"A comparison's share link."`

	// Members are the runs that it compares but does not own.
	Members     []string    `json:"-"`
	Token       string      `json:"-"`
	WorkspaceID WorkspaceID `json:"-"`
}

const studyColumns = `id, kind, name, coalesce(dataset_id, '') AS dataset_id, coalesce(reproduction, '') AS reproduction,
	created_at, members, coalesce(token, '') AS token, workspace_id,
	(SELECT count(*) FROM runs WHERE study_id = studies.id AND status = 'cancelled') AS cancelled,
	(SELECT count(*) FROM runs WHERE study_id = studies.id OR id = ANY (studies.members)) AS runs,
	(SELECT count(*) FROM runs WHERE study_id = studies.id AND status IN ('queued', 'running')) AS pending`

// AddStudy stores a study with no runs yet.
func (q Queries) AddStudy(ctx context.Context, w WorkspaceID, s Study) error {
	return q.change(ctx, `INSERT INTO studies (id, workspace_id, dataset_id, kind, name, members)
		VALUES ($1, $2, $3, $4, $5, $6)`, s.ID, w, s.DatasetID, s.Kind, s.Name, s.Members)
}

// Study returns a study.
func (q Queries) Study(ctx context.Context, w WorkspaceID, id string) (Study, error) {
	return one[Study](ctx, q, `SELECT `+studyColumns+` FROM studies WHERE workspace_id = $1 AND id = $2`, w, id)
}

// Audits reports whether a study is of a kind that shows its fits' audits.
func (q Queries) Audits(ctx context.Context, id string) (bool, error) {
	return value[bool](ctx, q, `SELECT kind IN ($2, $3) FROM studies WHERE id = $1`, id, experiments.Stability, experiments.Race)
}

// StudyOfToken returns the comparison that has a link's token.
func (q Queries) StudyOfToken(ctx context.Context, token string) (Study, error) {
	return one[Study](ctx, q, `SELECT `+studyColumns+` FROM studies WHERE token = $1`, token)
}

// SetStudyToken gives a comparison a link or, with an empty token, takes it away.
func (q Queries) SetStudyToken(ctx context.Context, w WorkspaceID, id, token string) error {
	return q.change(ctx, `UPDATE studies SET token = nullif($3, '') WHERE workspace_id = $1 AND id = $2`, w, id, token)
}

// Studies lists a workspace's studies.
func (q Queries) Studies(ctx context.Context, w WorkspaceID, page Page) ([]Study, error) {
	return all[Study](ctx, q, `SELECT `+studyColumns+pageOf("studies", "true"), w, page.After, page.Limit)
}

// StudyRun is a run with its rounds of training.
type StudyRun struct {
	Run
	Steps []fit.Step
}

// StudyRuns lists a study's runs, in the order in which they were made.
func (q Queries) StudyRuns(ctx context.Context, w WorkspaceID, id string) ([]StudyRun, error) {
	return all[StudyRun](ctx, q, `SELECT `+runColumns+`, steps FROM runs WHERE workspace_id = $1
		AND (study_id = $2 OR id = ANY ((SELECT members FROM studies WHERE id = $2)::text[])) ORDER BY created_at`, w, id)
}

// CancelStudyRuns cancels, at one stroke, those of a study's runs that have not ended.
func (q Queries) CancelStudyRuns(ctx context.Context, w WorkspaceID, id string) error {
	return q.exec(ctx, `UPDATE runs SET status = 'cancelled', progress = NULL
		WHERE workspace_id = $1 AND study_id = $2 AND status IN ('queued', 'running')`, w, id)
}

// RenameStudy changes a study's name.
func (q Queries) RenameStudy(ctx context.Context, w WorkspaceID, id, name string) (Study, error) {
	return one[Study](ctx, q, `UPDATE studies SET name = $3 WHERE workspace_id = $1 AND id = $2
		RETURNING `+studyColumns, w, id, name)
}

// DeleteStudy deletes a study with its runs.
func (q Queries) DeleteStudy(ctx context.Context, w WorkspaceID, id string) error {
	return q.change(ctx, `DELETE FROM studies WHERE workspace_id = $1 AND id = $2`, w, id)
}
