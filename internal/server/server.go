// Package server serves the pages and the API over HTTP.
//
//   - server.go starts and stops it.
//   - router.go mounts the routes, and lists the middleware in order.
//   - security.go sets the headers, and refuses other sites. site.go knows the server's own names.
//   - limits.go enforces the limits that each route states (see [transport.Limits]).
//   - measure.go logs and times requests. middleware.go has what all the middleware shares.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"basislab/internal/lab"
)

// These bound what a connection can hold before it has made a request.
const (
	maxHeaderBytes = 64 << 10
	headerTime     = 10 * time.Second
	idleTime       = 2 * time.Minute
)

// shutdownTime is how long the requests in progress may go on once the server is told to stop.
const shutdownTime = 3 * time.Second

// Serve answers requests until ctx ends, or the listener fails.
func Serve(ctx context.Context, listener net.Listener, l *lab.Lab, site Site, log *slog.Logger) error {
	server := &http.Server{
		Handler:           newRouter(l, site, log),
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTime,
		IdleTimeout:       idleTime,
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		err := server.Serve(listener)
		if errors.Is(err, http.ErrServerClosed) {
			return nil
		}
		return err
	})
	<-ctx.Done()
	shutDown(ctx, server)
	return group.Wait()
}

// shutDown lets the requests in progress finish, and cuts off those that take too long.
func shutDown(ctx context.Context, server *http.Server) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		_ = server.Close()
	}
}
