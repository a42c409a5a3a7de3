package transport

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-chi/chi/v5"
)

func TestLimitsFollowTheRouteAndNotTheWordsOfThePath(t *testing.T) {
	router := NewRouter()
	router.Route("/api", func(r chi.Router) {
		r.Post("/runs/{id}/files", http.NotFound)
		r.Get("/runs/{id}/files", http.NotFound)
		r.Post("/runs/{id}", http.NotFound)
		r.Get("/health", http.NotFound)
	})
	router.SetLimits(http.MethodPost, "/api/runs/{id}/files", Upload)
	router.SetLimits(http.MethodGet, "/api/health", Probe)
	cases := []struct {
		method, path string
		want         Limits
	}{
		{"POST", "/api/runs/7/files", Upload},
		{"POST", "/api/runs/a%2Fb/files", Upload},
		{"POST", "/api/runs/7%2Ffiles", Ordinary},
		{"POST", "/api/runs/files", Ordinary},
		{"GET", "/api/runs/7/files", Ordinary},
		{"POST", "/nowhere/files", Ordinary},
		{"HEAD", "/api/health", Probe},
	}
	for _, c := range cases {
		got := router.LimitsOf(httptest.NewRequestWithContext(t.Context(), c.method, c.path, nil))
		if got != c.want {
			t.Errorf("%s %s has the limits %+v, want %+v", c.method, c.path, got, c.want)
		}
	}
}
