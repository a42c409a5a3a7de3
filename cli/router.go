package cli

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strconv"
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

func newRouter(l *lab.Lab, s site) chi.Router {
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "basislab_request_seconds", Help: "How long requests took, by route.",
	}, []string{"route", "status"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(l.Metrics.Collectors...)

	router := chi.NewRouter()
	router.Use(measure(requests), middleware.Recoverer, guard(s), middleware.GetHead, middleware.Compress(1))
	router.Get("/healthz", func(w http.ResponseWriter, r *http.Request) {
		if l.Health(r.Context()) != nil {
			api.WriteProblem(w, http.StatusServiceUnavailable, "the database does not answer")
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"status":"ok"}` + "\n"))
	})
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	api.Mount(router, l)
	web.Mount(router, l)
	return router
}

// measure labels by route, never by path, which may hold a token.
func measure(requests *prometheus.HistogramVec) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			started, recorded := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			next.ServeHTTP(recorded, r)
			status := strconv.Itoa(cmp.Or(recorded.Status(), http.StatusOK))
			requests.WithLabelValues(chi.RouteContext(r.Context()).RoutePattern(), status).Observe(time.Since(started).Seconds())
		})
	}
}

// Observable Plot needs inline styles, and data: images for its rasters.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// maxFormBytes bounds a body that holds no file.
const maxFormBytes = 1 << 20

// guard sets the security headers, refuses foreign hosts and cross-site
// requests, and bounds each body.
func guard(s site) func(http.Handler) http.Handler {
	crossSite := http.NewCrossOriginProtection()
	if s.public != nil {
		_ = crossSite.AddTrustedOrigin(s.public.String()) // newSite has checked its form
	}
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			header := w.Header()
			header.Set("Content-Security-Policy", contentPolicy)
			header.Set("X-Content-Type-Options", "nosniff")
			header.Set("Referrer-Policy", "no-referrer")
			header.Set("X-Robots-Tag", "noindex")
			header.Set("Cache-Control", "no-store")
			limit := int64(maxFormBytes)
			if slices.Contains([]string{"datasets", "predictions", "imports"}, path.Base(r.URL.Path)) {
				limit = lab.MaxUploadBytes
			}
			switch {
			case !s.answersTo(r.Host):
				api.WriteProblem(w, http.StatusMisdirectedRequest, "this server does not answer to that host name; its operator can name it with --public-url")
			case crossSite.Check(r) != nil:
				api.WriteProblem(w, http.StatusForbidden, "requests from other sites are refused")
			case r.ContentLength > limit:
				api.WriteProblem(w, http.StatusRequestEntityTooLarge, "the request is larger than "+strconv.FormatInt(max(limit-maxFormBytes, maxFormBytes)>>20, 10)+" MB")
			default:
				r.Body = http.MaxBytesReader(w, r.Body, limit)
				next.ServeHTTP(w, r.WithContext(lab.WithOrigin(r.Context(), s.origin(r))))
			}
		})
	}
}
