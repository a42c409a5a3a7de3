package server

import (
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"basislab/api"
	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/web"
)

// fastestCompression is gzip's level 1, which takes the least time from the fits.
const fastestCompression = 1

// newRouter puts every route behind the middleware, which a request meets in the order given here.
func newRouter(l *lab.Lab, site Site, log *slog.Logger) *transport.Router {
	requestSeconds := newRequestSeconds()
	router := transport.NewRouter()
	router.Use(
		measure(requestSeconds, log),
		recoverPanics(log),
		setSecurityHeaders,
		limitReadTime(router),
		checkOrigin(site),
		limitBody(router),
		limitConcurrency(router, maxRequests, maxStreams),
		leaseMemory(l),
		guardSpool(l),
		middleware.GetHead,
		middleware.Compress(fastestCompression),
	)
	probe := func(path string, handler http.Handler) {
		router.Method(http.MethodGet, path, handler)
		router.SetLimits(http.MethodGet, path, transport.Probe)
	}
	probe("/healthz", healthHandler(l))
	probe("/metrics", metricsHandler(l, requestSeconds))
	description := api.Mount(router, l)
	web.Mount(router, l, description)
	return router
}

func healthHandler(l *lab.Lab) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := l.Health(r.Context()); err != nil {
			status, text := transport.Explain(l, err)
			api.WriteProblem(w, status, text)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"status":"ok"}` + "\n")) // The client may have left.
	}
}

func metricsHandler(l *lab.Lab, requestSeconds prometheus.Collector) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(requestSeconds)
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(l.Collectors()...)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}
