package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// regionalTable has decimal commas, day-first dates and -999 for a gap. Its y is 2x + 10 for each day after 1 February.
func regionalTable() string {
	table := "day;x;y\n"
	for i := range 60 {
		x := float64(i%9) + 0.5
		cell := fmt.Sprint(x)
		if i%20 == 7 {
			cell = "-999"
			x = 4.5
		}
		table += fmt.Sprintf("%02d/02/2024;%s;%v\n", 1+i%20, cell, 2*x+10*float64(i%20))
	}
	return strings.ReplaceAll(table, ".", ",")
}

// regionalRows could be read in several ways, and has an empty row and a total.
const regionalRows = "New rows\nday;x\n03/02/2024;1,250\n;\n03/02/2024;-999\nMean;1,250\n"

// checkRegionalAnswers checks that each of regionalRows has its answer, and was read as regionalTable was.
func checkRegionalAnswers(t *testing.T, output string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(output)).ReadAll()
	if err != nil || len(lines) != 5 {
		t.Fatalf("the predictions are %q, %v", output, err)
	}
	const predictionColumn, noteColumn = 2, 5
	for i, want := range []struct {
		prediction float64
		note       string
	}{{22.5, ""}, {103.5, "every input is missing"}, {29, "x is missing"}, {97.5, "looks like a total"}} {
		line := lines[i+1]
		got, _ := strconv.ParseFloat(line[predictionColumn], 64)
		if math.Abs(got-want.prediction) > 1 || !strings.Contains(line[noteColumn], want.note) {
			t.Errorf("row %d is %q, want about %v and %q", i+1, line, want.prediction, want.note)
		}
	}
}

func TestTheCommandLinePredictsAsItTrained(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	fit := []string{"fit", writeFile(t, "t.csv", regionalTable()), "--target", "y", "--model", "linear", "--holdout", "0", "--out", model}
	if _, message, err := execute(fit...); err == nil || !strings.Contains(message, `"-999" looks like a mark for a missing value`) {
		t.Errorf("an unanswered -999 gave %v: %s", err, message)
	}
	mustExecute(t, append(fit, "--not-missing=-999")...)
	mustExecute(t, append(fit, "--missing=-999")...)
	checkRegionalAnswers(t, mustExecute(t, "predict", model, writeFile(t, "new.csv", regionalRows)))
}

func TestTheAPIPredictsAsItTrained(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	dataset := c.want(201, "POST /api/v1/datasets", file{content: regionalTable()})
	spec := object{"dataset_id": dataset.field("id"), "target": "y", "model": "linear", "holdout": 0}
	if refusal := c.want(422, "POST /api/v1/runs", spec); !strings.Contains(refusal.text, "looks like a mark") {
		t.Errorf("an unanswered -999 gave %s", refusal.text)
	}
	c.want(200, "PATCH /api/v1/datasets/"+dataset.field("id"), object{"reading": object{"missing": []string{"-999"}}})
	run := "/api/v1/runs/" + c.want(202, "POST /api/v1/runs", spec).field("id")
	c.await(run, "done")
	answers := c.want(200, "POST "+run+"/predictions", file{content: regionalRows})
	checkRegionalAnswers(t, answers.text)
	if notes := answers.header.Get("Basislab-Notes"); !strings.Contains(notes, "Skipped 1 line above the table") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestThePagePredictsAsItTrainedAndKeepsNoStaleAnswer(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	between := startRelay(t, s)
	p := openBrowser(t)
	p.tolerated = "Failed to load resource"
	p.visit(between.url)
	p.on("#missing", `e.value = "-999"`)
	p.drop(writeFile(t, "t.csv", regionalTable()))
	p.click("#fit")
	p.click(`.tabs a[href$="predict"]`)

	if typical := p.on(`[name="input-1"]`, "e.value"); !strings.Contains(typical, ",") {
		t.Errorf("the field starts as %q, without the table's decimal comma", typical)
	}
	p.set(`[name="input-0"]`, "03/02/2024")
	p.set(`[name="input-1"]`, "-999")
	p.click("#one-row button")
	p.wantText("#answer", "x is missing")
	p.typeInto(`[name="input-1"]`, "1")
	if answer := p.text("#answer"); answer != "" {
		t.Errorf("beside an edited row stands the answer %q", answer)
	}
	p.click("#one-row button")
	p.until(`document.querySelector("#answer").textContent !== ""`)
	p.set(`[name="input-1"]`, "much")
	p.click("#one-row button")
	p.wantText("#one-row .error", "is not a number")
	if answer := p.text("#answer"); answer != "" {
		t.Errorf("beside a refused row stands the answer %q", answer)
	}

	p.drop(writeFile(t, "new.csv", regionalRows))
	p.wantText("#predictions .notes", "Skipped 1 line above the table")
	if rows := p.count("#predictions tbody tr"); rows != "4" {
		t.Errorf("the page shows %s rows", rows)
	}
	for status, want := range map[int]string{http.StatusRequestEntityTooLarge: "larger than", http.StatusTooManyRequests: "busy"} {
		between.divert("/predictions", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<h1>A proxy</h1>", status) })
		p.on("#predict", "e.requestSubmit()")
		p.wantText("#predict .error", want)
	}
	between.divert("/predictions", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	p.on("#predict", "e.requestSubmit()")
	p.wantText("#predict .error", "did not answer")
	if shown := p.text("#predictions"); shown != "" {
		t.Errorf("beside a failure stands %.60q", shown)
	}
}

func TestAnInterruptStopsACommandThatWaitsForItsTable(t *testing.T) {
	t.Parallel()
	fit := command("fit", "-", "--target", "y")
	var log strings.Builder
	fit.Stderr = &log
	input, err := fit.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := fit.Start(); err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so the command is reading once this returns.
	if _, err := input.Write([]byte("x,y\n" + strings.Repeat("1,2\n", 100_000))); err != nil {
		t.Fatal(err)
	}
	if err := fit.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if err := fit.Wait(); err == nil || !strings.Contains(log.String(), "interrupted") {
		t.Errorf("got %v: %s", err, &log)
	}
}
