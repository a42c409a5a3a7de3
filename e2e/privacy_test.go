package e2e

import (
	"fmt"
	"math/rand/v2"
	"path"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// restoreUnchecked starts a server on a backup that the first release wrote. It returns the owner, and the runs' paths by name.
func restoreUnchecked(t *testing.T) (*client, map[string]string) {
	s := &server{t: t, dataDir: t.TempDir()}
	mustExecute(t, "restore", "testdata/unchecked.zip", "--data-dir", s.dataDir)
	s.start()
	workspace := strings.Fields(strings.Split(mustExecute(t, "workspaces", "--data-dir", s.dataDir), "\n")[1])[0]
	c := &client{t: t, server: s, key: strings.Fields(mustExecute(t, "key", workspace, "--data-dir", s.dataDir))[1]}
	runs := map[string]string{}
	for _, run := range c.want(200, "GET /api/v1/runs", nil).json["items"].([]any) {
		runs[run.(object)["name"].(string)] = "/api/v1/runs/" + run.(object)["id"].(string)
	}
	return c, runs
}

func linksOf(c *client, run string) (links []object) {
	for _, link := range c.want(200, "GET "+run+"/shares", nil).json["items"].([]any) {
		links = append(links, link.(object))
	}
	return links
}

func sharedPath(link object) string { return "/api/v1/shared/" + path.Base(link["url"].(string)) }

func TestAnUpgradeStopsLinksToStoredModelsThatHoldRows(t *testing.T) {
	t.Parallel()
	c, runs := restoreUnchecked(t)
	reader := c.server.stranger()
	leaking := runs["centres on rows"]

	// Nobody has opened it, so this is the check in the background.
	eventually(t, "the stored run to be checked", func() bool {
		return c.want(200, "GET "+leaking, nil).json["summary"].(object)["holds_rows"] == true
	})
	links := append(linksOf(c, leaking), linksOf(c, runs["copy"])...)
	if len(links) != 3 {
		t.Fatalf("the backup has the links %v", links)
	}
	for _, link := range links {
		if link["include_data"] == true {
			reader.want(200, "GET "+sharedPath(link)+"/model", nil)
			continue
		}
		if reason, _ := link["stopped"].(string); !strings.Contains(reason, "rows of the data") {
			t.Errorf("the owner is told %q", reason)
		}
		for _, part := range []string{"/model", "/units", "/export?format=python"} {
			reader.want(422, "GET "+sharedPath(link)+part, nil)
		}
		reader.want(422, "GET "+link["url"].(string), nil)
		c.want(422, "POST "+sharedPath(link)+"/copies", nil)
	}
	if notes := c.want(200, "GET "+leaking+"/fit", nil).json["summary"]; !strings.Contains(fmt.Sprint(notes), "is stopped") {
		t.Errorf("the owner's notes are %v", notes)
	}

	refitted := "/api/v1/runs/" + c.want(202, "POST "+leaking+"/refits", object{}).field("id")
	c.await(refitted, "done")
	reader.want(200, "GET "+sharedPath(c.want(201, "POST "+refitted+"/shares", nil).json)+"/model", nil)
}

func TestAnUpgradeKeepsACleanRunWholeAndHidesItsCells(t *testing.T) {
	t.Parallel()
	c, runs := restoreUnchecked(t)
	run := runs["marks and extremes"]
	shared := sharedPath(linksOf(c, run)[0])
	own := c.want(200, "GET "+run+"/model", nil).json
	seen := c.server.stranger().want(200, "GET "+shared+"/model", nil).json

	const oldestAge = 93.0
	highestAge := func(model object) float64 { return model["inputs"].([]any)[0].(object)["high"].(float64) }
	if highestAge(own) != oldestAge || highestAge(seen) <= oldestAge || !reflect.DeepEqual(own["network"], seen["network"]) {
		t.Errorf("the owner's range ends at %v, and the reader's at %v", highestAge(own), highestAge(seen))
	}
	if units := c.want(200, "GET "+run+"/audit", nil).json["units"].([]any); len(units) != 2 {
		t.Errorf("the audit has the units %v", units)
	}
	lines := strings.Split(c.want(200, "POST "+run+"/predictions", file{content: "age,dose\n50,-999\n50,\n"}).text, "\n")
	if marked, empty := strings.Split(lines[1], ",")[2], strings.Split(lines[2], ",")[2]; marked != empty {
		t.Errorf("the table's mark for a gap predicts %s, and a gap %s", marked, empty)
	}
}

func TestACopyOfAShareWithoutDataHasItsFiguresAndNoRow(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := db.startServer()
	owner, reader := s.newClient(), s.newClient()
	run := owner.queue(ripples(200)+"\n"+secretCell+",0.5,0.5,0.9", object{"target": "y", "holdout": 0})
	owner.await(run, "done")
	shared := sharedPath(owner.want(201, "POST "+run+"/shares", nil).json)
	id := reader.want(201, "POST "+shared+"/copies", nil).field("id")
	copied := "/api/v1/runs/" + id

	for _, part := range []string{"/fit", "/units", "/regions", "/audit", "/model", "/slice?off=1", "/slice?x=b&y=b"} {
		want, got := reader.want(200, "GET "+shared+part, nil), reader.want(200, "GET "+copied+part, nil)
		if strings.HasPrefix(part, "/slice") { // the one figure that takes rows
			if got.json["error"] != nil || got.json["full_error"] != nil || want.json["error"] == nil {
				t.Errorf("the copy states the error %v, and the share %v", got.json["error"], want.json["error"])
			}
			want.json["error"], want.json["full_error"] = nil, nil
		}
		if !reflect.DeepEqual(got.json, want.json) {
			t.Errorf("%s differs:\n%.300s\n%.300s", part, got.text, want.text)
		}
		if strings.Contains(want.text, `"worst"`) {
			t.Errorf("%s gives one row's residual", part)
		}
	}
	reader.want(200, "GET "+copied+"/bundle", nil)
	holders := db.sql(`SELECT string_agg(id, ' ') FROM runs WHERE detail::text LIKE '%` + secretCell + `%'`)
	if holders != path.Base(run) {
		t.Errorf("the row is stored with %q, and the copy is %s", holders, id)
	}
}

func TestACopysPagesClaimNoRowsAndSayWhenRowsAreAssumed(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	run := c.queue(ripples(100), object{"target": "y", "model": "mlp", "settings": object{"units": 2}})
	c.await(run, "done")
	p := openBrowser(t)
	p.visit(c.want(201, "POST "+run+"/shares", nil).field("url"))
	p.click("#copy")
	p.wantText(".callout", "This is a copy")
	address := p.on("body", "location.origin + location.pathname")

	p.visit(address + "?tab=regions&off=2")
	p.wantText("#slice", "Switched off: unit 2")
	p.wantText("#cost", "has no rows")
	p.visit(address + "?tab=export")
	p.click("#share")
	p.wantText("#share-choice", "no row of your table")
	if claims := p.count(".holds-rows, #include_data"); claims != "0" {
		t.Errorf("%s elements claim that the copy has rows", claims)
	}

	p.visit(address + "?tab=equivalence")
	p.click("#convert .primary")
	p.wantText("#assumed", "assumed rows")
}

func TestAnImportWhoseWeightsAreRowsIsNotSharedWithoutThem(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	var rows []string
	for range 30 {
		var cells []string
		for range 9 {
			cells = append(cells, fmt.Sprintf("%.3f", rng.NormFloat64()))
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	table := "a,b,c,d,e,f,g,h,i,y\n"
	for r, row := range rows[1:] {
		table += fmt.Sprintf("%s,%d\n", row, r*r%7)
	}
	c := startServer(t).newClient()
	for weights, status := range map[string]int{rows[0]: 201, rows[1]: 422} {
		network := `{"activation": "tanh", "inputs": ["a","b","c","d","e","f","g","h","i"], "target": "y",
			"hidden_weights": [[` + weights + `]], "hidden_bias": [0], "output_weights": [[1]], "output_bias": [0]}`
		run := "/api/v1/runs/" + c.want(202, "POST /api/v1/imports", file{content: network, data: table}).field("id")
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
		for range inputs {
			fmt.Fprintf(&table, "%.3f,", rng.NormFloat64())
		}
		fmt.Fprintf(&table, "%.3f\n", rng.NormFloat64())
	}
	s := startServer(t, "--memory", fmt.Sprint(megabytes), "--threads", "1")
	c := s.newClient()
	run := c.queue(table.String(), object{"target": "y", "model": "linear"})
	c.await(run, "done")
	shared := sharedPath(c.want(201, "POST "+run+"/shares", nil).json)
	if got := atOnce(s.stranger(), readers, "GET "+shared+"/slice", nil); got[200] == 0 || got[200]+got[429] != readers {
		t.Errorf("the readers got %v", got)
	}
	if runtime.GOOS == "linux" && peakMegabytes(s) > megabytes {
		t.Errorf("it took %d MB", peakMegabytes(s))
	}
	t.Log("peak MB:", peakMegabytes(s))
}
