package e2e

import (
	"encoding/json"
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
		table, model := writeFile(t, "table.csv", example.CSV()), filepath.Join(t.TempDir(), "model.json")
		var summary object
		printed := mustExecute(t, "fit", table, "--target", example.Target, "--seed", "7", "--holdout", "0.3", "--threads", "1", "--out", model, "--json")
		if err := json.Unmarshal([]byte(printed), &summary); err != nil || !reflect.DeepEqual(c.await(run, "done").json["summary"], any(summary)) {
			t.Errorf("%s: the summaries differ: %v", example.Name, err)
		}
		if c.want(200, "GET "+run+"/model", nil).text != readFile(t, model) {
			t.Errorf("%s: the model files differ", example.Name)
		}
		predictions := c.want(200, "POST "+run+"/predictions", file{content: example.CSV()})
		if predictions.text != mustExecute(t, "predict", model, table) || !strings.HasPrefix(predictions.header.Get("Content-Type"), "text/csv") {
			t.Errorf("%s: the predictions differ", example.Name)
		}
	}
}

func TestBadInputIsExplainedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	s := &server{t: t, dataDir: t.TempDir(), prepare: func(c *exec.Cmd) { c.Env = append(c.Env, "TMPDIR="+temporary) }}
	s.start()
	c := s.newClient()
	refused := func(request string, body any, want string) {
		t.Helper()
		if got := c.want(422, request, body); !strings.Contains(got.text, want) || got.header.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s: got %s, want a problem with %q", request, got.text, want)
		}
	}
	refused("POST /api/v1/datasets", file{content: strings.Repeat("1,2\n", 5000) + "3\n4,5\n"}, "line 5001 has 1 cell")
	refused("POST /api/v1/datasets", file{content: "x,y\n1,2\n", fields: map[string]string{"decimal": "dot"}}, "point or comma")
	if items := c.want(200, "GET /api/v1/datasets", nil).field("items"); items != "[]" {
		t.Errorf("stored %s", items)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}

	dataset := c.want(201, "POST /api/v1/datasets", file{content: "x,k,y\n1,7,2\nn.d.,7,3\n3,7,5\n4,7,4\n"}).field("id")
	refused("POST /api/v1/runs", object{"dataset_id": dataset, "target": "y"}, `line 3, column \"x\"`)
	refused("POST /api/v1/runs", object{"dataset_id": dataset, "target": "k"}, "never varies")
	refused("POST /api/v1/runs", object{"dataset_id": dataset, "target": "y", "settings": object{"units": -1}}, "from 0 to 500")
	refused("PATCH /api/v1/datasets/"+dataset, object{"name": "renamed", "reading": object{"header": 40}}, "line 40")
	if runs, name := c.want(200, "GET /api/v1/runs", nil).field("items"), c.want(200, "GET /api/v1/datasets/"+dataset, nil).field("name"); runs != "[]" || name != "table.csv" {
		t.Errorf("half stored: runs %s, name %s", runs, name)
	}

	c.want(200, "PATCH /api/v1/datasets/"+dataset, object{"reading": object{"missing": []string{"n.d."}}})
	run := "/api/v1/runs/" + c.want(202, "POST /api/v1/runs", object{"dataset_id": dataset, "target": "y"}).field("id")
	c.await(run, "done")
	refused("POST "+run+"/predictions", file{content: "z\n1\n"}, `no column \"x\"`)
	c.want(404, "GET /api/v1/runs/%00", nil)
}

