package lab

import (
	"context"
	"errors"

	"basislab/internal/diskguard"
	"basislab/internal/message"
	"basislab/internal/refusal"
	"basislab/internal/store"
	"basislab/models/table/limits"
)

// The failures that are not faults in a user's table or settings.
var (
	ErrNotFound = store.ErrNotFound

	ErrNoKey = refusal.New(refusal.Unauthenticated,
		"this needs a workspace's key, and the one given opens none")
	ErrNoInvitation = refusal.New(refusal.Forbidden,
		"starting a workspace on this server takes an invitation from its operator")
	ErrSpentTicket = refusal.New(refusal.Forbidden,
		"this one-time link was already used or revoked, or has expired; ask for a new one")
	ErrLastKey = refusal.New(refusal.Conflict,
		"this is the workspace's only key; make another first, or delete the workspace")
	ErrNotDone = refusal.New(refusal.Conflict,
		"the run has no model: it is still fitting, or it failed or was cancelled")
	ErrTooLarge = refusal.New(refusal.TooLarge, "%v", limits.ErrFileTooLarge)
)

// Explain says what the user is told of an error. A failure of our own is logged, and its text is not shown.
func (l *Lab) Explain(err error) *refusal.Error {
	if fault, ok := errors.AsType[*message.InputError](err); ok {
		return refusal.New(refusal.Invalid, "%s", fault.Message)
	}
	if diskguard.IsFull(err) {
		l.config.Log.Warn("a disk is too full", "error", err)
		return diskguard.ErrFull
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refused
	}
	if errors.Is(err, context.Canceled) {
		return refusal.New(refusal.Cancelled, "the request was cancelled")
	}
	if errors.Is(err, ErrNotFound) {
		return refusal.New(refusal.NotFound, "this does not exist, was deleted or revoked, or belongs to another workspace")
	}
	if store.Unreachable(err) {
		l.config.Log.Warn("the database does not answer", "error", err)
		return l.databaseAway()
	}
	l.config.Log.Error("failure", "error", err)
	return refusal.ErrInternal
}

// databaseAway words the failure to reach the database.
func (l *Lab) databaseAway() *refusal.Error {
	if l.disk.Full() {
		return refusal.New(refusal.Unavailable,
			"the server's disk is full, so its database has stopped; it starts again by itself once the operator makes room")
	}
	return refusal.New(refusal.Unavailable, "the database does not answer; try again in a moment")
}
