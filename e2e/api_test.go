package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"basislab/experiments/examples"
	"basislab/internal/testenv"
)

func TestTheAPIAndTheCommandLineAgree(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	for _, example := range []*examples.Example{examples.Find("penguins"), examples.Find("classes")} {
		run := c.queue(example.CSV(), object{"target": example.Target, "seed": 7, "holdout": 0.3})
		table := writeFile(t, "table.csv", example.CSV())
		model := filepath.Join(t.TempDir(), "model.json")
		summary := executeJSON(t, "fit", table,
			"--target", example.Target, "--seed", "7", "--holdout", "0.3", "--threads", "1", "--out", model, "--json")
		if !reflect.DeepEqual(c.summary(run), summary) {
			t.Errorf("%s: the summaries differ", example.Name)
		}
		if c.get(run+"/model").text != readFile(t, model) {
			t.Errorf("%s: the model files differ", example.Name)
		}
		predictions := c.want(200, "POST "+run+"/predictions", file{content: example.CSV()})
		if predictions.text != mustExecute(t, "predict", model, table) {
			t.Errorf("%s: the predictions differ", example.Name)
		}
		wantPrefix(t, "the predictions' type", predictions.header.Get("Content-Type"), "text/csv")
	}
}

// wantProblem checks that a request is refused as invalid, with an explanation.
func (c *client) wantProblem(request string, body any, explanation string) {
	c.t.Helper()
	got := c.want(422, request, body)
	wantContains(c.t, "the refusal of "+request, got.text, explanation)
	wantEqual(c.t, "the type of the refusal of "+request, got.header.Get("Content-Type"), "application/problem+json")
}

func TestBadInputIsExplainedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	s := &server{t: t, dataDir: t.TempDir(), prepare: withVariable("TMPDIR", temporary)}
	s.start()
	c := s.newClient()

	ragged := file{content: strings.Repeat("1,2\n", 5000) + "3\n4,5\n"}
	c.wantProblem("POST /api/v1/datasets", ragged, "line 5001 has 1 cell")
	unknownDecimal := file{content: "x,y\n1,2\n", fields: map[string]string{"decimal": "dot"}}
	c.wantProblem("POST /api/v1/datasets", unknownDecimal, "point or comma")
	c.wantEmpty("/api/v1/datasets")
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left %v behind: %v", left, err)
	}

	id := c.upload("x,k,y\n1,7,2\nn.d.,7,3\n3,7,5\n4,7,4\n")
	dataset := "/api/v1/datasets/" + id
	c.wantProblem("POST /api/v1/runs", object{"dataset_id": id, "target": "y"}, `line 3, column \"x\"`)
	c.wantProblem("POST /api/v1/runs", object{"dataset_id": id, "target": "k"}, "never varies")
	c.wantProblem("POST /api/v1/runs", object{"dataset_id": id, "target": "y", "settings": object{"units": -1}}, "from 0 to 500")
	c.wantProblem("PATCH "+dataset, object{"name": "renamed", "reading": object{"header": 40}}, "line 40")
	c.wantEmpty("/api/v1/runs")
	wantEqual(t, "the name after a refused change", c.get(dataset).field("name"), "table.csv")

	c.want(200, "PATCH "+dataset, object{"reading": object{"missing": []string{"n.d."}}})
	run := c.submit("/api/v1/runs", object{"dataset_id": id, "target": "y"})
	c.await(run, "done")
	c.wantProblem("POST "+run+"/predictions", file{content: "z\n1\n"}, `no column \"x\"`)
	c.want(404, "GET /api/v1/runs/%00", nil)
}

// listRunsInPairs pages through all the runs, two at a time, and returns their paths.
func listRunsInPairs(c *client) (runs []string) {
	after := ""
	for {
		page := c.get("/api/v1/runs?limit=2&after=" + after)
		for _, run := range objectsAt(page.json, "items") {
			runs = append(runs, fmt.Sprint("/api/v1/runs/", run["id"]))
		}
		if page.json["next"] == nil {
			return runs
		}
		after = page.field("next")
	}
}