func TestListsRenamingAndDeleting(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	first := c.want(202, "POST /api/v1/examples/curve/runs", nil)
	run, made := "/api/v1/runs/"+first.field("id"), []string{first.field("id")}
	for units := range 4 {
		made = append(made, c.want(202, "POST "+run+"/refits", object{"units": units + 1, "all_rows": true}).field("id"))
	}
	if summary := c.await("/api/v1/runs/"+made[2], "done").json["summary"].(object); summary["units"] != 2.0 || summary["metrics"].(object)["test"] != nil {
		t.Errorf("the refit gave %v", summary)
	}
	var listed []string
	for after := ""; after != "<nil>"; {
		page := c.want(200, "GET /api/v1/runs?limit=2&after="+after, nil)
		for _, item := range page.json["items"].([]any) {
			listed = append(listed, fmt.Sprint(item.(object)["id"]))
		}
		after = page.field("next")
	}
	if slices.Reverse(listed); !slices.Equal(listed, made) {
		t.Errorf("listed %v, made %v", listed, made)
	}
	if name := c.want(200, "PATCH "+run, object{"name": " Best\x00 so far "}).field("name"); name != "Best so far" {
		t.Errorf("renamed to %q", name)
	}
	c.await(run, "done")
	link := c.want(201, "POST "+run+"/shares", nil).field("url")
	c.want(204, "DELETE /api/v1/runs/"+made[1], nil)
	c.want(404, "GET /api/v1/runs/"+made[1], nil)
	c.want(200, "GET "+link, nil)
	c.want(204, "DELETE /api/v1/datasets/"+first.field("dataset_id"), nil)
	c.want(404, "GET "+run, nil)
	c.want(404, "GET "+link, nil)
}

func TestProgressStreamsAndCancelFreesTheWorker(t *testing.T) {
	t.Parallel()
	c := startServer(t, "--workers", "1").newClient()
	long := c.queue(ripples(4000), object{"target": "y", "settings": object{"networks": 64}})
	short := c.queue(ripples(300), object{"target": "y"})
	eventually(t, "progress", func() bool { return strings.Contains(c.want(200, "GET "+long, nil).text, `"round"`) })
	c.want(409, "GET "+long+"/model", nil)
	if status := c.want(200, "GET "+short, nil).field("status"); status != "queued" {
		t.Fatalf("with one busy worker, the second run is %s", status)
	}
	c.want(200, "POST "+long+"/cancel", nil)
	events := c.want(200, "GET "+short+"/events", nil).text
	if !strings.Contains(events, `"stage"`) || !strings.Contains(events[strings.LastIndex(events, "data:"):], `"status":"done"`) {
		t.Errorf("the stream was %.300s", events)
	}
	if a, b := c.want(200, "GET "+long, nil).field("status"), c.want(200, "POST "+short+"/cancel", nil).field("status"); a != "cancelled" || b != "done" {
		t.Errorf("the runs ended %s and %s", a, b)
	}
	if metrics := c.want(200, "GET /metrics", nil).text; !strings.Contains(metrics, `basislab_fit_seconds_count{status="done"} 1`) || strings.Contains(metrics, filepath.Base(short)) {
		t.Error("the metrics should count one fit, and name no run")
	}
}

func TestTheManualsPythonExampleRuns(t *testing.T) {
	t.Parallel()
	_, script, _ := strings.Cut(readFile(t, "../docs/interfaces.md"), "```python\n")
	script, _, _ = strings.Cut(script, "```")
	root, _ := filepath.Abs("..")
	setting := fmt.Sprintf("import os\nos.chdir(%q)\nos.environ['API'] = %q\n", root, startServer(t).url+"/api/v1")
	if output := testenv.Python(t, t.TempDir(), setting+script, "requests", "pandas"); !strings.Contains(output, "prediction") || !strings.Contains(output, "upper") {
		t.Errorf("it printed %.300s", output)
	}
}

func TestTheManualsCurlExampleRuns(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(tool + " is not installed")
		}
	}
	_, script, _ := strings.Cut(readFile(t, "../docs/interfaces.md"), "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir, shell.Env = "..", append(os.Environ(), "API="+startServer(t).url+"/api/v1")
	if output, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(output), "prediction,lower,upper,note\nAdelie") {
		t.Errorf("%v: %.300s", err, output)
	}
}
