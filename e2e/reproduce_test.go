package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"basislab/internal/testenv"
)

// measured lists the published and the measured figure in each cell of a reproduction's report.
func measured(report object) (figures []string) {
	for _, cell := range objectsAt(report, "cells") {
		figures = append(figures, fmt.Sprint(cell["row"], cell["column"], cell["published"], cell["measured"]))
	}
	return figures
}

func TestAReproductionRunsFromThePageAsFromTheCommandLine(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	p := openBrowser(t)
	p.visit(s.url + "/reproductions")
	p.click(`a[href$="memo-table3"]`)
	p.click("[name=quick]")
	p.click("#reproduce")
	p.wantText(".rulings", "have C ≥ 1")
	downloaded := readFile(t, p.download("#csv", "csv"))
	wantEqual(t, "the page's table", downloaded, mustExecute(t, "reproduce", "memo-table3", "--quick", "--csv"))
	p.click("#cells td a")
	p.wantText("#verdict", "2 sigmoids")
	wantEqual(t, "a quick version, to others", s.stranger().status("/api/v1/reproductions/memo-table3"), "absent")

	p.visit(s.url + "/reproductions/memo-figures")
	p.drawn("lines")
	p.click(`a[href$="#scales"]`)
	p.until(`document.querySelector("[name=scheme]")?.value === "free"`)
}

// madeUpArm has the shape of pumadyn-8nh, as DELVE writes it: spaces, and no header.
func madeUpArm() string {
	const rows, inputs = 8192, 8
	rng := rand.New(rand.NewPCG(1, 1))
	var arm strings.Builder
	for range rows {
		x := rng.Float64()
		otherInputs := strings.Repeat(fmt.Sprintf(" %.6f", rng.Float64()), inputs-1)
		y := x + 0.1*rng.NormFloat64()
		fmt.Fprintf(&arm, "%.6f%s %.6f\n", x, otherInputs, y)
	}
	return arm.String()
}

// firstTrial returns the ID of the run behind a reproduction's first cell, or "" until there is one.
func firstTrial(reproduction response) string {
	cells := objectsAt(objectAt(reproduction.json, "report"), "cells")
	id, _ := cells[0]["run_id"].(string)
	return id
}

// asAnEarlierVersionStoredIt forgets the check of each reproduction's tables, as the upgrade from schema 3 leaves it.
const asAnEarlierVersionStoredIt = `UPDATE studies SET public_tables = NULL, report = NULL`

const (
	armPage    = "/reproductions/prbfn-pumadyn8"
	armAddress = "/api/v1" + armPage
)

// wantHiddenFromOthers checks that nobody else gets a study of the arm, its trial, or more than the table without it.
func wantHiddenFromOthers(s *server, study, trial, emptyTable string) {
	private := []string{trial, trial + "/model", trial + "/report", "/api/v1" + trial + "/model", armAddress + "?study=" + study}
	for _, other := range []*client{s.stranger(), s.newClient()} {
		for _, address := range private {
			other.want(404, "GET "+address, nil)
		}
		wantEqual(s.t, "the reproduction, to others", other.status(armAddress), "absent")
		for _, address := range []string{armPage + "/table/csv", armAddress + "/table"} {
			wantEqual(s.t, address+", to others", other.get(address).text, emptyTable)
		}
	}
}

func TestAReproductionOnAMembersOwnTableStaysPrivate(t *testing.T) {
	t.Parallel()
	arm := madeUpArm()
	db := startDatabase(t)
	s := db.startServer()
	owner := s.newClient()
	owner.wantProblem("POST "+armAddress+"/studies", nil, "published at https://")
	owner.wantProblem("POST "+armAddress+"/studies", file{field: "pumadyn-8nh", content: ripples(20)}, "has 8192 rows")
	emptyTable := s.stranger().get(armPage + "/table/csv").text
	started := owner.want(202, "POST "+armAddress+"/studies?quick=true", file{field: "pumadyn-8nh", content: arm})
	study := objectAt(started.json, "study")["id"].(string)
	db.awaitIdle()
	db.sql(`UPDATE studies SET quick = false`) // The full version would take a minute.

	folder := filepath.Dir(writeFile(t, "pumadyn-8nh.data", arm))
	printed := executeJSON(t, "reproduce", "prbfn-pumadyn8", "--quick", "--json", "--data", folder)
	own := owner.get(armAddress)
	if !slices.Equal(measured(objectAt(own.json, "report")), measured(printed)) {
		t.Errorf("the owner gets other figures than the command line: %.500s", own.text)
	}
	wantContains(t, "the owner's report", own.text, "not one of the known")
	trial := "/trials/" + firstTrial(own)
	owner.get("/api/v1" + trial + "/model")
	owner.wantEmpty("/api/v1/datasets") // Its tables do not clutter the workspace.

	wantHiddenFromOthers(s, study, trial, emptyTable)
	db.sql(asAnEarlierVersionStoredIt)
	wantHiddenFromOthers(s, study, trial, emptyTable)
}

func TestAReproductionOnThePublicTableIsPublishedWithoutItsRows(t *testing.T) {
	t.Parallel()
	arm := readFile(t, testenv.Data(t, "pumadyn-8nh.csv"))
	db := startDatabase(t)
	s := db.startServer()
	owner := s.newClient()
	visitor := s.stranger()
	owner.want(202, "POST "+armAddress+"/studies?quick=true", file{field: "pumadyn-8nh", content: arm})
	db.awaitIdle()
	for _, change := range []string{`UPDATE studies SET quick = false`, asAnEarlierVersionStoredIt} {
		db.sql(change)
		got := visitor.get(armAddress)
		if got.field("public") != "true" || objectAt(got.json, "study")["id"] != nil {
			t.Fatalf("a visitor gets no figures, or the study's ID: %.500s", got.text)
		}
		fit := "/api/v1/trials/" + firstTrial(got) + "/fit"
		if visitor.get(fit).json["answers"] != nil || owner.get(fit).json["answers"] == nil {
			t.Error("the rows are for their owner alone")
		}
	}
}

func TestAnEarlierReproductionOpensAfterALaterOneIsCancelled(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := db.startServer("--workers", "0")
	p := openBrowser(t)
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
	wantLacks(t, "the earlier one's page", p.text("main"), "cancelled")
	downloaded := readFile(t, p.download("#csv", "csv"))
	wantContains(t, "the earlier one's download", downloaded, "quick version")
	wantLacks(t, "the earlier one's download", downloaded, "cancelled")
}
