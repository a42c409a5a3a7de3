package e2e

import (
	"net/http"
	"path"
	"strings"
	"syscall"
	"testing"

	"basislab/experiments/examples"
)

func TestASharesReaderSeesRowsOnlyIfTheyWereIncluded(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner, reader := s.newClient(), s.stranger()
	const cell = "2.0012345" // at the curve's peak, so it is among a unit's strongest rows
	run := owner.queue(examples.Find("curve").CSV()+cell+",1.5\n", object{"target": "signal", "holdout": 0})
	owner.await(run, "done")
	for _, include := range []bool{false, true} {
		share := owner.want(201, "POST "+run+"/shares", object{"include_data": include})
		page, api := share.field("url"), "/api/v1/shared/"+path.Base(share.field("url"))
		places := []string{page, page + "?tab=units", page + "?tab=regions", page + "?tab=equivalence", api + "/audit",
			page + "/slice", page + "/report", page + "/model", api + "/fit", api + "/units", api + "/regions", api + "/slice", api + "/model",
			page + "?tab=export", page + "/print", page + "/replay", api + "/replay", page + "/export/python", api + "/export?format=latex"}
		seen := ""
		for _, place := range places {
			seen += reader.want(200, "GET "+place, nil).text
		}
		if strings.Contains(seen, cell[:7]) != include || strings.Contains(seen, path.Base(run)) {
			t.Errorf("include_data %v: wrong about the cell, or the run's ID is shown", include)
		}
		copier := s.newClient()
		copied := "GET /api/v1/runs/" + copier.want(201, "POST "+api+"/copies", nil).field("id")
		if kept := copier.want(200, copied, nil).text + copier.want(200, copied+"/units", nil).text + copier.want(200, copied+"/fit", nil).text; strings.Contains(kept, cell[:7]) != include {
			t.Errorf("include_data %v: a copy is wrong about the cell", include)
		}
		owner.want(204, "DELETE /api/v1/shares/"+share.field("id"), nil)
		for _, place := range places {
			reader.want(404, "GET "+place, nil)
		}
	}
}

func TestForeignHostsAndSitesAreRefused(t *testing.T) {
	t.Parallel()
	c := startServer(t).stranger()
	for status, header := range map[int]http.Header{421: {"Host": {"lab.example"}}, 403: {"Sec-Fetch-Site": {"cross-site"}}, 201: {"Host": {"localhost"}}} {
		c.header = header
		if got := c.want(status, "POST /api/v1/workspaces", nil).header; !strings.Contains(got.Get("Content-Security-Policy"), "default-src 'self'") || got.Get("Referrer-Policy") != "same-origin" {
			t.Errorf("status %d came with the headers %v", status, got)
		}
	}
	c.header = nil
	cookie, err := http.ParseSetCookie(c.want(303, "POST /examples/curve", nil).header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || len(cookie.Name) <= len("basislab_") {
		t.Errorf("the cookie is %v: %v", cookie, err)
	}
}

func TestAPublicServerTakesInvitationsAndTheOperatorIssuesKeys(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	address := s.url
	s.args = []string{"--public-url", "https://lab.example"}
	s.restart(syscall.SIGTERM)
	s.url = address // the public name leads nowhere; requests still go to loopback

	c := s.stranger()
	c.want(403, "POST /api/v1/workspaces", nil)
	c.want(403, "POST /examples/curve", nil)
	invitation := object{"ticket": path.Base(strings.TrimSpace(mustExecute(t, "invite", "--data-dir", s.dataDir)))}
	c.key = c.want(201, "POST /api/v1/workspaces", invitation).field("key")
	c.want(403, "POST /api/v1/workspaces", invitation)
	run := c.queue("x,y\n1,2\n2,3\n3,5\n", object{"target": "y"})
	c.await(run, "done")
	if link := c.want(201, "POST "+run+"/shares", nil).field("url"); !strings.HasPrefix(link, "https://lab.example/s/") {
		t.Errorf("the link is %s", link)
	}

	workspace := strings.Fields(strings.Split(mustExecute(t, "workspaces", "--data-dir", s.dataDir), "\n")[1])[0]
	issued := strings.Fields(mustExecute(t, "key", workspace, "--revoke", "--data-dir", s.dataDir))
	c.want(401, "GET "+run, nil)
	c.key = issued[1]
	c.want(200, "GET "+run, nil)
	if cookie := c.want(303, "POST /open/"+path.Base(issued[3]), nil).header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("behind https the cookie is %s", cookie)
	}
}
