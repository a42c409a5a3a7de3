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
	"basislab/internal/transport"
	"basislab/static"
	"basislab/web"
)

// Every route is listed under who may use it. A new one fails the test until it is.
const (
	pageViews = "report print export/{format} slice replay model"
	apiViews  = "fit units audit regions slice replay export model"
)

func under(prefix, parts string) (routes string) {
	for part := range strings.FieldsSeq(parts) {
		routes += prefix + "/" + part + ","
	}
	return routes
}

var routesFor = map[string]string{
	"anyone": `GET /,GET /healthz,GET /metrics,GET /explore,GET /import,GET /playground,GET /reference,GET /workspace,GET /static/{version}/*,
		GET /reproductions,GET /reproductions/memo-figures,GET /reproductions/{id},GET /reproductions/{id}/table/{format},POST /reproductions/{id}/studies,
		POST /examples/{id},POST /datasets,POST /imports,POST /api/v1/workspaces,` +
		under("GET /api/v1", "openapi.json openapi.yaml openapi-3.0.json openapi-3.0.yaml recipes examples equivalence explorer/{part} playground memo-figures") +
		under("GET /api/v1", "reproductions reproductions/{id} reproductions/{id}/table"),
	// These touch the caller's own workspace alone.
	"a workspace": under("POST /workspace", "links keys delete") + under("GET /api/v1", "datasets runs studies workspace/keys") +
		"DELETE /api/v1/workspace," +
		under("POST /api/v1", "workspace/links workspace/keys datasets imports examples/{id}/runs reproductions/{id}/studies"),
	"the owner": `GET /datasets/{id},GET /datasets/{id}/file,GET /runs/{id},GET /runs/{id}/preview,GET /runs/{id}/preview-with-data,GET /studies/{id},
		POST /studies,POST /shares/{id}/delete,GET /trials/{id},POST /api/v1/runs,POST /api/v1/studies,PUT /api/v1/studies/{id}/link,
		POST /workspace/keys/{id}/delete,DELETE /api/v1/workspace/keys/{id},` +
		under("POST /datasets/{id}", "reading runs name delete comparisons") + under("POST /studies/{id}", "link cancel name delete") +
		under("GET /runs/{id}", pageViews+" bundle activations shares") + under("GET /runs/{id}/preview", pageViews) + under("GET /runs/{id}/preview-with-data", pageViews) +
		under("POST /runs/{id}", "cancel refits predictions prediction name delete shares conversions studies") +
		under("GET /trials/{id}", pageViews) + under("GET /api/v1/trials/{id}", apiViews) + // of a quick reproduction, which is not published
		under("GET /api/v1", "datasets/{id} datasets/{id}/file runs/{id} studies/{id}") + under("GET /api/v1/runs/{id}", apiViews+" events bundle activations shares") +
		under("POST /api/v1/runs/{id}", "cancel refits predictions shares conversions studies") + under("POST /api/v1", "datasets/{id}/comparisons studies/{id}/cancel") +
		under("PATCH /api/v1", "datasets/{id} runs/{id} studies/{id}") + under("DELETE /api/v1", "datasets/{id} runs/{id} studies/{id} studies/{id}/link shares/{id}"),
	"a link's holder": `GET /s/{id},POST /s/{id}/copies,GET /c/{id},GET /api/v1/shared-comparisons/{id},POST /api/v1/shared/{id}/copies,GET /open/{id},POST /open/{id},` +
		under("GET /s/{id}", pageViews) + under("GET /api/v1/shared/{id}", apiViews),
}

// secretCell is in the owner's table, where no rounding of a range or a mean would give it.
const secretCell = "0.7310586"

// holdings is a workspace with one of everything.
type holdings struct {
	owner *client
	// ids, live and revoked are by the first word of a path.
	ids, live, revoked map[string]string
	twin               string // a run that held out the same rows
}

func newHoldings(s *server) holdings {
	c, table := s.newClient(), ripples(30)+"\n"+secretCell+",0.5,0.5,0.9"
	run := c.queue(table, object{"target": "y", "model": "mlp", "settings": object{"units": 2}})
	h := holdings{owner: c, live: map[string]string{}, revoked: map[string]string{}}
	h.ids = map[string]string{"runs": path.Base(run), "datasets": c.await(run, "done").field("dataset_id"), "examples": "curve", "reproductions": "memo-table1"}
	h.twin = c.want(202, "POST /api/v1/runs", object{"dataset_id": h.ids["datasets"], "target": "y", "model": "linear"}).field("id")
	c.await("/api/v1/runs/"+h.twin, "done")
	h.ids["studies"] = c.want(201, "POST /api/v1/studies", object{"run_ids": []string{h.ids["runs"], h.twin}}).field("id")
	h.ids["workspace"] = c.want(201, "POST /api/v1/workspace/keys", nil).field("id")
	link := "/api/v1/studies/" + h.ids["studies"] + "/link"
	for i, tokens := range []map[string]string{h.revoked, h.live} {
		share := c.want(201, "POST "+run+"/shares", nil)
		tokens["s"], tokens["c"] = path.Base(share.field("url")), path.Base(c.want(200, "PUT "+link, nil).field("url"))
		tokens["shared"], tokens["shared-comparisons"], tokens["open"] = tokens["s"], tokens["c"], c.want(201, "POST /api/v1/workspace/links", nil).field("ticket")
		if h.ids["shares"] = share.field("id"); i == 0 {
			c.want(204, "DELETE /api/v1/shares/"+share.field("id"), nil)
			c.want(204, "DELETE "+link, nil)
			s.stranger().want(201, "POST /api/v1/workspaces", object{"ticket": tokens["open"]})
		}
	}
	return h
}

