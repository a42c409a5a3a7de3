package store

import (
	"context"
	"time"
)

// WorkspaceID identifies a workspace.
type WorkspaceID string

// Workspace is a workspace as its operator sees it.
type Workspace struct {
	ID             WorkspaceID
	CreatedAt      time.Time
	Datasets, Runs int
	// Latest is the name of the newest dataset, by which an owner can be recognised.
	Latest string
}

// InstallationID returns the random name that this database got at first start.
func (q Queries) InstallationID(ctx context.Context) (string, error) {
	return value[string](ctx, q, `SELECT id FROM installation`)
}

// AddWorkspace creates a workspace with no key.
func (q Queries) AddWorkspace(ctx context.Context) (WorkspaceID, error) {
	return value[WorkspaceID](ctx, q, `INSERT INTO workspaces (id) VALUES ($1) RETURNING id`, NewID())
}

// Workspaces lists every workspace, oldest first.
func (q Queries) Workspaces(ctx context.Context) ([]Workspace, error) {
	return all[Workspace](ctx, q, `SELECT id, created_at,
		(SELECT count(*) FROM datasets WHERE workspace_id = w.id AND study_id IS NULL) AS datasets,
		(SELECT count(*) FROM runs WHERE workspace_id = w.id) AS runs,
		coalesce((SELECT name FROM datasets WHERE workspace_id = w.id ORDER BY created_at DESC LIMIT 1), '') AS latest
		FROM workspaces w ORDER BY created_at`)
}

// DeleteWorkspace deletes a workspace with all that it holds.
func (q Queries) DeleteWorkspace(ctx context.Context, w WorkspaceID) error {
	return q.change(ctx, `DELETE FROM workspaces WHERE id = $1`, w)
}

// Usage is what a workspace takes up.
type Usage struct {
	// Bytes counts its tables and its runs' models and details.
	Bytes int64
	// Pending is how many of its runs have not ended.
	Pending int
}

// Usage returns what counts against a workspace's quotas.
func (q Queries) Usage(ctx context.Context, w WorkspaceID) (Usage, error) {
	return one[Usage](ctx, q, `SELECT
		(SELECT coalesce(sum(bytes), 0) FROM datasets WHERE workspace_id = $1)::bigint +
		(SELECT coalesce(sum(bytes), 0) FROM runs WHERE workspace_id = $1)::bigint AS bytes,
		(SELECT count(*) FROM runs WHERE status IN ('queued', 'running') AND workspace_id = $1) AS pending`, w)
}
