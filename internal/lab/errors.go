package lab

import (
	"context"
	"errors"
	"net/http"

	"basislab/internal/store"
	"basislab/models/table"
)

// The failures that are not faults in a user's table or settings.
var (
	ErrNotFound     = store.ErrNotFound
	ErrNoKey        = errors.New("this needs a workspace's key, and the one given opens none")
	ErrNoInvitation = errors.New("starting a workspace on this server takes an invitation from its operator")
	ErrSpentTicket  = errors.New("this one-time link was already used, or has expired; ask for a new one")
	ErrNotDone      = errors.New("the run has no model: it is still fitting, or it failed or was cancelled")
	ErrTooLarge     = errors.New(table.ErrFileTooLarge.Error())
)

// statusClientLeft is nginx's status for a request whose client has gone.
const statusClientLeft = 499

// Explain is the one place where an error becomes a status and a message for
// the user. A failure of our own is logged, and its text is not shown.
func (l *Lab) Explain(err error) (status int, message string) {
	if fault, ok := errors.AsType[*table.InputError](err); ok {
		return http.StatusUnprocessableEntity, fault.Message
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = ErrTooLarge
	}
	for _, known := range []struct {
		err    error
		status int
	}{
		{ErrNoKey, http.StatusUnauthorized}, {ErrNoInvitation, http.StatusForbidden}, {ErrSpentTicket, http.StatusForbidden}, {ErrNotDone, http.StatusConflict},
		{ErrTooLarge, http.StatusRequestEntityTooLarge}, {context.Canceled, statusClientLeft},
	} {
		if errors.Is(err, known.err) {
			return known.status, known.err.Error()
		}
	}
	if errors.Is(err, ErrNotFound) {
		return http.StatusNotFound, "this does not exist, was deleted or revoked, or belongs to another workspace"
	}
	l.config.Log.Error("request failed", "error", err)
	if store.Unreachable(err) {
		return http.StatusServiceUnavailable, "the database does not answer; try again in a moment"
	}
	return http.StatusInternalServerError, "something went wrong on our side; the server's log has the cause"
}
