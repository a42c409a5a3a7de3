package server

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"basislab/internal/lab"
)

// echoOrigin answers with the start that the lab's links would have.
var echoOrigin = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, lab.Origin(r.Context()))
})

func TestOnlyTheServersOwnPagesMayPost(t *testing.T) {
	proxied := must(NewSite("127.0.0.1:8080", "https://lab.example"))
	cases := []struct {
		name         string
		site         Site
		host, origin string
		wantStatus   int
		wantText     string
	}{
		{"a program", localSite, "localhost:8080", "", http.StatusOK, "http://localhost:8080"},
		{"our own page", localSite, "localhost:8080", "http://localhost:8080", http.StatusOK, "http://localhost:8080"},
		{"our page through a proxy", proxied, "127.0.0.1:8080", "https://lab.example", http.StatusOK, "https://lab.example"},
		{"another site's page", proxied, "lab.example", "https://other.example", http.StatusForbidden, "other sites"},
		{"a foreign host name", localSite, "other.example", "", http.StatusMisdirectedRequest, "--public-url"},
	}
	for _, c := range cases {
		request := newRequest(t, http.MethodPost, "/", nil)
		request.Host = c.host
		request.Header.Set("Origin", c.origin)
		got := answer(checkOrigin(c.site)(echoOrigin), request)
		if got.Code != c.wantStatus || !strings.Contains(got.Body.String(), c.wantText) {
			t.Errorf("%s got %d: %s", c.name, got.Code, got.Body)
		}
	}
}
