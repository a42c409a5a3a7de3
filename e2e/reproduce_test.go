package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"basislab/internal/testenv"
)

func measured(report object) (figures []string) {
	for _, cell := range report["cells"].([]any) {
		c := cell.(object)
		figures = append(figures, fmt.Sprint(c["row"], c["column"], c["published"], c["measured"]))
	}
	return figures
}

func TestAReproductionRunsFromThePageAsFromTheCommandLine(t *testing.T) {
	t.Parallel()
	s, p := startServer(t), openBrowser(t)
	p.visit(s.url + "/reproductions")
	p.click(`a[href$="memo-table3"]`)
	p.click("[name=quick]")
	p.click("#reproduce")
	p.wantText(".rulings", "have C ≥ 1")
	if page, want := readFile(t, p.download("#csv", "csv")), mustExecute(t, "reproduce", "memo-table3", "--quick", "--csv"); page != want {
		t.Errorf("the page gives\n%.400s\nand the command line\n%.400s", page, want)
	}
	p.click("#cells td a")
	p.wantText("#verdict", "2 sigmoids")
	if status := s.stranger().want(200, "GET /api/v1/reproductions/memo-table3", nil).field("status"); status != "absent" {
		t.Errorf("to others, a quick version is %s", status)
	}
	p.visit(s.url + "/reproductions/memo-figures")
	p.drawn("lines")
	p.click(`a[href$="#scales"]`)
	p.until(`document.querySelector("[name=scheme]")?.value === "free"`)
}

// madeUpArm has the shape of pumadyn-8nh, as DELVE writes it: spaces, and no header.
func madeUpArm() string {
	rng := rand.New(rand.NewPCG(1, 1))
	var arm strings.Builder
	for range 8192 {
		x := rng.Float64()
		fmt.Fprintf(&arm, "%.6f%s %.6f\n", x, strings.Repeat(fmt.Sprintf(" %.6f", rng.Float64()), 7), x+0.1*rng.NormFloat64())
	}
	return arm.String()
}

func firstTrial(got response) string {
	return got.json["report"].(object)["cells"].([]any)[0].(object)["run_id"].(string)
}

// asAnEarlierVersionStoredIt forgets the check of each reproduction's tables, as the upgrade from schema 3 leaves it.
const asAnEarlierVersionStoredIt = `UPDATE studies SET public_tables = NULL, report = NULL`

func TestAReproductionOnAMembersOwnTableStaysPrivate(t *testing.T) {
	t.Parallel()
	const page, address = "/reproductions/prbfn-pumadyn8", "/api/v1/reproductions/prbfn-pumadyn8"
	arm := madeUpArm()
	db := startDatabase(t)
	s := db.startServer()
	owner := s.newClient()
	for want, body := range map[string]any{"published at https://": nil, "has 8192 rows": file{field: "pumadyn-8nh", content: ripples(20)}} {
		if got := owner.want(422, "POST "+address+"/studies", body).text; !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
	empty := s.stranger().want(200, "GET "+page+"/table/csv", nil).text
	study := owner.want(202, "POST "+address+"/studies?quick=true", file{field: "pumadyn-8nh", content: arm}).json["study"].(object)["id"].(string)
	db.awaitIdle()
	db.sql(`UPDATE studies SET quick = false`) // the full version would take a minute

	var printed object
	folder := filepath.Dir(writeFile(t, "pumadyn-8nh.data", arm))
	if err := json.Unmarshal([]byte(mustExecute(t, "reproduce", "prbfn-pumadyn8", "--quick", "--json", "--data", folder)), &printed); err != nil {
		t.Fatal(err)
	}
	own := owner.want(200, "GET "+address, nil)
	if fmt.Sprint(measured(own.json["report"].(object))) != fmt.Sprint(measured(printed)) || !strings.Contains(own.text, "not one of the known") {
		t.Errorf("the owner gets other figures than the command line, or no word of the table: %.500s", own.text)
	}
	trial := "/trials/" + firstTrial(own)
	owner.want(200, "GET /api/v1"+trial+"/model", nil)
	if listed := owner.want(200, "GET /api/v1/datasets", nil).field("items"); listed != "[]" {
		t.Errorf("its tables clutter the workspace: %.200s", listed)
	}

	for _, change := range []string{`SELECT 1`, asAnEarlierVersionStoredIt} {
		db.sql(change)
		for _, other := range []*client{s.stranger(), s.newClient()} {
			for _, path := range []string{trial, trial + "/model", trial + "/report", "/api/v1" + trial + "/model", address + "?study=" + study} {
				other.want(404, "GET "+path, nil)
			}
			if status := other.want(200, "GET "+address, nil).field("status"); status != "absent" {
				t.Errorf("to others it is %s", status)
			}
			for _, path := range []string{page + "/table/csv", address + "/table"} {
				if other.want(200, "GET "+path, nil).text != empty {
					t.Errorf("%s gives others the figures", path)
				}
			}
		}
	}
}

func TestAReproductionOnThePublicTableIsPublishedWithoutItsRows(t *testing.T) {
	t.Parallel()
	const address = "/api/v1/reproductions/prbfn-pumadyn8"
	arm := readFile(t, testenv.Data(t, "pumadyn-8nh.csv"))
	db := startDatabase(t)
	s := db.startServer()
	owner, visitor := s.newClient(), s.stranger()
	owner.want(202, "POST "+address+"/studies?quick=true", file{field: "pumadyn-8nh", content: arm})
	db.awaitIdle()
	for _, change := range []string{`UPDATE studies SET quick = false`, asAnEarlierVersionStoredIt} {
		db.sql(change)
		got := visitor.want(200, "GET "+address, nil)
		if got.field("public") != "true" || got.json["study"].(object)["id"] != nil {
			t.Fatalf("a visitor gets no figures, or the study's ID: %.500s", got.text)
		}
		trial := "GET /api/v1/trials/" + firstTrial(got) + "/fit"
		if visitor.want(200, trial, nil).json["answers"] != nil || owner.want(200, trial, nil).json["answers"] == nil {
			t.Error("the rows are for their owner alone")
		}
	}
}

func TestAnEarlierReproductionOpensAfterALaterOneIsCancelled(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s, p := db.startServer("--workers", "0"), openBrowser(t)
	worker := db.startWorker()
	p.visit(s.url + "/reproductions/memo-table3")
	p.click("[name=quick]")
	p.click("#reproduce")
	p.wantText(".rulings", "have C ≥ 1")
	figures := p.text("#cells")
	kill(worker)

	p.click(".fold summary")
	p.click("[name=quick]")
	p.click("#reproduce")
	p.click("#cancel")
	p.wantText("main", "It was cancelled")
	p.visit(s.url + "/workspace")
	p.click("#studies li:last-child a")
	p.wantText("#cells", figures)
	if strings.Contains(p.text("main"), "cancelled") {
		t.Error("the earlier one is said to be cancelled")
	}
	if cells := readFile(t, p.download("#csv", "csv")); !strings.Contains(cells, "quick version") || strings.Contains(cells, "cancelled") {
		t.Errorf("the download is another's, or has no note: %.400s", cells)
	}
}
