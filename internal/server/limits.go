package server

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"golang.org/x/sync/semaphore"

	"basislab/internal/lab"
	"basislab/internal/refusal"
	"basislab/internal/transport"
)

const (
	// maxRequests and maxStreams are how many of each are served at once.
	maxRequests = 256
	maxStreams  = 512
	// writeTime frees the slot of a client that never reads its answer. A stream has no such limit.
	writeTime = 30 * time.Minute
)

// limitReadTime gives a body the time that its route states. It comes before any refusal,
// after which net/http would still wait for the body.
func limitReadTime(router *transport.Router) wrapper {
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.ContentLength != 0 {
			deadline := time.Now().Add(router.LimitsOf(r).ReadTime)
			_ = http.NewResponseController(w).SetReadDeadline(deadline) // It fails only if the client has left.
		}
		next.ServeHTTP(w, r)
	})
}

// limitBody holds a body to the size that its route states, whether or not the request announces its length.
func limitBody(router *transport.Router) wrapper {
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		limits := router.LimitsOf(r)
		if r.ContentLength > limits.BodyBytes() {
			refused := refusal.New(refusal.TooLarge, "the request is larger than %d MB", limits.ContentBytes>>20)
			refuse(w, r, transport.Status(refused), refused.Message)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, limits.BodyBytes())
		next.ServeHTTP(w, r)
	})
}

// limitConcurrency refuses at once a request for which its route's pool has no free slot.
func limitConcurrency(router *transport.Router, requests, streams int64) wrapper {
	slots := map[transport.Pool]*semaphore.Weighted{
		transport.Requests: semaphore.NewWeighted(requests),
		transport.Streams:  semaphore.NewWeighted(streams),
	}
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		pool := router.LimitsOf(r).Pool
		if pool == transport.Unlimited {
			next.ServeHTTP(w, r)
			return
		}
		if pool == transport.Requests {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTime)) // It fails only if the client has left.
		}
		if !slots[pool].TryAcquire(1) {
			refuse(w, r, transport.Status(refusal.ErrBusy), refusal.ErrBusy.Message)
			return
		}
		defer slots[pool].Release(1)
		next.ServeHTTP(w, r)
	})
}

// leaseMemory counts what a request reads against the process's memory, until it is answered.
func leaseMemory(l *lab.Lab) wrapper {
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		ctx, release := l.Lease(r.Context())
		defer release()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// guardSpool keeps the temporary files of uploads from filling the disk.
func guardSpool(l *lab.Lab) wrapper {
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		contentType := strings.ToLower(r.Header.Get("Content-Type"))
		if !strings.HasPrefix(contentType, "multipart/") {
			next.ServeHTTP(w, r)
			return
		}
		body := r.Body
		r.Body = l.Spooled(r.Context(), body)
		recorded := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorded, r)
		if recorded.Status() == http.StatusInsufficientStorage {
			_, _ = io.Copy(io.Discard, body) // A client that is still sending would get a reset, and not the answer.
		}
	})
}
