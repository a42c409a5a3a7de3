package store

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// ErrNotFound means that the object does not exist, or is not the workspace's.
var ErrNotFound = errors.New("not found")

// PostgreSQL's error codes, and the starts of two families of them.
const (
	codeNotText            = "22021" // character_not_in_repertoire
	codeParentGone         = "23503" // foreign_key_violation
	codeDiskFull           = "53100"
	codeTooManyConnections = "53300"
	familyConnection       = "08"
	familyShutdown         = "57P"
)

// errorCode returns the code with which PostgreSQL refused a statement, or "" for any other error.
func errorCode(err error) string {
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refused.Code
	}
	return ""
}

// translate gives [ErrNotFound] for a missing row, for an ID that is not even text, and for a row whose parent was deleted.
func translate(err error) error {
	code := errorCode(err)
	if errors.Is(err, pgx.ErrNoRows) || code == codeNotText || code == codeParentGone {
		return ErrNotFound
	}
	return err
}

// Unreachable reports whether an error comes from the database being away.
func Unreachable(err error) bool {
	code := errorCode(err)
	if code != "" {
		goingAway := strings.HasPrefix(code, familyShutdown) || strings.HasPrefix(code, familyConnection)
		return goingAway || code == codeTooManyConnections
	}
	_, cannotConnect := errors.AsType[*pgconn.ConnectError](err)
	_, networkFailed := errors.AsType[*net.OpError](err)
	cutOff := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
	return cannotConnect || networkFailed || cutOff || errors.Is(err, context.DeadlineExceeded)
}

// DiskFull reports whether the database refused something because its disk is full.
func DiskFull(err error) bool { return errorCode(err) == codeDiskFull }
