package server

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestARefusalIsAPageForABrowserAndJSONForAProgram(t *testing.T) {
	cases := []struct{ path, accept, want string }{
		{"/datasets", "text/html", "text/html"},
		{"/datasets", "*/*", "application/problem+json"},
		{"/api/v1/datasets", "text/html", "application/problem+json"},
	}
	for _, c := range cases {
		request := newRequest(t, http.MethodPost, c.path, nil)
		request.Header.Set("Accept", c.accept)
		got := httptest.NewRecorder()
		refuse(got, request, http.StatusTooManyRequests, "the server is busy")
		contentType := got.Header().Get("Content-Type")
		if got.Code != http.StatusTooManyRequests || !strings.HasPrefix(contentType, c.want) {
			t.Errorf("%+v gave %d as %s", c, got.Code, contentType)
		}
	}
}
