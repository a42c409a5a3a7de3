package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"basislab/internal/refusal"
	"basislab/internal/store"
)

// How long one-time links last.
const (
	TransferLife   = time.Hour
	InvitationLife = 14 * 24 * time.Hour
)

// Ticket is a one-time link.
type Ticket struct {
	Ticket string `json:"ticket"`
	URL    string `json:"url"`
}

// Transfer returns a one-time link that opens a workspace in another browser. It lasts no longer than the caller's key.
func (l *Lab) Transfer(ctx context.Context, w Workspace, held string) (Ticket, error) {
	if w == "" { // A ticket to no workspace would be an invitation.
		return Ticket{}, ErrNoKey
	}
	return l.issueTicket(ctx, w, hash(held), TransferLife)
}

// Invite returns a one-time link that starts a workspace. It is the operator's to call.
func (l *Lab) Invite(ctx context.Context) (Ticket, error) {
	return l.issueTicket(ctx, "", nil, InvitationLife)
}

func (l *Lab) issueTicket(ctx context.Context, w Workspace, madeBy []byte, life time.Duration) (Ticket, error) {
	secret := rand.Text()
	if err := l.store.AddTicket(ctx, w, madeBy, hash(secret), life); err != nil {
		return Ticket{}, err
	}
	return Ticket{Ticket: secret, URL: Origin(ctx) + "/open/" + secret}, nil
}

// PeekTicket returns the workspace that a ticket would open, or none for an
// invitation, without using it up.
func (l *Lab) PeekTicket(ctx context.Context, ticket string) (Workspace, error) {
	w, err := l.store.Ticket(ctx, hash(ticket))
	if errors.Is(err, ErrNotFound) {
		return "", ErrSpentTicket
	}
	return w, err
}

// Enter returns an API key. With no ticket it starts a workspace, if the server is
// open. An invitation starts one too, and a one-time link opens an existing one.
func (l *Lab) Enter(ctx context.Context, ticket string) (w Workspace, key string, err error) {
	return l.enter(ctx, ticket, "", Key{Kind: APIKey})
}

// EnterBrowser is [Lab.Enter] for a browser with a name, which may hold a key already.
func (l *Lab) EnterBrowser(ctx context.Context, ticket, held, name string) (w Workspace, key string, err error) {
	return l.enter(ctx, ticket, held, Key{Kind: BrowserKey, Name: name})
}

func (l *Lab) enter(ctx context.Context, ticket, held string, details Key) (w Workspace, key string, err error) {
	if ticket == "" && !l.config.Open {
		return "", "", ErrNoInvitation
	}
	if ticket == "" && !l.newWorkspaces.Allow() {
		return "", "", refusal.ErrBusy
	}
	err = l.store.Transact(ctx, func(tx store.Tx) (err error) {
		w, err = workspaceFor(ctx, tx.Queries, ticket)
		if err != nil {
			return err
		}
		key, err = keyFor(ctx, tx.Queries, w, held, details)
		return err
	})
	return w, key, err
}

// workspaceFor uses a ticket up. It returns the ticket's workspace, or else a new one.
func workspaceFor(ctx context.Context, q store.Queries, ticket string) (Workspace, error) {
	if ticket == "" {
		return q.AddWorkspace(ctx)
	}
	w, err := q.UseTicket(ctx, hash(ticket))
	switch {
	case errors.Is(err, ErrNotFound):
		return "", ErrSpentTicket
	case err != nil:
		return "", err
	case w == "": // The ticket is an invitation.
		return q.AddWorkspace(ctx)
	}
	return w, nil
}

// keyFor returns the key that the caller holds if it opens the workspace, and otherwise a new one.
// A second key would leave one in the list that nobody holds.
func keyFor(ctx context.Context, q store.Queries, w Workspace, held string, details Key) (string, error) {
	use, err := q.FindKey(ctx, hash(held))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return "", err
	}
	if use.WorkspaceID == w {
		return held, nil
	}
	issued, err := issueKey(ctx, q, w, details.Kind, details.Name)
	return issued.Secret, err
}
