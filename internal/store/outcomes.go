package store

import (
	"context"

	"basislab/experiments"
)

// Outcome is a run with what it made, which is nil until it is done.
type Outcome struct {
	Run
	Model  []byte
	Detail *experiments.Detail
}

// Outcome returns a run with its model file and detail.
func (q Queries) Outcome(ctx context.Context, w WorkspaceID, id string) (Outcome, error) {
	return one[Outcome](ctx, q, `SELECT `+runColumns+`, model, detail FROM runs WHERE workspace_id = $1 AND id = $2`, w, id)
}

// OutcomeSize is what tells how much memory an outcome will take, before it is loaded.
type OutcomeSize struct {
	// Summary is nil until the run is done.
	Summary  *experiments.Summary
	Bytes    int
	Features int
	// Unchecked marks a run that was stored before models were measured for rows. Its Features is 0.
	Unchecked bool
}

const unchecked = `features IS NULL AND detail IS NOT NULL`

// OutcomeSize returns the size of a run's outcome.
func (q Queries) OutcomeSize(ctx context.Context, w WorkspaceID, id string) (OutcomeSize, error) {
	return one[OutcomeSize](ctx, q, `SELECT summary, bytes, coalesce(features, 0) AS features, (`+unchecked+`) AS unchecked
		FROM runs WHERE workspace_id = $1 AND id = $2`, w, id)
}

// UncheckedRuns lists the ID and the workspace of each unchecked run: first
// those that have a link, and among them those of one table together.
func (q Queries) UncheckedRuns(ctx context.Context) ([]Run, error) {
	return all[Run](ctx, q, `SELECT id, workspace_id FROM runs WHERE `+unchecked+`
		ORDER BY EXISTS (SELECT FROM shares WHERE run_id = runs.id) DESC, dataset_id`)
}

// UncheckedOriginals lists the ID and the workspace of each unchecked run that has a table,
// and of whose model this run is a copy.
func (q Queries) UncheckedOriginals(ctx context.Context, id string) ([]Run, error) {
	return all[Run](ctx, q, `SELECT id, workspace_id FROM runs WHERE `+unchecked+` AND dataset_id IS NOT NULL
		AND model = (SELECT model FROM runs WHERE id = $1 AND dataset_id IS NULL)`, id)
}

// KeepChecked stores a result that was checked. It gives [ErrNotFound] if another process has done so meanwhile.
func (q Queries) KeepChecked(ctx context.Context, id string, r *experiments.Result, model []byte) error {
	return q.change(ctx, `UPDATE runs SET summary = $2, detail = $3, model = $4, features = $5 WHERE id = $1 AND `+unchecked,
		id, r.Summary, r.Detail, model, r.Features())
}

// ReplaceCopiedModel gives a new model file to the copies of a run, in any workspace.
// Having no table, they cannot be checked themselves.
func (q Queries) ReplaceCopiedModel(ctx context.Context, old, model []byte) error {
	return q.exec(ctx, `UPDATE runs SET model = $2, source = $2
		WHERE dataset_id IS NULL AND source = $1 AND model = $1`, old, model)
}

// CountLinksWithoutData counts a run's links that leave the data out.
func (q Queries) CountLinksWithoutData(ctx context.Context, runID string) (int, error) {
	return value[int](ctx, q, `SELECT count(*) FROM shares WHERE run_id = $1 AND NOT include_data`, runID)
}
