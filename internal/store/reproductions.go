package store

import (
	"context"

	"basislab/experiments/papers"
)

// Reproduction is a study that reproduces a published table.
type Reproduction struct {
	Study
	Notes []string
	// Report is nil until it is kept.
	Report *papers.Report
}

// whole holds for a reproduction that anyone may see: the full protocol, run to its end.
const whole = `NOT quick AND NOT EXISTS (SELECT FROM runs WHERE study_id = studies.id AND status NOT IN ('done', 'failed'))`

// AddReproduction stores one with no tables or runs yet.
func (q Queries) AddReproduction(ctx context.Context, w WorkspaceID, r Reproduction, quick bool) error {
	return q.change(ctx, `INSERT INTO studies (id, workspace_id, kind, name, reproduction, quick, notes) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		r.ID, w, r.Kind, r.Name, r.Reproduction, quick, r.Notes)
}

// Reproduction returns the workspace's latest of a name or, if it has none, the latest whole one of any workspace.
func (q Queries) Reproduction(ctx context.Context, w WorkspaceID, name string) (Reproduction, error) {
	return one[Reproduction](ctx, q, `SELECT `+studyColumns+`, notes, report FROM studies WHERE id = (
		SELECT id FROM studies WHERE reproduction = $2 AND (workspace_id = $1 OR `+whole+`) ORDER BY workspace_id = $1 DESC, created_at DESC LIMIT 1)`, w, name)
}

// ReproductionOfRun returns the reproduction that a run belongs to, if it is the workspace's or whole.
func (q Queries) ReproductionOfRun(ctx context.Context, w WorkspaceID, runID string) (Study, error) {
	return one[Study](ctx, q, `SELECT `+studyColumns+` FROM studies
		WHERE id = (SELECT study_id FROM runs WHERE id = $2) AND reproduction IS NOT NULL AND (workspace_id = $1 OR `+whole+`)`, w, runID)
}

// KeepReport stores a reproduction's last report.
func (q Queries) KeepReport(ctx context.Context, id string, report *papers.Report) error {
	return q.change(ctx, `UPDATE studies SET report = $2 WHERE id = $1`, id, report)
}