func kindOf(route string) string {
	_, pattern, _ := strings.Cut(route, " ")
	return strings.Split(strings.TrimPrefix(pattern, api.Prefix)+"/", "/")[1]
}

// call makes a well-formed request to a route, as a key's holder, about the object with an ID.
func (h holdings) call(s *server, cookie, key, route, id string) response {
	network := file{content: readFile(s.t, "../models/importer/testdata/reg.onnx")}
	bodies := map[string]any{
		"datasets": file{content: ripples(10)}, "predictions": file{content: ripples(10)}, "imports": network,
		"reading": url.Values{}, "name": url.Values{"name": {"x"}}, "prediction": url.Values{"input:a": {"1"}}, "conversions": url.Values{"to": {"radial"}},
		"runs": url.Values{"target": {"y"}, "model": {"linear"}}, "comparisons": url.Values{"target": {"y"}, "models": {"knn", "linear"}, "seeds": {"1"}},
		"studies": url.Values{"kind": {"stability"}, "seeds": {"2"}, "run": {h.ids["runs"], h.twin}},
	}
	if strings.Contains(route, api.Prefix) {
		maps.Copy(bodies, map[string]any{
			"{id}": object{"name": "x"}, "conversions": object{"to": "radial"}, "refits": object{}, "comparisons": object{"target": "y", "models": []string{"knn", "linear"}},
			"runs": object{"dataset_id": h.ids["datasets"], "target": "y", "model": "linear"}, "studies": object{"kind": "stability", "seeds": 2},
		})
		if kindOf(route) == "studies" {
			bodies["studies"] = object{"run_ids": []string{h.ids["runs"], h.twin}}
		}
	}
	body := bodies[path.Base(route)]
	if method, _, _ := strings.Cut(route, " "); method == "GET" || method == "DELETE" {
		body = nil
	}
	format := map[bool]string{true: "csv", false: "r"}[kindOf(route) == "reproductions"]
	request := strings.NewReplacer("{id}", id, "{format}", format, "{part}", "cut", static.Pattern, static.URL("icon.svg"),
		"/equivalence", "/equivalence?w=1,1", "v1/playground", "v1/playground?formula=x&units=1&rows=10").Replace(route)
	got := (&client{t: s.t, server: s, key: key, header: http.Header{"Cookie": {cookie + "=" + key}}}).send(request, body)
	if header := got.header; !strings.Contains(header.Get("Content-Security-Policy"), "default-src 'self'") || header.Get("X-Content-Type-Options") != "nosniff" || header.Get("Referrer-Policy") != "same-origin" {
		s.t.Errorf("%s came with the headers %v", route, header)
	}
	return got
}

func TestEveryRouteServesOnlyThoseThatItShould(t *testing.T) {
	t.Parallel()
	s, audience := startServer(t), map[string]string{}
	for who, list := range routesFor {
		for route := range strings.SplitSeq(list, ",") {
			audience[strings.TrimSpace(route)] = who
		}
	}
	router, routes := transport.NewRouter(), []string{"GET /healthz", "GET /metrics"}
	web.Mount(router, nil, api.Mount(router, nil))
	_ = chi.Walk(router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, method+" "+pattern)
		return nil
	})
	cookie, _, _ := strings.Cut(s.stranger().want(303, "POST /examples/curve", nil).header.Get("Set-Cookie"), "=")
	lasting := newHoldings(s)
	lasting.owner.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	eventually(t, "a trial", func() bool {
		lasting.ids["trials"], _ = lasting.owner.want(200, "GET /api/v1/reproductions/memo-table3", nil).json["report"].(object)["cells"].([]any)[0].(object)["run_id"].(string)
		return lasting.ids["trials"] != ""
	})
	for _, route := range slices.Sorted(slices.Values(routes)) {
		h, kind, who := lasting, kindOf(route), audience[route]
		if who == "" {
			t.Errorf("%s is not listed", route)
			continue
		}
		if !strings.HasPrefix(route, "GET") { // it may change or delete things
			h = newHoldings(s)
		}
		try := func(caller, key, id string, allowed bool) {
			got := h.call(s, cookie, key, route, id)
			if refused := slices.Contains([]int{401, 403, 404}, got.status); allowed && got.status >= 400 || !allowed && !refused {
				t.Errorf("%s as %s: status %d: %.200s", route, caller, got.status, got.text)
			}
			if key != h.owner.key && (strings.Contains(got.text, secretCell[:7]) || strings.Contains(got.text, h.ids["runs"])) {
				t.Errorf("%s shows %s a cell, or the run's ID", route, caller)
			}
		}
		stranger := s.newClient().key
		if who == "a link's holder" {
			try("the holder of a revoked link", stranger, h.revoked[kind], false)
			try("a stranger who knows the run's ID", stranger, h.ids["runs"], false)
			try("the owner, by a revoked link", h.owner.key, h.revoked[kind], false)
			try("the holder", stranger, h.live[kind], true)
			continue
		}
		try("nobody", "", h.ids[kind], who == "anyone")
		try("a stranger", stranger, h.ids[kind], who != "the owner")
		for caller, token := range map[string]string{"a link's holder": h.live["s"], "a revoked link's holder": h.revoked["s"]} {
			if who != "anyone" {
				try(caller+", with its token as a key", token, h.ids[kind], false)
			}
			if who == "the owner" {
				try(caller+", with its token as an ID", stranger, token, false)
			}
		}
		try("the owner", h.owner.key, h.ids[kind], true)
	}
}
