package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"

	"basislab/api"
	"basislab/internal/refusal"
	"basislab/internal/transport"
)

func newRequestSeconds() *prometheus.HistogramVec {
	options := prometheus.HistogramOpts{Name: "basislab_request_seconds", Help: "How long requests took, by route."}
	return prometheus.NewHistogramVec(options, []string{"route", "status"})
}

// routeOf names a request in the log and the metrics. Its path would not do, since that may hold a token.
func routeOf(r *http.Request) string { return chi.RouteContext(r.Context()).RoutePattern() }

// measure times and logs each request.
func measure(requestSeconds *prometheus.HistogramVec, log *slog.Logger) wrapper {
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		started := time.Now()
		recorded := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorded, r)

		seconds := time.Since(started).Seconds()
		status := cmp.Or(recorded.Status(), http.StatusOK)
		route := routeOf(r)
		requestSeconds.WithLabelValues(route, strconv.Itoa(status)).Observe(seconds)
		log.Debug("request", "method", r.Method, "route", route, "status", status, "seconds", seconds)
	})
}

// recoverPanics logs a handler's panic, and answers as for any other fault of our own.
func recoverPanics(log *slog.Logger) wrapper {
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			log.Error("panic", "route", routeOf(r), "error", cause, "stack", string(debug.Stack()))
			api.WriteProblem(w, transport.Status(refusal.ErrInternal), refusal.ErrInternal.Message)
		}()
		next.ServeHTTP(w, r)
	})
}
