package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// relay stands between a browser and a server, so that a test decides when an answer arrives, and whether it does.
type relay struct {
	t       *testing.T
	url     string
	forward http.Handler

	mutex  sync.Mutex
	suffix string
	detour http.HandlerFunc
	sent   []string
}

func startRelay(t *testing.T, s *server) *relay {
	t.Helper()
	target, err := url.Parse(s.url)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	r := &relay{t: t, forward: forward}
	listener := httptest.NewServer(r)
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	r.url = listener.URL
	return r
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	// The proxy would otherwise still be reading the body when the answer begins, which now and then breaks the answer off.
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))

	r.mutex.Lock()
	r.sent = append(r.sent, request.Method+" "+request.URL.Path)
	handler := r.forward
	if r.detour != nil && strings.HasSuffix(request.URL.Path, r.suffix) {
		handler = r.detour
	}
	r.mutex.Unlock()
	handler.ServeHTTP(w, request)
}

// divert hands the requests whose path has a suffix to another handler, until restore.
func (r *relay) divert(suffix string, detour http.HandlerFunc) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.suffix, r.detour = suffix, detour
}

func (r *relay) restore() { r.divert("", nil) }

// cut breaks the connection of every request, until restore.
func (r *relay) cut() {
	r.divert("", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

// refuse answers every request with a status and a plain text, as a proxy would, until restore.
func (r *relay) refuse(status int) {
	r.divert("", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not now", status) })
}

// gets counts the GET requests so far for a path.
func (r *relay) gets(path string) (count int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, request := range r.sent {
		if request == "GET "+path {
			count++
		}
	}
	return count
}

// posts counts the POST requests so far whose path has a suffix.
func (r *relay) posts(suffix string) (count int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, request := range r.sent {
		if strings.HasPrefix(request, "POST ") && strings.HasSuffix(request, suffix) {
			count++
		}
	}
	return count
}

// heldAnswers are answers that the server has given, and that the browser has yet to get.
type heldAnswers struct {
	relay    *relay
	arrived  atomic.Bool
	released chan struct{}
}

// hold lets the server act on the requests whose path has a suffix, and keeps its answers until release.
func (r *relay) hold(suffix string) *heldAnswers {
	held := &heldAnswers{relay: r, released: make(chan struct{})}
	r.divert(suffix, func(w http.ResponseWriter, request *http.Request) {
		answer := httptest.NewRecorder()
		r.forward.ServeHTTP(answer, request)
		held.arrived.Store(true)
		select {
		case <-held.released:
		case <-request.Context().Done():
			return
		}
		for name, values := range answer.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	})
	return held
}

func (h *heldAnswers) await() {
	h.relay.t.Helper()
	eventually(h.relay.t, "an answer to hold back", h.arrived.Load)
}

func (h *heldAnswers) release() {
	h.relay.restore()
	close(h.released)
}
