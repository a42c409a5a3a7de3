package lab

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"net/netip"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"basislab/internal/store"
)

// How long one-time links last.
const (
	TransferLife   = time.Hour
	InvitationLife = 14 * 24 * time.Hour
)

// hash is enough for a secret of 128 random bits, which cannot be guessed at any speed.
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Authenticate returns the workspace that a key opens.
func (l *Lab) Authenticate(ctx context.Context, key string) (Workspace, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second) // a database that hangs is one that is away
	defer cancel()
	w, err := l.store.WorkspaceOfKey(ctx, hash(key))
	if errors.Is(err, ErrNotFound) {
		return "", ErrNoKey
	}
	return w, err
}

// IsOpen reports whether a workspace can be started without an invitation.
func (l *Lab) IsOpen() bool { return l.config.Open }

// Enter returns a key. With no ticket it starts a workspace, if the server is
// open. An invitation starts one too, and a transfer link opens an existing one.
func (l *Lab) Enter(ctx context.Context, ticket string) (w Workspace, key string, err error) {
	if ticket == "" && !l.config.Open {
		return "", "", ErrNoInvitation
	}
	if ticket == "" && !l.arrivals.Allow() {
		return "", "", ErrBusy
	}
	key = rand.Text()
	err = l.store.Transact(ctx, func(q store.Queries, _ pgx.Tx) (err error) {
		if ticket != "" {
			if w, err = q.UseTicket(ctx, hash(ticket)); errors.Is(err, ErrNotFound) {
				return ErrSpentTicket
			}
		}
		if err == nil && w == "" {
			w, err = q.AddWorkspace(ctx)
		}
		if err != nil {
			return err
		}
		return q.AddKey(ctx, w, hash(key))
	})
	return w, key, err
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

// Ticket is a one-time link.
type Ticket struct {
	Ticket string `json:"ticket"`
	URL    string `json:"url"`
}

// Transfer returns a one-time link that opens a workspace in another browser.
func (l *Lab) Transfer(ctx context.Context, w Workspace) (Ticket, error) {
	if w == "" { // a ticket to no workspace would be an invitation
		return Ticket{}, ErrNoKey
	}
	return l.ticket(ctx, w, TransferLife)
}

// Invite returns a one-time link that starts a workspace. It is the operator's to call.
func (l *Lab) Invite(ctx context.Context) (Ticket, error) { return l.ticket(ctx, "", InvitationLife) }

func (l *Lab) ticket(ctx context.Context, w Workspace, life time.Duration) (Ticket, error) {
	secret := rand.Text()
	return Ticket{secret, Origin(ctx) + "/open/" + secret}, l.store.AddTicket(ctx, w, hash(secret), life)
}

// NewKey returns one more key to a workspace. With revoke, it is the only one.
func (l *Lab) NewKey(ctx context.Context, w Workspace, revoke bool) (string, error) {
	key := rand.Text()
	return key, l.store.Transact(ctx, func(q store.Queries, _ pgx.Tx) error {
		if revoke {
			if err := q.RevokeKeys(ctx, w); err != nil {
				return err
			}
		}
		return q.AddKey(ctx, w, hash(key))
	})
}

// DeleteWorkspace deletes a workspace with its keys, tables, runs and links.
func (l *Lab) DeleteWorkspace(ctx context.Context, w Workspace) error {
	defer l.tables.forget()
	return l.store.DeleteWorkspace(ctx, w)
}

// Workspaces lists every workspace. It is the operator's to call.
func (l *Lab) Workspaces(ctx context.Context) ([]store.Workspace, error) {
	return l.store.Workspaces(ctx)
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

// IsLoopback reports whether a host name reaches this computer only.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
