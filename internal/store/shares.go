package store

import (
	"context"
	"time"
)

// Share is a read-only link to one run.
type Share struct {
	ID          string    `json:"id"`
	URL         string    `json:"url" db:"-"`
	IncludeData bool      `json:"include_data"`
	CreatedAt   time.Time `json:"created_at"`
	Stopped     string    `json:"stopped,omitempty" db:"-" doc:"Why the link shows nothing, if it does not."`

	Token string `json:"-"`
	// View is the query string of the page from which it was shared.
	View        string      `json:"-"`
	RunID       string      `json:"-"`
	WorkspaceID WorkspaceID `json:"-"`
}

const shareSelect = `SELECT s.id, s.include_data, s.created_at, s.token, s.view, s.run_id, r.workspace_id
	FROM shares s JOIN runs r ON r.id = s.run_id`

// AddShare stores a link to one of the workspace's runs.
func (q Queries) AddShare(ctx context.Context, s Share) error {
	return q.change(ctx, `INSERT INTO shares (id, run_id, token, include_data, view)
		SELECT $3, id, $4, $5, $6 FROM runs WHERE workspace_id = $1 AND id = $2`,
		s.WorkspaceID, s.RunID, s.ID, s.Token, s.IncludeData, s.View)
}

// Shares lists a run's links, newest first.
func (q Queries) Shares(ctx context.Context, w WorkspaceID, runID string) ([]Share, error) {
	return all[Share](ctx, q, shareSelect+` WHERE r.workspace_id = $1 AND r.id = $2 ORDER BY s.created_at DESC`, w, runID)
}

// ShareOfToken returns the link that has a token.
func (q Queries) ShareOfToken(ctx context.Context, token string) (Share, error) {
	return one[Share](ctx, q, shareSelect+` WHERE s.token = $1`, token)
}

// DeleteShare revokes a link, and returns its run's ID.
func (q Queries) DeleteShare(ctx context.Context, w WorkspaceID, id string) (string, error) {
	return value[string](ctx, q, `DELETE FROM shares s USING runs r
		WHERE r.id = s.run_id AND r.workspace_id = $1 AND s.id = $2 RETURNING r.id`, w, id)
}
