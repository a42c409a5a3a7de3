package e2e

import (
	"fmt"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// restoreUnchecked starts a server on a backup that the first release wrote. It returns the owner, and the runs' paths by name.
func restoreUnchecked(t *testing.T) (*client, map[string]string) {
	c := restoreAndServe(t, "testdata/unchecked.zip")
	runs := map[string]string{}
	for _, run := range c.list("/api/v1/runs") {
		runs[run["name"].(string)] = "/api/v1/runs/" + run["id"].(string)
	}
	return c, runs
}

// sharedPath returns the API's address for a share link.
func sharedPath(link object) string { return "/api/v1/shared/" + path.Base(link["url"].(string)) }

// wantStopped checks that a link gives nothing, and that its owner is told why.
func wantStopped(owner *client, link object) {
	reason, _ := link["stopped"].(string)
	wantContains(owner.t, "the reason", reason, "rows of the data")
	reader := owner.server.stranger()
	for _, part := range []string{"/model", "/units", "/export?format=python"} {
		reader.want(422, "GET "+sharedPath(link)+part, nil)
	}
	reader.want(422, "GET "+link["url"].(string), nil)
	owner.want(422, "POST "+sharedPath(link)+"/copies", nil)
}

func TestAnUpgradeStopsLinksToStoredModelsThatHoldRows(t *testing.T) {
	t.Parallel()
	c, runs := restoreUnchecked(t)
	reader := c.server.stranger()
	leaking := runs["centres on rows"]

	// Nobody has opened it, so this is the check in the background.
	eventually(t, "the stored run to be checked", func() bool {
		return objectAt(c.get(leaking).json, "summary")["holds_rows"] == true
	})
	links := slices.Concat(c.list(leaking+"/shares"), c.list(runs["copy"]+"/shares"))
	if len(links) != 3 {
		t.Fatalf("the backup has the links %v", links)
	}
	for _, link := range links {
		if link["include_data"] == true {
			reader.get(sharedPath(link) + "/model")
		} else {
			wantStopped(c, link)
		}
	}
	wantContains(t, "the owner's notes", c.get(leaking+"/fit").field("summary"), "is stopped")

	refitted := c.submit(leaking+"/refits", object{})
	c.await(refitted, "done")
	reader.get(sharedPath(c.share(refitted).json) + "/model")
}

func TestAnUpgradeKeepsACleanRunWholeAndHidesItsCells(t *testing.T) {
	t.Parallel()
	c, runs := restoreUnchecked(t)
	run := runs["marks and extremes"]
	shared := sharedPath(c.list(run + "/shares")[0])
	own := c.get(run + "/model").json
	seen := c.server.stranger().get(shared + "/model").json

	const oldestAge = 93.0
	highestAge := func(model object) float64 { return objectsAt(model, "inputs")[0]["high"].(float64) }
	if highestAge(own) != oldestAge || highestAge(seen) <= oldestAge {
		t.Errorf("the owner's range ends at %v, and the reader's at %v", highestAge(own), highestAge(seen))
	}
	if !reflect.DeepEqual(own["network"], seen["network"]) {
		t.Error("the reader gets another network")
	}
	wantEqual(t, "the units in the audit", len(objectsAt(c.get(run+"/audit").json, "units")), 2)

	answer := c.want(200, "POST "+run+"/predictions", file{content: "age,dose\n50,-999\n50,\n"})
	predictions := column(t, answer.text, "prediction")
	wantEqual(t, "the prediction for the table's mark of a gap, against that for a gap", predictions[0], predictions[1])
}

// dropErrors removes a slice's errors, the one figure that takes rows. The share must have them, and its copy must not.
func dropErrors(t *testing.T, share, copied object) {
	t.Helper()
	if copied["error"] != nil || copied["full_error"] != nil || share["error"] == nil {
		t.Errorf("the copy states the error %v, and the share %v", copied["error"], share["error"])
	}
	share["error"] = nil
	share["full_error"] = nil
}

func TestACopyOfAShareWithoutDataHasItsFiguresAndNoRow(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := db.startServer()
	owner := s.newClient()
	reader := s.newClient()
	run := owner.fit(ripples(200)+secretRow, object{"target": "y", "holdout": 0})
	shared := sharedPath(owner.share(run).json)
	copied := "/api/v1/runs/" + reader.want(201, "POST "+shared+"/copies", nil).field("id")

	for _, part := range []string{"/fit", "/units", "/regions", "/audit", "/model", "/slice?off=1", "/slice?x=b&y=b"} {
		want := reader.get(shared + part)
		got := reader.get(copied + part)
		if strings.HasPrefix(part, "/slice") {
			dropErrors(t, want.json, got.json)
		}
		if !reflect.DeepEqual(got.json, want.json) {
			t.Errorf("%s differs:\n%.300s\n%.300s", part, got.text, want.text)
		}
		wantLacks(t, part, want.text, `"worst"`) // That is one row's residual.
	}
	reader.get(copied + "/bundle")
	holders := db.sql(`SELECT string_agg(id, ' ') FROM runs WHERE detail::text LIKE '%` + secretCell + `%'`)
	wantEqual(t, "the runs that store the row", holders, path.Base(run))
}

func TestACopysPagesClaimNoRowsAndSayWhenRowsAreAssumed(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	run := c.fit(ripples(100), object{"target": "y", "model": "mlp", "settings": object{"units": 2}})
	p := openBrowser(t)
	p.visit(c.share(run).field("url"))
	p.click("#copy")
	p.wantText(".callout", "This is a copy")
	address := p.on("body", "location.origin + location.pathname")

	p.visit(address + "?tab=regions&off=2")
	p.wantText("#slice", "Switched off: unit 2")
	p.wantText("#cost", "has no rows")
	p.visit(address + "?tab=export")
	p.click("#share")
	p.wantText("#share-choice", "no row of your table")
	p.wantCount(".holds-rows, #include_data", 0)

	p.visit(address + "?tab=equivalence")
	p.click("#convert .primary")
	p.wantText("#assumed", "assumed rows")
}

// normalRow returns so many draws from the standard normal distribution, separated by commas.
func normalRow(rng *rand.Rand, columns int) string {
	cells := make([]string, columns)
	for j := range cells {
		cells[j] = fmt.Sprintf("%.3f", rng.NormFloat64())
	}
	return strings.Join(cells, ",")
}

func TestAnImportWhoseWeightsAreRowsIsNotSharedWithoutThem(t *testing.T) {
	t.Parallel()
	const inputs = 9
	rng := rand.New(rand.NewPCG(1, 1))
	notARow := normalRow(rng, inputs)
	rows := make([]string, 29)
	table := "a,b,c,d,e,f,g,h,i,y\n"
	for r := range rows {
		rows[r] = normalRow(rng, inputs)
		table += fmt.Sprintf("%s,%d\n", rows[r], r*r%7)
	}
	c := startServer(t).newClient()
	for weights, status := range map[string]int{notARow: 201, rows[0]: 422} {
		network := `{"activation": "tanh", "inputs": ["a","b","c","d","e","f","g","h","i"], "target": "y",
			"hidden_weights": [[` + weights + `]], "hidden_bias": [0], "output_weights": [[1]], "output_bias": [0]}`
		run := c.submit("/api/v1/imports", file{content: network, data: table})
		c.await(run, "done")
		c.want(status, "POST "+run+"/shares", nil)
	}
}

func TestReadersOfAWideResultKeepWithinTheMemory(t *testing.T) {
	t.Parallel()
	const inputs, readers, megabytes = 1999, 30, 512
	rng := rand.New(rand.NewPCG(2, 2))
	var table strings.Builder
	for j := range inputs {
		fmt.Fprintf(&table, "x%d,", j)
	}
	table.WriteString("y\n")
	for range 150 {
		table.WriteString(normalRow(rng, inputs+1) + "\n")
	}
	s := startServer(t, "--memory", fmt.Sprint(megabytes), "--threads", "1")
	c := s.newClient()
	run := c.fit(table.String(), object{"target": "y", "model": "linear"})
	shared := sharedPath(c.share(run).json)
	statuses := atOnce(s.stranger(), readers, "GET "+shared+"/slice", nil)
	if statuses[200] == 0 || statuses[200]+statuses[429] != readers {
		t.Errorf("the readers got %v", statuses)
	}
	s.wantPeakWithin(megabytes)
}
