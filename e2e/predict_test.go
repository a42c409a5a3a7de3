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
	const days, dayOfTheGap, typicalX = 20, 7, 4.5
	table := "day;x;y\n"
	for i := range 60 {
		day := i % days
		x := float64(i%9) + 0.5
		cell := fmt.Sprint(x)
		if day == dayOfTheGap {
			cell = "-999"
			x = typicalX
		}
		table += fmt.Sprintf("%02d/02/2024;%s;%v\n", 1+day, cell, 2*x+10*float64(day))
	}
	return strings.ReplaceAll(table, ".", ",")
}

// regionalRows could be read in several ways, and has an empty row and a total.
const regionalRows = "New rows\nday;x\n03/02/2024;1,250\n;\n03/02/2024;-999\nMean;1,250\n"

// checkRegionalAnswers checks that each of regionalRows has its answer, and was read as regionalTable was.
func checkRegionalAnswers(t *testing.T, output string) {
	t.Helper()
	answers := []struct {
		prediction float64
		note       string
	}{
		{22.5, ""},
		{103.5, "every input is missing"},
		{29, "x is missing"},
		{97.5, "looks like a total"},
	}
	lines, err := csv.NewReader(strings.NewReader(output)).ReadAll()
	if err != nil || len(lines) != 1+len(answers) {
		t.Fatalf("the predictions are %q, %v", output, err)
	}
	const predictionColumn, noteColumn = 2, 5
	for i, want := range answers {
		line := lines[i+1]
		got, _ := strconv.ParseFloat(line[predictionColumn], 64)
		if math.Abs(got-want.prediction) > 1 || !strings.Contains(line[noteColumn], want.note) {
			t.Errorf("row %d is %q, want about %v and %q", i+1, line, want.prediction, want.note)
		}
	}
}

func TestTheCommandLinePredictsAsItTrained(t *testing.T) {
	t.Parallel()
	table := writeFile(t, "t.csv", regionalTable())
	model := filepath.Join(t.TempDir(), "model.json")
	fit := []string{"fit", table, "--target", "y", "--model", "linear", "--holdout", "0", "--out", model}
	mustFail(t, `"-999" looks like a mark for a missing value`, fit...)
	mustExecute(t, append(fit, "--not-missing=-999")...)
	mustExecute(t, append(fit, "--missing=-999")...)
	checkRegionalAnswers(t, mustExecute(t, "predict", model, writeFile(t, "new.csv", regionalRows)))
}

func TestTheAPIPredictsAsItTrained(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	dataset := c.upload(regionalTable())
	spec := object{"dataset_id": dataset, "target": "y", "model": "linear", "holdout": 0}
	c.wantProblem("POST /api/v1/runs", spec, "looks like a mark")
	c.want(200, "PATCH /api/v1/datasets/"+dataset, object{"reading": object{"missing": []string{"-999"}}})
	run := c.submit("/api/v1/runs", spec)
	c.await(run, "done")
	answers := c.want(200, "POST "+run+"/predictions", file{content: regionalRows})
	checkRegionalAnswers(t, answers.text)
	wantContains(t, "the notes", answers.header.Get("Basislab-Notes"), "Skipped 1 line above the table")
}

// checkPredictingOneRow checks that an answer is withdrawn when its row is edited or refused.
func checkPredictingOneRow(t *testing.T, p *page) {
	const day, x = `[name="input-0"]`, `[name="input-1"]`
	wantContains(t, "the typical x, in a table with decimal commas,", p.value(x), ",")
	p.set(day, "03/02/2024")
	p.set(x, "-999")
	p.click("#one-row button")
	p.wantText("#answer", "x is missing")

	p.typeInto(x, "1")
	wantEqual(t, "the answer beside an edited row", p.text("#answer"), "")
	p.click("#one-row button")
	p.until(`document.querySelector("#answer").textContent !== ""`)

	p.set(x, "much")
	p.click("#one-row button")
	p.wantText("#one-row .error", "is not a number")
	wantEqual(t, "the answer beside a refused row", p.text("#answer"), "")
}

// checkPredictingAFile checks that predictions are withdrawn when a later request fails.
func checkPredictingAFile(t *testing.T, p *page, between *relay) {
	p.drop(writeFile(t, "new.csv", regionalRows))
	p.wantText("#predictions .notes", "Skipped 1 line above the table")
	p.wantCount("#predictions tbody tr", 4)

	refusals := map[int]string{http.StatusRequestEntityTooLarge: "larger than", http.StatusTooManyRequests: "busy"}
	for status, want := range refusals {
		between.divert("/predictions", func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "<h1>A proxy</h1>", status)
		})
		p.on("#predict", "e.requestSubmit()")
		p.wantText("#predict .error", want)
	}
	between.divert("/predictions", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	p.on("#predict", "e.requestSubmit()")
	p.wantText("#predict .error", "did not answer")
	wantEqual(t, "the predictions beside a failure", p.text("#predictions"), "")
}

func TestThePagePredictsAsItTrainedAndKeepsNoStaleAnswer(t *testing.T) {
	t.Parallel()
	p, between := cutOff(t)
	p.visit(between.url)
	p.on("#missing", `e.value = "-999"`)
	p.drop(writeFile(t, "t.csv", regionalTable()))
	p.click("#fit")
	p.openTab("predict")
	checkPredictingOneRow(t, p)
	checkPredictingAFile(t, p, between)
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
