// Package refusal holds the errors with which the server declines a request. Each has a sentence for the user, and a
// [Kind], from which package transport takes the HTTP status.
package refusal

import (
	"errors"
	"fmt"
)

// Kind says why a request was declined.
type Kind int

// The kinds of refusal.
const (
	// Internal is a fault of our own.
	Internal Kind = iota
	// Invalid is a fault in the user's table or settings.
	Invalid
	// Unauthenticated means that the caller holds no valid key.
	Unauthenticated
	// Forbidden means that the caller holds no valid invitation or one-time link.
	Forbidden
	// NotFound covers another workspace's object too, so that nobody learns that it exists.
	NotFound
	// Conflict means that the object is in no state for this.
	Conflict
	// TooLarge is for what passes a limit on size, however long the caller waits.
	TooLarge
	// Busy is for what would pass at a quieter moment.
	Busy
	// DiskFull means that the server has no room to store it.
	DiskFull
	// Unavailable means that the database is away.
	Unavailable
	// Cancelled means that the caller has gone.
	Cancelled
)

// Error is a failure that the user is told of.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// New formats a refusal's message, which is worded to follow a colon.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is, or wraps, a refusal of a kind.
func Is(err error, kind Kind) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Kind == kind
}

// The refusals that several packages give.
var (
	ErrBusy     = New(Busy, "the server is busy; try again in a moment")
	ErrInternal = New(Internal, "something went wrong on our side; the server's log has the cause")
)
