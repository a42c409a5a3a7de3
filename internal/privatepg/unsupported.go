//go:build !unix

package privatepg

import (
	"context"
	"errors"
)

// Server is never started on this platform.
type Server struct{ URL string }

// Start fails: the private server needs Unix sockets and process groups.
func Start(context.Context, Config) (*Server, error) {
	return nil, errors.New("on this platform Basis Lab needs a PostgreSQL server; set DATABASE_URL")
}

// Stop has nothing to stop.
func (*Server) Stop() {}

// Running finds no server.
func Running(context.Context, string) (string, bool) { return "", false }

// Find finds no server.
func Find(context.Context, string) (string, error) { return "", nil }
