package lab

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"basislab/internal/names"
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
	const lookupTime = 10 * time.Second // A database that hangs is one that is away.
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	use, err := l.store.FindKey(ctx, hash(key))
	if errors.Is(err, ErrNotFound) {
		return "", ErrNoKey
	}
	if err != nil {
		return "", err
	}
	if use.Due {
		_ = l.store.RecordKeyUse(ctx, hash(key)) // A database that cannot write can still serve this request.
	}
	return use.WorkspaceID, nil
}

func issueKey(ctx context.Context, q store.Queries, w Workspace, kind store.KeyKind, name string) (IssuedKey, error) {
	key := IssuedKey{ID: store.NewID(), Secret: rand.Text()}
	return key, q.AddKey(ctx, w, hash(key.Secret), Key{ID: key.ID, Kind: kind, Name: name})
}

// NewKey returns an API key to a workspace. Its name may be empty.
func (l *Lab) NewKey(ctx context.Context, w Workspace, name string) (IssuedKey, error) {
	if names.Tidy(name) == "" {
		return issueKey(ctx, l.store.Queries, w, APIKey, "")
	}
	name, err := names.Check(name)
	if err != nil {
		return IssuedKey{}, err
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
		noCurrentKey := []byte{}
		keys, err := tx.Keys(ctx, w, noCurrentKey)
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
