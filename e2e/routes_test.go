package e2e

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"basislab/api"
	"basislab/experiments/views"
	"basislab/internal/transport"
	"basislab/static"
	"basislab/web"
)

// These are the views of a result, which its owner and the holder of a link reach under different prefixes.
var (
	pageViews = "report print export/{format} slice audit replay model"
	apiViews  = "export model " + registeredViews()
)

// under returns a route for each of the parts, which are separated by spaces.
func under(prefix, parts string) (routes []string) {
	for part := range strings.FieldsSeq(parts) {
		routes = append(routes, prefix+"/"+part)
	}
	return routes
}

// audience is who may use a route.
type audience string

const (
	anyone audience = "anyone"
	// anyWorkspace is for routes that touch the caller's own workspace alone.
	anyWorkspace audience = "a workspace"
	theOwner     audience = "the owner"
	linkHolder   audience = "a link's holder"
)

// routesOf lists every route under who may use it. A new route fails the test until it is listed.
var routesOf = map[audience][]string{
	anyone: slices.Concat(
		[]string{"GET /", "GET /static/{version}/*"},
		under("GET ", "healthz metrics explore import playground reference workspace reproductions"),
		under("GET /reproductions", "memo-figures {id} {id}/table/{format}"),
		under("POST ", "reproductions/{id}/studies examples/{id} datasets imports"),
		under("GET /api/v1", "openapi.json openapi.yaml openapi-3.0.json openapi-3.0.yaml"),
		under("GET /api/v1", "recipes examples equivalence explorer/{part} playground memo-figures"),
		under("GET /api/v1", "reproductions reproductions/{id} reproductions/{id}/table"),
		under("POST /api/v1", "workspaces"),
	),
	anyWorkspace: slices.Concat(
		under("POST /workspace", "links keys delete"),
		under("GET /api/v1", "datasets runs studies workspace/keys"),
		under("POST /api/v1", "workspace/links workspace/keys datasets imports examples/{id}/runs reproductions/{id}/studies"),
		under("DELETE /api/v1", "workspace"),
	),
	theOwner: slices.Concat(
		under("GET ", "datasets/{id} datasets/{id}/plan datasets/{id}/file runs/{id} studies/{id} trials/{id}"),
		under("GET /runs/{id}", pageViews+" bundle activations shares preview preview-with-data"),
		under("GET /runs/{id}/preview", pageViews),
		under("GET /runs/{id}/preview-with-data", pageViews),
		under("POST ", "studies shares/{id}/delete workspace/keys/{id}/delete"),
		under("POST /datasets/{id}", "reading runs name delete comparisons"),
		under("POST /runs/{id}", "cancel refits predictions prediction name delete shares conversions studies"),
		under("POST /studies/{id}", "link cancel name delete"),

		under("GET /api/v1", "datasets/{id} datasets/{id}/file runs/{id} studies/{id}"),
		under("GET /api/v1/runs/{id}", apiViews+" events bundle activations shares"),
		under("POST /api/v1", "runs studies datasets/{id}/comparisons studies/{id}/cancel"),
		under("POST /api/v1/runs/{id}", "cancel refits predictions shares conversions studies"),
		under("PUT /api/v1", "studies/{id}/link"),
		under("PATCH /api/v1", "datasets/{id} runs/{id} studies/{id}"),
		under("DELETE /api/v1", "datasets/{id} runs/{id} studies/{id} studies/{id}/link shares/{id} workspace/keys/{id}"),

		// The test's trial is of a quick reproduction, which is not published.
		under("GET /trials/{id}", pageViews),
		under("GET /api/v1/trials/{id}", apiViews),
	),
	linkHolder: slices.Concat(
		under("GET ", "s/{id} c/{id} open/{id}"),
		under("GET /s/{id}", pageViews),
		under("POST ", "s/{id}/copies open/{id}"),
		under("GET /api/v1", "shared-comparisons/{id}"),
		under("GET /api/v1/shared/{id}", apiViews),
		under("POST /api/v1", "shared/{id}/copies"),
	),
}

func audienceOf(route string) (who audience, found bool) {
	for who, routes := range routesOf {
		if slices.Contains(routes, route) {
			return who, true
		}
	}
	return "", false
}

// mountedRoutes lists the routes that the program serves, in order.
func mountedRoutes() []string {
	router := transport.NewRouter()
	web.Mount(router, nil, api.Mount(router, nil))
	routes := []string{"GET /healthz", "GET /metrics"}
	_ = chi.Walk(router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, method+" "+pattern)
		return nil
	})
	slices.Sort(routes)
	return routes
}

