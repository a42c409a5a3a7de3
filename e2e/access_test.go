package e2e

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"syscall"
	"testing"

	"basislab/experiments/examples"
)

// peakCell is at the peak of the example curve, so its row is among a unit's strongest.
const peakCell = "2.0012345"

// curveWithPeakCell is the example curve with one more row, which a test can recognise.
func curveWithPeakCell() string { return examples.Find("curve").CSV() + peakCell + ",1.5\n" }

// placesOf lists the pages and the API's addresses that a share opens.
func placesOf(share response) []string {
	var places []string
	for _, part := range []string{
		"", "?tab=units", "?tab=regions", "?tab=equivalence", "?tab=export",
		"/slice", "/report", "/model", "/print", "/replay", "/export/python",
	} {
		places = append(places, share.field("url")+part)
	}
	for _, part := range []string{"/audit", "/fit", "/units", "/regions", "/slice", "/model", "/replay", "/export?format=latex"} {
		places = append(places, sharedPath(share.json)+part)
	}
	return places
}

// readAll returns the answers from several addresses as one text.
func (c *client) readAll(addresses ...string) string {
	var seen strings.Builder
	for _, address := range addresses {
		seen.WriteString(c.get(address).text)
	}
	return seen.String()
}

func TestASharesReaderSeesRowsOnlyIfTheyWereIncluded(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	reader := s.stranger()
	run := owner.fit(curveWithPeakCell(), object{"target": "signal", "holdout": 0})
	leadingDigits := peakCell[:7] // A page may round the cell.
	for _, include := range []bool{false, true} {
		share := owner.want(201, "POST "+run+"/shares", object{"include_data": include})
		seen := reader.readAll(placesOf(share)...)
		wantEqual(t, "the share shows the cell", strings.Contains(seen, leadingDigits), include)
		wantLacks(t, "the share", seen, path.Base(run))

		copier := s.newClient()
		copied := "/api/v1/runs/" + copier.want(201, "POST "+sharedPath(share.json)+"/copies", nil).field("id")
		kept := copier.readAll(copied, copied+"/units", copied+"/fit")
		wantEqual(t, "a copy keeps the cell", strings.Contains(kept, leadingDigits), include)

		owner.want(204, "DELETE /api/v1/shares/"+share.field("id"), nil)
		for _, place := range placesOf(share) {
			reader.want(404, "GET "+place, nil)
		}
	}
}

func wantSecurityHeaders(t testing.TB, request string, header http.Header) {
	t.Helper()
	wantContains(t, "the content policy of "+request, header.Get("Content-Security-Policy"), "default-src 'self'")
	wantEqual(t, "the content type options of "+request, header.Get("X-Content-Type-Options"), "nosniff")
	wantEqual(t, "the referrer policy of "+request, header.Get("Referrer-Policy"), "same-origin")
}

func TestForeignHostsAndSitesAreRefused(t *testing.T) {
	t.Parallel()
	c := startServer(t).stranger()
	headers := map[int]http.Header{
		421: {"Host": {"lab.example"}},
		403: {"Sec-Fetch-Site": {"cross-site"}},
		201: {"Host": {"localhost"}},
	}
	for status, header := range headers {
		c.header = header
		got := c.want(status, "POST /api/v1/workspaces", nil)
		wantSecurityHeaders(t, fmt.Sprint("a request with ", header), got.header)
	}
	c.header = nil
	cookie, err := http.ParseSetCookie(c.want(303, "POST /examples/curve", nil).header.Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || len(cookie.Name) <= len("basislab_") {
		t.Errorf("the cookie is %v", cookie)
	}
}

func TestAPublicServerTakesInvitationsAndTheOperatorIssuesKeys(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	address := s.url
	s.args = []string{"--public-url", "https://lab.example"}
	s.restart(syscall.SIGTERM)
	s.url = address // The public name leads nowhere, so requests still go to loopback.

	c := s.stranger()
	c.want(403, "POST /api/v1/workspaces", nil)
	c.want(403, "POST /examples/curve", nil)
	invitationLink := strings.TrimSpace(mustExecute(t, "invite", "--data-dir", s.dataDir))
	invitation := object{"ticket": path.Base(invitationLink)}
	c.key = c.want(201, "POST /api/v1/workspaces", invitation).field("key")
	c.want(403, "POST /api/v1/workspaces", invitation)
	run := c.fit("x,y\n1,2\n2,3\n3,5\n", object{"target": "y"})
	wantPrefix(t, "the link", c.share(run).field("url"), "https://lab.example/s/")

	issued := strings.Fields(mustExecute(t, "key", s.firstWorkspace(), "--revoke", "--data-dir", s.dataDir))
	key, link := issued[1], issued[3]
	c.want(401, "GET "+run, nil)
	c.key = key
	c.get(run)
	opened := c.want(303, "POST /open/"+path.Base(link), nil)
	wantContains(t, "the cookie behind https", opened.header.Get("Set-Cookie"), "Secure")
}
