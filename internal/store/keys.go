package store

import (
	"context"
	"time"
)

// KeyKind says how a key was given out.
type KeyKind string

// The kinds of key.
const (
	BrowserKey  KeyKind = "browser"
	APIKey      KeyKind = "api"
	OperatorKey KeyKind = "operator"
	// UnusedLink is a one-time link, which becomes a key when it is opened.
	UnusedLink KeyKind = "link"
)

// Key describes something that opens a workspace. It holds no secret.
type Key struct {
	ID   string  `json:"id"`
	Kind KeyKind `json:"kind" enum:"browser,api,operator,link,unknown" doc:"A link is an unused one-time link."`
	Name string  `json:"name,omitempty" doc:"An API key's name, or a browser's make and system."`

	CreatedAt *time.Time `json:"created_at,omitempty" doc:"Absent, and the kind unknown, for a key from before these were kept."`
	UsedAt    *time.Time `json:"used_at,omitempty" doc:"Its last use, to within five minutes."`
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"Only a link expires."`

	Current   bool `json:"current" doc:"Whether this request was made with it."`
	Revocable bool `json:"revocable" doc:"False for a workspace's only key."`
}

// AddKey lets the key with this hash open a workspace. Of key, it stores the ID, kind and name.
func (q Queries) AddKey(ctx context.Context, w WorkspaceID, hash []byte, key Key) error {
	return q.change(ctx, `INSERT INTO workspace_keys (hash, workspace_id, id, kind, name) VALUES ($1, $2, $3, $4, $5)`,
		hash, w, key.ID, key.Kind, key.Name)
}

// Keys lists a workspace's keys and unused links, newest first, and marks the one with the hash current.
func (q Queries) Keys(ctx context.Context, w WorkspaceID, current []byte) ([]Key, error) {
	return all[Key](ctx, q, `
		SELECT id, kind, name, created_at, used_at, NULL AS expires_at,
			hash = $2 AS current, count(*) OVER () > 1 AS revocable
			FROM workspace_keys WHERE workspace_id = $1
		UNION ALL SELECT id, $3, '', created_at, NULL, expires_at, false, true
			FROM tickets WHERE workspace_id = $1 AND expires_at > now()
		ORDER BY created_at DESC NULLS LAST, id`, w, current, UnusedLink)
}

// LockKeys makes transactions that revoke a workspace's keys take turns.
func (q Queries) LockKeys(ctx context.Context, w WorkspaceID) error {
	return q.change(ctx, `SELECT FROM workspaces WHERE id = $1 FOR NO KEY UPDATE`, w)
}

// RevokeKey makes a link useless, or a key and the unused links that it made.
func (q Queries) RevokeKey(ctx context.Context, w WorkspaceID, id string) error {
	return q.exec(ctx, `WITH link AS (DELETE FROM tickets WHERE workspace_id = $1 AND id = $2)
		DELETE FROM workspace_keys WHERE workspace_id = $1 AND id = $2`, w, id)
}

// RevokeKeys makes every key and one-time link of a workspace useless.
func (q Queries) RevokeKeys(ctx context.Context, w WorkspaceID) error {
	return q.exec(ctx, `WITH links AS (DELETE FROM tickets WHERE workspace_id = $1)
		DELETE FROM workspace_keys WHERE workspace_id = $1`, w)
}

// KeyUse is the workspace that a key opens, and whether the time of its last use is due to be stored again.
type KeyUse struct {
	WorkspaceID WorkspaceID
	Due         bool
}

// FindKey looks a key up by its hash. Its use is due every five minutes, so that most requests write nothing.
func (q Queries) FindKey(ctx context.Context, hash []byte) (KeyUse, error) {
	return one[KeyUse](ctx, q, `SELECT workspace_id, used_at IS NULL OR used_at < now() - interval '5 minutes' AS due
		FROM workspace_keys WHERE hash = $1`, hash)
}

// RecordKeyUse stores that a key was used just now.
func (q Queries) RecordKeyUse(ctx context.Context, hash []byte) error {
	return q.change(ctx, `UPDATE workspace_keys SET used_at = now() WHERE hash = $1`, hash)
}

// AddTicket stores a one-time link into a workspace, with the hash of the key that made it. An invitation has neither.
func (q Queries) AddTicket(ctx context.Context, w WorkspaceID, madeBy, hash []byte, life time.Duration) error {
	return q.change(ctx, `WITH expired AS (DELETE FROM tickets WHERE expires_at < now())
		INSERT INTO tickets (hash, workspace_id, expires_at, id, made_by) VALUES ($1, nullif($2, ''), now() + $3, $4, $5)`,
		hash, w, life, NewID(), madeBy)
}

// Ticket returns a valid ticket's workspace, which is empty for an invitation.
func (q Queries) Ticket(ctx context.Context, hash []byte) (WorkspaceID, error) {
	return value[WorkspaceID](ctx, q, `SELECT coalesce(workspace_id, '') FROM tickets
		WHERE hash = $1 AND expires_at > now()`, hash)
}

// UseTicket is [Queries.Ticket], and uses the ticket up.
func (q Queries) UseTicket(ctx context.Context, hash []byte) (WorkspaceID, error) {
	return value[WorkspaceID](ctx, q, `DELETE FROM tickets WHERE hash = $1 AND expires_at > now()
		RETURNING coalesce(workspace_id, '')`, hash)
}
