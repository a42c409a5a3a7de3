package transport

import (
	"errors"
	"net/http"

	"basislab/internal/lab"
	"basislab/internal/refusal"
)

// statusClientLeft is nginx's status for a request whose client has gone.
const statusClientLeft = 499

var statuses = map[refusal.Kind]int{
	refusal.Internal:        http.StatusInternalServerError,
	refusal.Invalid:         http.StatusUnprocessableEntity,
	refusal.Unauthenticated: http.StatusUnauthorized,
	refusal.Forbidden:       http.StatusForbidden,
	refusal.NotFound:        http.StatusNotFound,
	refusal.Conflict:        http.StatusConflict,
	refusal.TooLarge:        http.StatusRequestEntityTooLarge,
	refusal.Busy:            http.StatusTooManyRequests,
	refusal.DiskFull:        http.StatusInsufficientStorage,
	refusal.Unavailable:     http.StatusServiceUnavailable,
	refusal.Cancelled:       statusClientLeft,
}

// Status returns the HTTP status of a refusal.
func Status(refused *refusal.Error) int { return statuses[refused.Kind] }

// Explain turns any error into a status and a message for the user. Pages and the API both answer with it.
func Explain(l *lab.Lab, err error) (status int, text string) {
	if isOverLimit(err) {
		err = lab.ErrTooLarge
	}
	refused := l.Explain(err)
	return Status(refused), refused.Message
}

// isOverLimit reports whether reading a body failed at its route's limit.
func isOverLimit(err error) bool {
	_, ok := errors.AsType[*http.MaxBytesError](err)
	return ok
}
