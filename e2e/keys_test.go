package e2e

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

const keysPath = "/api/v1/workspace/keys"

func listKeys(c *client) (keys []object) {
	for _, key := range c.want(200, "GET "+keysPath, nil).json["items"].([]any) {
		keys = append(keys, key.(object))
	}
	return keys
}

func wantKinds(c *client, want string) []object {
	c.t.Helper()
	keys := listKeys(c)
	var kinds []string
	for _, key := range keys {
		kinds = append(kinds, key["kind"].(string))
	}
	if got := strings.Join(kinds, " "); got != want {
		c.t.Fatalf("the keys are of the kinds %q, want %q", got, want)
	}
	return keys
}

// browserOf opens a workspace through a one-time link, and returns a client with the cookie.
func browserOf(owner *client) *client {
	browser := owner.server.stranger()
	browser.header = http.Header{"User-Agent": {"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}}
	link := owner.want(201, "POST /api/v1/workspace/links", nil).field("url")
	cookie, _, _ := strings.Cut(browser.want(303, "POST "+link, nil).header.Get("Set-Cookie"), ";")
	browser.header.Set("Cookie", cookie)
	return browser
}

func TestKeysAreListedAndRevokedOneByOne(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	first := wantKinds(owner, "api")[0]["id"].(string)
	owner.want(409, "DELETE "+keysPath+"/"+first, nil)

	browser := browserOf(owner)
	browser.want(303, "POST "+owner.want(201, "POST /api/v1/workspace/links", nil).field("url"), nil) // it keeps the key that it has
	made := owner.want(201, "POST "+keysPath, object{"name": "nightly <job>"})
	script := &client{t: t, server: s, key: made.field("key")}
	scriptsLink := script.want(201, "POST /api/v1/workspace/links", nil).field("url")
	ownersLink := owner.want(201, "POST /api/v1/workspace/links", nil).field("url")
	keys := wantKinds(owner, "link link api browser api")
	if keys[2]["name"] != "nightly <job>" || keys[2]["used_at"] == nil || keys[3]["name"] != "Firefox on Linux" {
		t.Errorf("the keys are %v", keys)
	}
	for _, key := range keys {
		if key["current"] != (key["id"] == first) || key["created_at"] == nil {
			t.Errorf("a key is listed as %v", key)
		}
	}
	shown := owner.want(200, "GET "+keysPath, nil).text + browser.want(200, "GET /workspace", nil).text
	for _, secret := range []string{owner.key, script.key, path.Base(ownersLink)} {
		if strings.Contains(shown, secret) {
			t.Error("the list shows a secret")
		}
	}

	owner.want(204, "DELETE "+keysPath+"/"+made.field("id"), nil)
	script.want(401, "GET "+keysPath, nil)
	s.stranger().want(403, "POST "+scriptsLink, nil)
	s.stranger().want(200, "GET "+ownersLink, nil)
	owner.want(204, "DELETE "+keysPath+"/"+keys[0]["id"].(string), nil)
	s.stranger().want(403, "POST "+ownersLink, nil)

	browser.want(303, "POST /workspace/keys/"+keys[3]["id"].(string)+"/delete", url.Values{})
	browser.want(401, "POST /workspace/links", nil)
	owner.want(201, "POST /api/v1/workspace/links", nil)
	owner.want(409, "DELETE "+keysPath+"/"+first, nil) // a link would expire, so it does not count as another key
}

func TestTwoKeysThatRevokeThemselvesAtOnceLeaveOne(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	for range 10 {
		first := s.newClient()
		second := &client{t: t, server: s, key: first.want(201, "POST "+keysPath, nil).field("key")}
		keys := listKeys(first)
		statuses := make([]int, 2)
		var revoking sync.WaitGroup
		for i, holder := range []*client{second, first} {
			revoking.Go(func() {
				got, _ := holder.try("DELETE "+keysPath+"/"+keys[i]["id"].(string), nil)
				statuses[i] = got.status
			})
		}
		revoking.Wait()
		slices.Sort(statuses)
		if !slices.Equal(statuses, []int{204, 409}) {
			t.Fatalf("the statuses are %v", statuses)
		}
	}
}

func TestAKeyThatWasStoredWithoutDetailsIsListedAndRevocable(t *testing.T) {
	t.Parallel()
	s := &server{t: t, dataDir: t.TempDir()}
	mustExecute(t, "restore", "testdata/schema3.zip", "--data-dir", s.dataDir)
	s.start()
	workspace := strings.Fields(strings.Split(mustExecute(t, "workspaces", "--data-dir", s.dataDir), "\n")[1])[0]
	owner := &client{t: t, server: s, key: strings.Fields(mustExecute(t, "key", workspace, "--data-dir", s.dataDir))[1]}
	keys := listKeys(owner)
	old := keys[len(keys)-1]
	if old["kind"] != "unknown" || old["created_at"] != nil {
		t.Errorf("the old key is listed as %v", old)
	}
	if page := browserOf(owner).want(200, "GET /workspace", nil).text; !strings.Contains(page, "Made before dates were kept") {
		t.Error("the page does not list the old key")
	}
	owner.want(204, "DELETE "+keysPath+"/"+old["id"].(string), nil)
	owner.want(404, "DELETE "+keysPath+"/"+old["id"].(string), nil)
}

func TestTheWorkspacePageRevokesAKey(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	script := s.newClient()
	p := openBrowser(t)
	p.visit(script.want(201, "POST /api/v1/workspace/links", nil).field("url"))
	p.click("#enter")
	p.wantText("#keys [data-kind=browser]", "this browser")
	p.on("body", "window.confirm = () => true")
	p.click("#keys [data-kind=api] button")
	p.wantText("#keys", "The only key cannot be revoked")
	script.want(401, "GET "+keysPath, nil)

	p.click("#new-key")
	script.key = p.on("#secret input", "e.value")
	p.click("#keys [data-kind=browser] button")
	p.until(`!document.querySelector("#keys")`)
	wantKinds(script, "api")
}

func TestEachDeletionSaysWhatGoesWithIt(t *testing.T) {
	t.Parallel()
	h := newHoldings(startServer(t)) // a table, two runs and their comparison; one run and the comparison have a link
	h.owner.want(202, "POST /api/v1/runs/"+h.ids["runs"]+"/studies", object{"kind": "stability", "seeds": 3})
	h.owner.want(201, "POST /api/v1/datasets", file{content: ripples(10)})
	page := browserOf(h.owner).want(200, "GET /workspace", nil).text
	for _, question := range []string{
		"Delete this run, with its 1 share link? It also disappears from 1 comparison.",
		"Delete this study, with its 1 share link? The 2 runs that it compares will stay.",
		"Delete this study, with its 3 study fits?",
		"Delete this table, with its 2 runs, 2 studies, 3 study fits and 2 share links?",
		"Delete this table? Nothing else goes with it.",
		"Delete this workspace, with its 2 tables, 2 runs, 2 studies, 3 study fits, 2 share links and 4 keys?",
	} {
		if !strings.Contains(page, question) {
			t.Errorf("the page does not ask %q", question)
		}
	}
}