const (
	// secretCell is in the owner's table, where no rounding of a range or a mean would give it.
	secretCell = "0.7310586"
	// secretRow adds that cell to a table of ripples.
	secretRow = "\n" + secretCell + ",0.5,0.5,0.9"
)

// holdings is a workspace with one of everything.
type holdings struct {
	owner *client
	// ids has the IDs of its objects. live and revoked have the tokens of links. Each is by the first word of a path.
	ids, live, revoked map[string]string
	// twin is the ID of a second run, which held out the same rows.
	twin string
}

// makeLinks makes a link of each kind. It returns their tokens, and the ID of the run's share.
func (h holdings) makeLinks() (tokens map[string]string, shareID string) {
	share := h.owner.share("/api/v1/runs/" + h.ids["runs"])
	comparison := h.owner.want(200, "PUT /api/v1/studies/"+h.ids["studies"]+"/link", nil)
	tokens = map[string]string{
		"s":                  share.token(),
		"shared":             share.token(),
		"c":                  comparison.token(),
		"shared-comparisons": comparison.token(),
		"open":               h.owner.oneTimeLink().field("ticket"),
	}
	return tokens, share.field("id")
}

// makeRevokedLinks makes a link of each kind, revokes or uses it up, and returns their tokens.
func (h holdings) makeRevokedLinks() map[string]string {
	tokens, shareID := h.makeLinks()
	h.owner.want(204, "DELETE /api/v1/shares/"+shareID, nil)
	h.owner.want(204, "DELETE /api/v1/studies/"+h.ids["studies"]+"/link", nil)
	h.owner.server.stranger().want(201, "POST /api/v1/workspaces", object{"ticket": tokens["open"]})
	return tokens
}

func newHoldings(s *server) holdings {
	c := s.newClient()
	run := c.fit(ripples(30)+secretRow, object{"target": "y", "model": "mlp", "settings": object{"units": 2}})
	dataset := c.get(run).field("dataset_id")
	twin := c.submit("/api/v1/runs", object{"dataset_id": dataset, "target": "y", "model": "linear"})
	c.await(twin, "done")
	study := c.want(201, "POST /api/v1/studies", object{"run_ids": []string{path.Base(run), path.Base(twin)}})
	key := c.want(201, "POST "+keysPath, nil)

	h := holdings{owner: c, twin: path.Base(twin)}
	h.ids = map[string]string{
		"runs":          path.Base(run),
		"datasets":      dataset,
		"studies":       study.field("id"),
		"workspace":     key.field("id"),
		"examples":      "curve",
		"reproductions": "memo-table1",
	}
	h.revoked = h.makeRevokedLinks()
	h.live, h.ids["shares"] = h.makeLinks()
	return h
}

// addTrial starts a quick reproduction, and waits for its first trial.
func (h holdings) addTrial() {
	const reproduction = "/api/v1/reproductions/memo-table3"
	h.owner.want(202, "POST "+reproduction+"/studies?quick=true", nil)
	eventually(h.owner.t, "a trial", func() bool {
		h.ids["trials"] = firstTrial(h.owner.get(reproduction))
		return h.ids["trials"] != ""
	})
}

// kindOf returns the first word of a route's path, after the API's prefix.
func kindOf(route string) string {
	_, pattern, _ := strings.Cut(route, " ")
	pattern = strings.TrimPrefix(pattern, api.Prefix)
	kind, _, _ := strings.Cut(strings.TrimPrefix(pattern, "/"), "/")
	return kind
}

// formBodies are well-formed bodies for the pages, by the last word of a path.
func (h holdings) formBodies() map[string]any {
	return map[string]any{
		"datasets":    file{content: ripples(10)},
		"predictions": file{content: ripples(10)},
		"imports":     file{content: readFile(h.owner.t, networks+"reg.onnx")},
		"reading":     url.Values{},
		"name":        url.Values{"name": {"x"}},
		"prediction":  url.Values{"input:a": {"1"}},
		"conversions": url.Values{"to": {"radial"}},
		"runs":        url.Values{"target": {"y"}, "model": {"linear"}},
		"comparisons": url.Values{"target": {"y"}, "models": {"knn", "linear"}, "seeds": {"1"}},
		"studies":     url.Values{"kind": {"stability"}, "seeds": {"2"}, "run": {h.ids["runs"], h.twin}},
	}
}

