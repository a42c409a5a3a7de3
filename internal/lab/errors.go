package lab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"

	"basislab/internal/message"
	"basislab/internal/store"
	"basislab/models/table"
)

// The failures that are not faults in a user's table or settings.
var (
	ErrNotFound     = store.ErrNotFound
	ErrNoKey        = refuse(http.StatusUnauthorized, "this needs a workspace's key, and the one given opens none")
	ErrNoInvitation = refuse(http.StatusForbidden, "starting a workspace on this server takes an invitation from its operator")
	ErrSpentTicket  = refuse(http.StatusForbidden, "this one-time link was already used or revoked, or has expired; ask for a new one")
	ErrLastKey      = refuse(http.StatusConflict, "this is the workspace's only key; make another first, or delete the workspace")
	ErrNotDone      = refuse(http.StatusConflict, "the run has no model: it is still fitting, or it failed or was cancelled")
	ErrTooLarge     = refuse(http.StatusRequestEntityTooLarge, "%v", table.ErrFileTooLarge)
)

// refusal is a failure that the user is told of, with its status.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// BrokenUpload words the failure to read a multipart form.
func BrokenUpload(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || isDiskFull(err) {
		return err
	}
	return message.Errorf("no whole file arrived; choose one and try again")
}

// isDiskFull reports whether we, the system or the database refused a write for lack of room.
func isDiskFull(err error) bool {
	return errors.Is(err, ErrDiskFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || store.DiskFull(err)
}

// whyAway words the failure to reach the database.
func (l *Lab) whyAway() error {
	if l.diskIsFull() {
		return refuse(http.StatusServiceUnavailable,
			"the server's disk is full, so its database has stopped; it starts again by itself once the operator makes room")
	}
	return refuse(http.StatusServiceUnavailable, "the database does not answer; try again in a moment")
}

// statusClientLeft is nginx's status for a request whose client has gone.
const statusClientLeft = 499

// Explain is the one place where an error becomes a status and a message for
// the user. A failure of our own is logged, and its text is not shown.
func (l *Lab) Explain(err error) (status int, text string) {
	if fault, ok := errors.AsType[*message.InputError](err); ok {
		return http.StatusUnprocessableEntity, fault.Message
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = ErrTooLarge
	}
	if isDiskFull(err) {
		l.config.Log.Warn("a disk is too full", "error", err)
		err = ErrDiskFull
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status, refused.message
	}
	if errors.Is(err, context.Canceled) {
		return statusClientLeft, "the request was cancelled"
	}
	if errors.Is(err, ErrNotFound) {
		return http.StatusNotFound, "this does not exist, was deleted or revoked, or belongs to another workspace"
	}
	if store.Unreachable(err) {
		l.config.Log.Warn("the database does not answer", "error", err)
		return http.StatusServiceUnavailable, l.whyAway().Error()
	}
	l.config.Log.Error("failure", "error", err)
	return http.StatusInternalServerError, "something went wrong on our side; the server's log has the cause"
}
