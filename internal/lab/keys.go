package lab

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"basislab/internal/refusal"
	"basislab/internal/store"
)

// Key describes a key or an unused one-time link.
type Key = store.Key

// The kinds of [Key].
const (
	BrowserKey  = store.BrowserKey
	APIKey      = store.APIKey
	OperatorKey = store.OperatorKey
	UnusedLink  = store.UnusedLink
)

// How long one-time links last.
const (
	TransferLife   = time.Hour
	InvitationLife = 14 * 24 * time.Hour
)

// IssuedKey is a key as it is handed out.
type IssuedKey struct {
	ID     string `json:"id" doc:"Its ID in the list of keys."`
	Secret string `json:"key" doc:"Send it as Authorization: Bearer KEY. It is shown only once."`
}

// hash is enough for a secret of 128 random bits, which cannot be guessed at any speed.
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Authenticate returns the workspace that a key opens.
func (l *Lab) Authenticate(ctx context.Context, key string) (Workspace, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second) // a database that hangs is one that is away
	defer cancel()
	use, err := l.store.FindKey(ctx, hash(key))
	if errors.Is(err, ErrNotFound) {
		return "", ErrNoKey
	}
	if use.Due {
		_ = l.store.RecordKeyUse(ctx, hash(key)) // a database that cannot write can still serve this request
	}
	return use.WorkspaceID, err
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
		if w, err = workspaceFor(ctx, tx.Queries, ticket); err != nil {
			return err
		}
		use, err := tx.FindKey(ctx, hash(held))
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		if use.WorkspaceID == w { // a second key would leave one in the list that nobody holds
			key = held
			return nil
		}
		issued, err := issueKey(ctx, tx.Queries, w, details.Kind, details.Name)
		key = issued.Secret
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
	if errors.Is(err, ErrNotFound) {
		return "", ErrSpentTicket
	}
	if err != nil || w != "" {
		return w, err
	}
	return q.AddWorkspace(ctx)
}

func issueKey(ctx context.Context, q store.Queries, w Workspace, kind store.KeyKind, name string) (IssuedKey, error) {
	key := IssuedKey{ID: store.NewID(), Secret: rand.Text()}
	return key, q.AddKey(ctx, w, hash(key.Secret), Key{ID: key.ID, Kind: kind, Name: name})
}

// NewKey returns an API key to a workspace. Its name may be empty.
func (l *Lab) NewKey(ctx context.Context, w Workspace, name string) (key IssuedKey, err error) {
	if tidyName(name) == "" {
		name = ""
	} else if name, err = checkName(name); err != nil {
		return key, err
	}
	return issueKey(ctx, l.store.Queries, w, APIKey, name)
}

// RecoverKey returns one more key to a workspace. With revoke, it is the only one. It is the operator's to call.
func (l *Lab) RecoverKey(ctx context.Context, w Workspace, revoke bool) (key IssuedKey, err error) {
	err = l.store.Transact(ctx, func(tx store.Tx) (err error) {
		if revoke {
			if err := tx.RevokeKeys(ctx, w); err != nil {
				return err
			}
		}
		key, err = issueKey(ctx, tx.Queries, w, OperatorKey, "")
		return err
	})
	return key, err
}

// Keys lists a workspace's keys and unused one-time links, and marks the key that the caller holds.
func (l *Lab) Keys(ctx context.Context, w Workspace, held string) ([]Key, error) {
	return l.store.Keys(ctx, w, hash(held))
}

// RevokeKey makes a one-time link useless, or a key and the unused links that it made.
// It refuses the last key, without which the owner could neither reach nor delete the data.
func (l *Lab) RevokeKey(ctx context.Context, w Workspace, id string) error {
	return l.store.Transact(ctx, func(tx store.Tx) error {
		if err := tx.LockKeys(ctx, w); err != nil {
			return err
		}
		keys, err := tx.Keys(ctx, w, []byte{})
		if err != nil {
			return err
		}
		index := slices.IndexFunc(keys, func(key Key) bool { return key.ID == id })
		if index < 0 {
			return ErrNotFound
		}
		if !keys[index].Revocable {
			return ErrLastKey
		}
		return tx.RevokeKey(ctx, w, id)
	})
}

// Ticket is a one-time link.
type Ticket struct {
	Ticket string `json:"ticket"`
	URL    string `json:"url"`
}

// Transfer returns a one-time link that opens a workspace in another browser. It lasts no longer than the caller's key.
func (l *Lab) Transfer(ctx context.Context, w Workspace, held string) (Ticket, error) {
	if w == "" { // a ticket to no workspace would be an invitation
		return Ticket{}, ErrNoKey
	}
	return l.ticket(ctx, w, hash(held), TransferLife)
}

// Invite returns a one-time link that starts a workspace. It is the operator's to call.
func (l *Lab) Invite(ctx context.Context) (Ticket, error) {
	return l.ticket(ctx, "", nil, InvitationLife)
}

func (l *Lab) ticket(ctx context.Context, w Workspace, madeBy []byte, life time.Duration) (Ticket, error) {
	secret := rand.Text()
	return Ticket{secret, Origin(ctx) + "/open/" + secret}, l.store.AddTicket(ctx, w, madeBy, hash(secret), life)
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
