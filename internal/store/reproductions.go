package store

import (
	"context"

	"basislab/experiments/papers"
)

// Reproduction is a study that reproduces a published table.
type Reproduction struct {
	Study
	Quick bool
	// PublicTables is set if each of its tables is generated, or a known public one.
	PublicTables bool
	// Published is set if every visitor may see it.
	Published bool
	Notes     []string
	// Report is nil until it is kept.
	Report *papers.Report
}

// published holds for a reproduction that anyone may see: the full protocol, run to its end, on public tables alone.
const published = `(public_tables IS TRUE AND NOT quick
	AND NOT EXISTS (SELECT FROM runs WHERE study_id = studies.id AND status NOT IN ('done', 'failed')))`

const reproductionColumns = studyColumns + `, quick, notes, report,
	public_tables IS TRUE AS public_tables, ` + published + ` AS published`

// AddReproduction stores one with no tables or runs yet.
func (q Queries) AddReproduction(ctx context.Context, w WorkspaceID, r Reproduction) error {
	return q.change(ctx, `INSERT INTO studies (id, workspace_id, kind, name, reproduction, quick, public_tables, notes)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, r.ID, w, r.Kind, r.Name, r.Reproduction, r.Quick, r.PublicTables, r.Notes)
}

// LatestReproduction returns the workspace's latest of a name or, if it has none, the latest published one of any workspace.
func (q Queries) LatestReproduction(ctx context.Context, w WorkspaceID, name string) (Reproduction, error) {
	return one[Reproduction](ctx, q, `SELECT `+reproductionColumns+` FROM studies WHERE id = (
		SELECT id FROM studies WHERE reproduction = $2 AND (workspace_id = $1 OR `+published+`)
		ORDER BY workspace_id = $1 DESC, created_at DESC LIMIT 1)`, w, name)
}

// Reproduction returns one of the workspace's own, by its name and its study's ID.
func (q Queries) Reproduction(ctx context.Context, w WorkspaceID, name, id string) (Reproduction, error) {
	return one[Reproduction](ctx, q, `SELECT `+reproductionColumns+` FROM studies
		WHERE workspace_id = $1 AND reproduction = $2 AND id = $3`, w, name, id)
}

// ReproductionOfRun returns the reproduction that a run belongs to, if it is the workspace's or published.
func (q Queries) ReproductionOfRun(ctx context.Context, w WorkspaceID, runID string) (Study, error) {
	return one[Study](ctx, q, `SELECT `+studyColumns+` FROM studies WHERE id = (SELECT study_id FROM runs WHERE id = $2)
		AND reproduction IS NOT NULL AND (workspace_id = $1 OR `+published+`)`, w, runID)
}

// UncheckedReproductions lists those, of any workspace, that were stored without a check of their tables.
func (q Queries) UncheckedReproductions(ctx context.Context) ([]Study, error) {
	return all[Study](ctx, q, `SELECT id, workspace_id, reproduction FROM studies
		WHERE reproduction IS NOT NULL AND public_tables IS NULL`)
}

// ReproductionTables lists the IDs of the datasets that a reproduction made.
func (q Queries) ReproductionTables(ctx context.Context, id string) ([]string, error) {
	return value[[]string](ctx, q, `SELECT array(SELECT id FROM datasets WHERE study_id = $1)`, id)
}

// SetPublicTables records the check of a reproduction's tables.
func (q Queries) SetPublicTables(ctx context.Context, id string, public bool) error {
	return q.change(ctx, `UPDATE studies SET public_tables = $2 WHERE id = $1`, id, public)
}

// KeepReport stores a reproduction's last report.
func (q Queries) KeepReport(ctx context.Context, id string, report *papers.Report) error {
	return q.change(ctx, `UPDATE studies SET report = $2 WHERE id = $1`, id, report)
}
