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

// wantKinds checks the kinds of a workspace's keys, the newest first, and returns the keys.
func wantKinds(c *client, want string) []object {
	c.t.Helper()
	keys := c.list(keysPath)
	var kinds []string
	for _, key := range keys {
		kinds = append(kinds, key["kind"].(string))
	}
	got := strings.Join(kinds, " ")
	if got != want {
		c.t.Fatalf("the keys are of the kinds %q, want %q", got, want)
	}
	return keys
}

// pathOfKey returns the API's address for a listed key.
func pathOfKey(key object) string { return keysPath + "/" + key["id"].(string) }

// browserOf opens a workspace through a one-time link, and returns a client with the cookie.
func browserOf(owner *client) *client {
	browser := owner.server.stranger()
	browser.header = http.Header{"User-Agent": {"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}}
	opened := browser.want(303, "POST "+owner.oneTimeLink().field("url"), nil)
	cookie, _, _ := strings.Cut(opened.header.Get("Set-Cookie"), ";")
	browser.header.Set("Cookie", cookie)
	return browser
}

func TestKeysAreListedAndRevokedOneByOne(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	ownersKey := wantKinds(owner, "api")[0]
	owner.want(409, "DELETE "+pathOfKey(ownersKey), nil)

	browser := browserOf(owner)
	browser.want(303, "POST "+owner.oneTimeLink().field("url"), nil) // It keeps the key that it has.
	made := owner.want(201, "POST "+keysPath, object{"name": "nightly <job>"})
	script := s.clientWith(made.field("key"))
	scriptsLink := script.oneTimeLink().field("url")
	ownersLink := owner.oneTimeLink().field("url")

	keys := wantKinds(owner, "link link api browser api")
	ownersLinkKey, scriptsKey, browsersKey := keys[0], keys[2], keys[3]
	if scriptsKey["name"] != "nightly <job>" || scriptsKey["used_at"] == nil || browsersKey["name"] != "Firefox on Linux" {
		t.Errorf("the keys are %v", keys)
	}
	for _, key := range keys {
		isOwners := key["id"] == ownersKey["id"]
		if key["current"] != isOwners || key["created_at"] == nil {
			t.Errorf("a key is listed as %v", key)
		}
	}
	shown := owner.get(keysPath).text + browser.get("/workspace").text
	wantLacks(t, "the list of keys", shown, owner.key, script.key, path.Base(ownersLink))

	// A key's links go with it, and no others do.
	owner.want(204, "DELETE "+pathOfKey(made.json), nil)
	script.want(401, "GET "+keysPath, nil)
	s.stranger().want(403, "POST "+scriptsLink, nil)
	s.stranger().get(ownersLink)
	owner.want(204, "DELETE "+pathOfKey(ownersLinkKey), nil)
	s.stranger().want(403, "POST "+ownersLink, nil)

	browser.want(303, "POST /workspace/keys/"+browsersKey["id"].(string)+"/delete", url.Values{})
	browser.want(401, "POST /workspace/links", nil)

	// A link would expire, so it does not count as another key.
	owner.oneTimeLink()
	owner.want(409, "DELETE "+pathOfKey(ownersKey), nil)
}

func TestTwoKeysThatRevokeThemselvesAtOnceLeaveOne(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	for range 10 {
		first := s.newClient()
		second := s.clientWith(first.want(201, "POST "+keysPath, nil).field("key"))
		keys := first.list(keysPath)
		statuses := make([]int, 2)
		var revoking sync.WaitGroup
		for i, holder := range []*client{second, first} {
			revoking.Go(func() {
				got, _ := holder.try("DELETE "+pathOfKey(keys[i]), nil)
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
	owner := restoreAndServe(t, "testdata/schema3.zip")
	keys := owner.list(keysPath)
	old := keys[len(keys)-1]
	if old["kind"] != "unknown" || old["created_at"] != nil {
		t.Errorf("the old key is listed as %v", old)
	}
	wantContains(t, "the page", browserOf(owner).get("/workspace").text, "Made before dates were kept")
	owner.want(204, "DELETE "+pathOfKey(old), nil)
	owner.want(404, "DELETE "+pathOfKey(old), nil)
}

func TestTheWorkspacePageRevokesAKey(t *testing.T) {
	t.Parallel()
	script := startServer(t).newClient()
	p := openBrowser(t)
	p.visit(script.oneTimeLink().field("url"))
	p.click("#enter")
	p.wantText("#keys [data-kind=browser]", "this browser")
	p.on("body", "window.confirm = () => true")
	p.click("#keys [data-kind=api] button")
	p.wantText("#keys", "The only key cannot be revoked")
	script.want(401, "GET "+keysPath, nil)

	p.click("#new-key")
	script.key = p.value("#secret input")
	p.click("#keys [data-kind=browser] button")
	p.awaitGone("#keys")
	wantKinds(script, "api")
}

func TestEachDeletionSaysWhatGoesWithIt(t *testing.T) {
	t.Parallel()
	// This is a table, two runs and their comparison. One run and the comparison have a link.
	h := newHoldings(startServer(t))
	h.owner.want(202, "POST /api/v1/runs/"+h.ids["runs"]+"/studies", object{"kind": "stability", "seeds": 3})
	h.owner.upload(ripples(10))
	wantContains(t, "the page", browserOf(h.owner).get("/workspace").text,
		"Delete this run, with its 1 share link? It also disappears from 1 comparison.",
		"Delete this study, with its 1 share link? The 2 runs that it compares will stay.",
		"Delete this study, with its 3 study fits?",
		"Delete this table, with its 2 runs, 2 studies, 3 study fits and 2 share links?",
		"Delete this table? Nothing else goes with it.",
		"Delete this workspace, with its 2 tables, 2 runs, 2 studies, 3 study fits, 2 share links and 4 keys?",
	)
}
