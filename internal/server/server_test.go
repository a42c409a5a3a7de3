package server

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"basislab/internal/lab"
	"basislab/internal/testdb"
)

func TestMain(m *testing.M) { os.Exit(testdb.Main(m)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	quiet     = slog.New(slog.DiscardHandler)
	localSite = must(NewSite("127.0.0.1:8080", ""))
)

func newLab(t *testing.T) *lab.Lab {
	t.Helper()
	limits := lab.Limits{Memory: 512, FitTime: time.Minute, Storage: 10, Queue: 10}
	l := must(lab.New(t.Context(), lab.Config{DatabaseURL: testdb.URL(t), Open: true, Limits: limits, Log: quiet}))
	t.Cleanup(l.Close)
	return l
}

// newRequest returns a request to localhost, to be handed straight to a handler.
func newRequest(t *testing.T, method, path string, body io.Reader) *http.Request {
	t.Helper()
	return httptest.NewRequestWithContext(t.Context(), method, "http://localhost:8080"+path, body)
}

func answer(handler http.Handler, r *http.Request) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, r)
	return recorder
}

func TestServeAnswersUntilItsContextEnds(t *testing.T) {
	l := newLab(t)
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served := make(chan error)
	go func() { served <- Serve(ctx, listener, l, localSite, quiet) }()

	request := must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+listener.Addr().String()+"/healthz", nil))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body := string(must(io.ReadAll(response.Body)))
	if body != `{"status":"ok"}`+"\n" {
		t.Errorf("the health check gave %q", body)
	}

	stop()
	if err := <-served; err != nil {
		t.Errorf("the server stopped with %v", err)
	}
}
