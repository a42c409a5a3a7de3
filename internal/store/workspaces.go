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
	Bytes   int64
	Pending int
}

// Usage returns a workspace's.
func (q Queries) Usage(ctx context.Context, w WorkspaceID) (Usage, error) {
	return one[Usage](ctx, q, `SELECT
		(SELECT coalesce(sum(bytes), 0) FROM datasets WHERE workspace_id = $1)::bigint + (SELECT coalesce(sum(bytes), 0) FROM runs WHERE workspace_id = $1)::bigint AS bytes,
		(SELECT count(*) FROM runs WHERE status IN ('queued', 'running') AND workspace_id = $1) AS pending`, w)
}

// AddKey lets the key with this hash open a workspace.
func (q Queries) AddKey(ctx context.Context, w WorkspaceID, hash []byte) error {
	return q.change(ctx, `INSERT INTO workspace_keys VALUES ($1, $2)`, hash, w)
}

// RevokeKeys makes every key and one-time link of a workspace useless.
func (q Queries) RevokeKeys(ctx context.Context, w WorkspaceID) error {
	_, err := q.db.Exec(ctx, `WITH links AS (DELETE FROM tickets WHERE workspace_id = $1) DELETE FROM workspace_keys WHERE workspace_id = $1`, w)
	return translate(err)
}

// WorkspaceOfKey returns the workspace that a key opens.
func (q Queries) WorkspaceOfKey(ctx context.Context, hash []byte) (WorkspaceID, error) {
	return value[WorkspaceID](ctx, q, `SELECT workspace_id FROM workspace_keys WHERE hash = $1`, hash)
}

// AddTicket stores a one-time link into a workspace, or an invitation if w is empty.
func (q Queries) AddTicket(ctx context.Context, w WorkspaceID, hash []byte, life time.Duration) error {
	return q.change(ctx, `WITH expired AS (DELETE FROM tickets WHERE expires_at < now())
		INSERT INTO tickets VALUES ($1, nullif($2, ''), now() + $3)`, hash, w, life)
}

// Ticket returns a valid ticket's workspace, which is empty for an invitation.
func (q Queries) Ticket(ctx context.Context, hash []byte) (WorkspaceID, error) {
	return value[WorkspaceID](ctx, q, `SELECT coalesce(workspace_id, '') FROM tickets WHERE hash = $1 AND expires_at > now()`, hash)
}

// UseTicket is [Queries.Ticket], and uses the ticket up.
func (q Queries) UseTicket(ctx context.Context, hash []byte) (WorkspaceID, error) {
	return value[WorkspaceID](ctx, q, `DELETE FROM tickets WHERE hash = $1 AND expires_at > now() RETURNING coalesce(workspace_id, '')`, hash)
}
