package server

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"basislab/internal/transport"
)

// statedLimits lists the routes that have other limits than [transport.Ordinary].
var statedLimits = map[string]transport.Limits{
	"POST /datasets":                          transport.Upload,
	"POST /imports":                           transport.Upload,
	"POST /runs/{id}/predictions":             transport.Upload,
	"POST /reproductions/{id}/studies":        transport.Upload,
	"POST /api/v1/datasets":                   transport.Upload,
	"POST /api/v1/imports":                    transport.Upload,
	"POST /api/v1/runs/{id}/predictions":      transport.Upload,
	"POST /api/v1/reproductions/{id}/studies": transport.Upload,
	"GET /api/v1/runs/{id}/events":            transport.Stream,
	"GET /healthz":                            transport.Probe,
	"GET /metrics":                            transport.Probe,
}

// routesOf lists a router's routes, such as "GET /runs/{id}".
func routesOf(t *testing.T, router chi.Routes) []string {
	t.Helper()
	var routes []string
	err := chi.Walk(router, func(method, pattern string, _ http.Handler, _ ...wrapper) error {
		routes = append(routes, method+" "+pattern)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return routes
}

var pathParameter = regexp.MustCompile(`\{\w+\}|\*`)

// requestTo returns a request that a route serves. Its parameters are a word that other routes end in.
func requestTo(t *testing.T, route string) *http.Request {
	t.Helper()
	method, pattern, _ := strings.Cut(route, " ")
	return newRequest(t, method, pathParameter.ReplaceAllString(pattern, "datasets"), nil)
}

func TestEveryRouteHasTheLimitsThatItStates(t *testing.T) {
	router := newRouter(newLab(t), localSite, quiet)
	routes := routesOf(t, router)
	for route := range statedLimits {
		if !slices.Contains(routes, route) {
			t.Errorf("there is no route %s", route)
		}
	}
	for _, route := range routes {
		want, stated := statedLimits[route]
		if !stated {
			want = transport.Ordinary
		}
		request := requestTo(t, route)
		if router.LimitsOf(request) != want {
			t.Errorf("%s has the limits %+v, want %+v", route, router.LimitsOf(request), want)
		}

		wantText := "larger than 1 MB"
		if want == transport.Upload {
			wantText = "larger than 250 MB"
		}
		request.ContentLength = want.BodyBytes() + 1
		got := answer(router, request)
		if got.Code != http.StatusRequestEntityTooLarge || !strings.Contains(got.Body.String(), wantText) {
			t.Errorf("%s answers a body beyond its limit with %d: %s", route, got.Code, got.Body)
		}
	}
}

func TestEveryAnswerHasTheSecurityHeaders(t *testing.T) {
	router := newRouter(newLab(t), localSite, quiet)
	want := map[string]string{
		"Content-Security-Policy": contentPolicy,
		"X-Content-Type-Options":  "nosniff",
		"Referrer-Policy":         "same-origin",
		"X-Robots-Tag":            "noindex",
	}
	for _, route := range append(routesOf(t, router), "GET /nowhere", "GET /api/v1/nowhere", "PUT /healthz") {
		header := answer(router, requestTo(t, route)).Header()
		for name, value := range want {
			if header.Get(name) != value {
				t.Errorf("%s has the %s %q", route, name, header.Get(name))
			}
		}
	}
}

func TestHealthFailsWithoutTheDatabaseAndMetricsGoOn(t *testing.T) {
	l := newLab(t)
	router := newRouter(l, localSite, quiet)
	l.Close()
	health := answer(router, newRequest(t, http.MethodGet, "/healthz", nil))
	if health.Code != http.StatusServiceUnavailable || !strings.Contains(health.Body.String(), "the database does not answer") {
		t.Errorf("the health check gave %d: %s", health.Code, health.Body)
	}
	metrics := answer(router, newRequest(t, http.MethodGet, "/metrics", nil)).Body.String()
	for _, line := range []string{`basislab_runs{status="queued"} NaN`, `_seconds_count{route="/healthz",status="503"} 1`} {
		if !strings.Contains(metrics, line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
}
