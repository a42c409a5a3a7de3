package cli

import (
	"cmp"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"basislab/api"
	"basislab/internal/lab"
	"basislab/web"
)

func newRouter(l *lab.Lab, s site, log *slog.Logger) chi.Router {
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "basislab_request_seconds", Help: "How long requests took, by route.",
	}, []string{"route", "status"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(l.Metrics.Collectors...)

	router := chi.NewRouter()
	router.Use(measure(requests, log), guard(s), ration(l), spareDisk(l), middleware.GetHead, middleware.Compress(1))
	router.Get("/healthz", func(w http.ResponseWriter, r *http.Request) {
		if err := l.Health(r.Context()); err != nil {
			api.WriteProblem(w, http.StatusServiceUnavailable, err.Error())
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"status":"ok"}` + "\n"))
	})
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	web.Mount(router, l, api.Mount(router, l))
	return router
}

// spareDisk keeps the temporary files of uploads from filling the disk.
func spareDisk(l *lab.Lab) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Type")), "multipart/") {
				r.Body = l.Spooled(r.Context(), r.Body)
			}
			next.ServeHTTP(w, r)
		})
	}
}

// measure counts and logs a request by its route, never by its path, which may hold a token. A panic becomes a 500.
func measure(requests *prometheus.HistogramVec, log *slog.Logger) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			started, recorded := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			defer func() {
				route := chi.RouteContext(r.Context()).RoutePattern()
				if p := recover(); p != nil {
					log.Error("panic", "route", route, "error", p, "stack", string(debug.Stack()))
					api.WriteProblem(recorded, http.StatusInternalServerError, "something went wrong on our side; the server's log has the cause")
				}
				status, seconds := cmp.Or(recorded.Status(), http.StatusOK), time.Since(started).Seconds()
				requests.WithLabelValues(route, strconv.Itoa(status)).Observe(seconds)
				log.Debug("request", "method", r.Method, "route", route, "status", status, "seconds", seconds)
			}()
			next.ServeHTTP(recorded, r)
		})
	}
}