func TestListsRenamingAndDeleting(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	first := c.want(202, "POST /api/v1/examples/curve/runs", nil)
	run := "/api/v1/runs/" + first.field("id")
	made := []string{run}
	for units := 1; units <= 4; units++ {
		made = append(made, c.submit(run+"/refits", object{"units": units, "all_rows": true}))
	}
	summary := c.summary(made[2])
	if summary["units"] != 2.0 || objectAt(summary, "metrics")["test"] != nil {
		t.Errorf("the refit gave %v", summary)
	}

	listed := listRunsInPairs(c)
	slices.Reverse(listed) // The newest comes first.
	if !slices.Equal(listed, made) {
		t.Errorf("listed %v, made %v", listed, made)
	}

	renamed := c.want(200, "PATCH "+run, object{"name": " Best\x00 so far "})
	wantEqual(t, "the new name", renamed.field("name"), "Best so far")

	c.await(run, "done")
	link := c.share(run).field("url")
	c.want(204, "DELETE "+made[1], nil)
	c.want(404, "GET "+made[1], nil)
	c.get(link)
	c.want(204, "DELETE /api/v1/datasets/"+first.field("dataset_id"), nil)
	c.want(404, "GET "+run, nil)
	c.want(404, "GET "+link, nil)
}

func TestProgressStreamsAndCancelFreesTheWorker(t *testing.T) {
	t.Parallel()
	c := startServer(t, "--workers", "1").newClient()
	long := c.queue(ripples(4000), endless())
	short := c.queue(ripples(300), object{"target": "y"})
	c.awaitProgress(long)
	c.want(409, "GET "+long+"/model", nil)
	wantEqual(t, "the second run, with one busy worker", c.status(short), "queued")

	c.want(200, "POST "+long+"/cancel", nil)
	events := c.get(short + "/events").text
	wantContains(t, "the stream", events, `"stage"`)
	lastEvent := events[strings.LastIndex(events, "data:"):]
	wantContains(t, "the last event", lastEvent, `"status":"done"`)
	wantEqual(t, "the cancelled run", c.status(long), "cancelled")
	wantEqual(t, "a run cancelled after its end", c.want(200, "POST "+short+"/cancel", nil).field("status"), "done")

	metrics := c.get("/metrics").text
	wantContains(t, "the metrics", metrics, `basislab_fit_seconds_count{status="done"} 1`)
	wantLacks(t, "the metrics", metrics, filepath.Base(short))
}

// manualsExample returns the first block of code in a language from the manual's page on the API.
func manualsExample(t *testing.T, language string) string {
	_, rest, _ := strings.Cut(readFile(t, "../docs/interfaces.md"), "```"+language+"\n")
	script, _, _ := strings.Cut(rest, "```")
	return script
}

func TestTheManualsPythonExampleRuns(t *testing.T) {
	t.Parallel()
	root, _ := filepath.Abs("..")
	setting := fmt.Sprintf("import os\nos.chdir(%q)\nos.environ['API'] = %q\n", root, startServer(t).url+"/api/v1")
	output := testenv.Python(t, t.TempDir(), setting+manualsExample(t, "python"), "requests", "pandas")
	wantContains(t, "its output", output, "prediction", "upper")
}

func TestTheManualsCurlExampleRuns(t *testing.T) {
	t.Parallel()
	findProgram(t, "curl", "curl")
	findProgram(t, "jq", "jq")
	shell := exec.CommandContext(t.Context(), "sh", "-ec", manualsExample(t, "sh"))
	shell.Dir = ".."
	shell.Env = append(os.Environ(), "API="+startServer(t).url+"/api/v1")
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.300s", err, output)
	}
	wantContains(t, "its output", string(output), "prediction,lower,upper,note\nAdelie")
}
