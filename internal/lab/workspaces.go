package lab

import (
	"context"

	"basislab/internal/store"
)

// IsOpen reports whether a workspace can be started without an invitation.
func (l *Lab) IsOpen() bool { return l.config.Open }

// DeleteWorkspace deletes a workspace with its keys, tables, runs and links.
func (l *Lab) DeleteWorkspace(ctx context.Context, w Workspace) error {
	defer l.tables.forget()
	return l.store.DeleteWorkspace(ctx, w)
}

// Workspaces lists every workspace. It is the operator's to call.
func (l *Lab) Workspaces(ctx context.Context) ([]store.Workspace, error) {
	return l.store.Workspaces(ctx)
}

// Loss is what is deleted along with an object.
type Loss = store.Loss

// Losses returns what would go with the workspace, and with each of the given tables, studies and runs, by their IDs.
func (l *Lab) Losses(ctx context.Context, w Workspace, ids []string) (map[string]Loss, error) {
	losses, err := l.store.Losses(ctx, w, ids)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]Loss, len(losses))
	for _, loss := range losses {
		byID[loss.ID] = loss
	}
	return byID, nil
}

type originKey struct{}

// WithOrigin sets the scheme and host with which links are written.
func WithOrigin(ctx context.Context, origin string) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// Origin returns what [WithOrigin] set.
func Origin(ctx context.Context) string {
	origin, _ := ctx.Value(originKey{}).(string)
	return origin
}
