package api

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"basislab/internal/transport"
)

func TestOnlyABearerHeaderHoldsAKey(t *testing.T) {
	for header, want := range map[string]string{
		"Bearer abc":   "abc",
		"bearer  abc ": "abc",
		"Basic abc":    "",
		"abc":          "",
		"":             "",
	} {
		got := bearerKey(header)
		if got != want {
			t.Errorf("%q holds the key %q, want %q", header, got, want)
		}
	}
}

// The API has no lab here, so checking a key would panic.
func TestAKeylessOperationIgnoresAKey(t *testing.T) {
	router := transport.NewRouter()
	Mount(router, nil)
	for _, path := range []string{"/recipes", "/openapi.json"} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, Prefix+path, nil)
		request.Header.Set("Authorization", "Bearer wrong")
		response := httptest.NewRecorder()
		router.ServeHTTP(response, request)
		if response.Code != http.StatusOK {
			t.Errorf("%s answers %d", path, response.Code)
		}
	}
}
