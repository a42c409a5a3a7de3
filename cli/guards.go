package cli

import (
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"basislab/api"
	"basislab/internal/lab"
	"basislab/web"
)

// Observable Plot needs inline styles, and data: images for its rasters.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// maxFormBytes bounds a body that holds no file.
const maxFormBytes = 1 << 20

// refuse answers a browser as the pages do, and a program as the API does.
func refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if web.FromPage(r) && !strings.HasPrefix(r.URL.Path, api.Prefix+"/") {
		web.Refuse(w, r, status, message)
		return
	}
	api.WriteProblem(w, status, message)
}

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
			// No other site learns a link's token. With no-referrer, Firefox would send our own forms with the Origin null,
			// which on plain HTTP is all that the cross-site check has to go by.
			header.Set("Referrer-Policy", "same-origin")
			header.Set("X-Robots-Tag", "noindex")
			header.Set("Cache-Control", "no-store")
			limit, patience := int64(maxFormBytes), 30*time.Second
			if slices.Contains([]string{"datasets", "predictions", "imports"}, path.Base(r.URL.Path)) || strings.Contains(r.URL.Path, "/reproductions/") {
				limit, patience = lab.MaxUploadBytes, 15*time.Minute
			}
			if r.ContentLength != 0 { // a body that trickles in would keep its place for ever
				_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(patience))
			}
			switch {
			case !s.answersTo(r.Host):
				refuse(w, r, http.StatusMisdirectedRequest, "this server does not answer to that host name; its operator can name it with --public-url")
			case crossSite.Check(r) != nil:
				refuse(w, r, http.StatusForbidden, "requests from other sites are refused")
			case r.ContentLength > limit:
				refuse(w, r, http.StatusRequestEntityTooLarge, "the request is larger than "+strconv.FormatInt(max(limit-maxFormBytes, maxFormBytes)>>20, 10)+" MB")
			default:
				r.Body = http.MaxBytesReader(w, r.Body, limit)
				next.ServeHTTP(w, r.WithContext(lab.WithOrigin(r.Context(), s.origin(r))))
			}
		})
	}
}

// The most requests, and the most progress streams, that are served at once.
const maxRequests, maxStreams = 256, 512

// ration refuses at once a request for which there is no place, and gives the rest a lease on memory.
func ration(l *lab.Lab) func(http.Handler) http.Handler {
	requests, streams := semaphore.NewWeighted(maxRequests), semaphore.NewWeighted(maxStreams)
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/healthz" || r.URL.Path == "/metrics" { // they must answer when nothing else can
				next.ServeHTTP(w, r)
				return
			}
			places := streams
			if path.Base(r.URL.Path) != "events" {
				places = requests
				_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(30 * time.Minute)) // for a reader that never reads
			}
			if !places.TryAcquire(1) {
				status, message := l.Explain(lab.ErrBusy)
				refuse(w, r, status, message)
				return
			}
			defer places.Release(1)
			ctx, release := l.Lease(r.Context())
			defer release()
			next.ServeHTTP(w, r.WithContext(ctx))
		})
	}
}
