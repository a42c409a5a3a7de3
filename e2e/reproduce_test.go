package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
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

func TestAnUploadedTablesFiguresArePublishedWithoutItsRows(t *testing.T) {
	t.Parallel()
	rng, arm := rand.New(rand.NewPCG(1, 1)), ""
	for range 8192 { // as DELVE has it: spaces, and no header
		x := rng.Float64()
		arm += fmt.Sprintf("%.6f%s %.6f\n", x, strings.Repeat(fmt.Sprintf(" %.6f", rng.Float64()), 7), x+0.1*rng.NormFloat64())
	}
	db := startDatabase(t)
	s := db.startServer()
	owner, visitor, address := s.newClient(), s.stranger(), "/api/v1/reproductions/prbfn-pumadyn8"
	for want, body := range map[string]any{"published at https://": nil, "has 8192 rows": file{field: "pumadyn-8nh", content: ripples(20)}} {
		if got := owner.want(422, "POST "+address+"/studies", body).text; !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
	owner.want(202, "POST "+address+"/studies?quick=true", file{field: "pumadyn-8nh", content: arm})
	db.awaitIdle()
	db.sql(`UPDATE studies SET quick = false`) // the full version would take a minute
	var printed object
	if err := json.Unmarshal([]byte(mustExecute(t, "reproduce", "prbfn-pumadyn8", "--quick", "--json", "--data", filepath.Dir(writeFile(t, "pumadyn-8nh.data", arm)))), &printed); err != nil {
		t.Fatal(err)
	}
	got := visitor.want(200, "GET "+address, nil)
	report := got.json["report"].(object)
	if fmt.Sprint(measured(report)) != fmt.Sprint(measured(printed)) || got.json["study"].(object)["id"] != nil {
		t.Errorf("a visitor gets other figures than the command line, or the study's ID: %.500s", got.text)
	}
	trial := "GET /api/v1/trials/" + report["cells"].([]any)[0].(object)["run_id"].(string) + "/fit"
	if visitor.want(200, trial, nil).json["answers"] != nil || owner.want(200, trial, nil).json["answers"] == nil {
		t.Error("the rows are for their owner alone")
	}
	if listed := owner.want(200, "GET /api/v1/datasets", nil).field("items"); listed != "[]" {
		t.Errorf("its tables clutter the workspace: %.200s", listed)
	}
}