// jsonBodies take the place of formBodies in the API. Files are sent to both alike.
func (h holdings) jsonBodies() map[string]any {
	return map[string]any{
		"{id}":        object{"name": "x"},
		"conversions": object{"to": "radial"},
		"refits":      object{},
		"comparisons": object{"target": "y", "models": []string{"knn", "linear"}},
		"runs":        object{"dataset_id": h.ids["datasets"], "target": "y", "model": "linear"},
		"studies":     object{"kind": "stability", "seeds": 2},
	}
}

// bodyFor returns a well-formed body for a route.
func (h holdings) bodyFor(route string) any {
	if strings.HasPrefix(route, "GET ") || strings.HasPrefix(route, "DELETE ") {
		return nil
	}
	if route == "POST /api/v1/studies" {
		return object{"run_ids": []string{h.ids["runs"], h.twin}}
	}
	bodies := h.formBodies()
	if strings.Contains(route, api.Prefix) {
		maps.Copy(bodies, h.jsonBodies())
	}
	return bodies[path.Base(route)]
}

// requestFor fills in a route's pattern for the object with an ID, and adds the query that it needs.
func requestFor(route, id string) string {
	format := "r"
	if kindOf(route) == "reproductions" {
		format = "csv"
	}
	return strings.NewReplacer(
		"{id}", id,
		"{format}", format,
		"{part}", "cut",
		static.Pattern, static.URL("icon.svg"),
		"/equivalence", "/equivalence?w=1,1",
		"v1/playground", "v1/playground?formula=x&units=1&rows=10",
	).Replace(route)
}

// attempt is a request by someone, and whether it should be served.
type attempt struct {
	caller  string
	key, id string
	allowed bool
}

// attemptsOn lists who tries a route. Whoever may use it comes last, since their request may delete its object.
func (h holdings) attemptsOn(route string, who audience) []attempt {
	kind := kindOf(route)
	stranger := h.owner.server.newClient().key
	if who == linkHolder {
		return []attempt{
			{caller: "the holder of a revoked link", key: stranger, id: h.revoked[kind]},
			{caller: "a stranger who knows the run's ID", key: stranger, id: h.ids["runs"]},
			{caller: "the owner, by a revoked link", key: h.owner.key, id: h.revoked[kind]},
			{caller: "the holder", key: stranger, id: h.live[kind], allowed: true},
		}
	}
	id := h.ids[kind]
	attempts := []attempt{
		{caller: "nobody", id: id, allowed: who == anyone},
		{caller: "a stranger", key: stranger, id: id, allowed: who != theOwner},
	}
	for holder, token := range map[string]string{"a link's holder": h.live["s"], "a revoked link's holder": h.revoked["s"]} {
		if who != anyone {
			attempts = append(attempts, attempt{caller: holder + ", with its token as a key", key: token, id: id})
		}
		if who == theOwner {
			attempts = append(attempts, attempt{caller: holder + ", with its token as an ID", key: stranger, id: token})
		}
	}
	return append(attempts, attempt{caller: "the owner", key: h.owner.key, id: id, allowed: true})
}

// check makes an attempt, with its key both in the header and in the cookie.
func (h holdings) check(route, cookie string, a attempt) {
	t := h.owner.t
	caller := h.owner.server.clientWith(a.key)
	caller.header = http.Header{"Cookie": {cookie + "=" + a.key}}
	got := caller.send(requestFor(route, a.id), h.bodyFor(route))

	what := route + " as " + a.caller
	wantSecurityHeaders(t, what, got.header)
	served := got.status < 400
	refused := slices.Contains([]int{401, 403, 404}, got.status)
	if (a.allowed && !served) || (!a.allowed && !refused) {
		t.Errorf("%s: status %d: %.200s", what, got.status, got.text)
	}
	if a.key != h.owner.key {
		wantLacks(t, what, got.text, secretCell[:7], h.ids["runs"]) // A page may round the cell.
	}
}

func TestEveryRouteServesOnlyThoseThatItShould(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	cookie := s.cookieName("POST /examples/curve")
	lasting := newHoldings(s)
	lasting.addTrial()
	for _, route := range mountedRoutes() {
		who, found := audienceOf(route)
		if !found {
			t.Errorf("%s is not listed", route)
			continue
		}
		h := lasting
		if !strings.HasPrefix(route, "GET ") { // It may change or delete things.
			h = newHoldings(s)
		}
		for _, a := range h.attemptsOn(route, who) {
			h.check(route, cookie, a)
		}
	}
}

// registeredViews names the views of all the tabs, so that a new tab's routes are tried without being listed.
func registeredViews() string {
	var names []string
	for _, view := range views.AllViews() {
		names = append(names, view.Name)
	}
	return strings.Join(names, " ")
}
