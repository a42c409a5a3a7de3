package e2e

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"basislab/experiments/examples"
)

func patients() string { return examples.Find("patients").CSV() }

// ratings is a table whose target is a whole number from 1 to 5.
func ratings() string {
	rng := rand.New(rand.NewPCG(1, 1))
	lines := []string{"wait,rating"}
	for range 80 {
		wait := rng.Float64()
		lines = append(lines, fmt.Sprintf("%.4f,%d", wait, 1+int(4*wait+rng.Float64())))
	}
	return strings.Join(lines, "\n")
}

func TestAFoundGroupIsShownAndCanBeOverruled(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, patients())
	p.wantText("#roles-found", `"patient"`)
	p.wantText("#plan", "cross-validated on new patients")
	p.wantText(".columns tr:has(.role)", "Not an input")
	wantEqual(t, "the menu", p.text("#group :checked"), "automatic: patient")
	p.click("#fit")
	p.wantText("#verdict", "new patients")

	p.click("#data")
	p.wantValues(map[string]string{"#group": "", "#time": "", "#holdout": "", `[name="type:patient"]`: ""})
	overruled := map[string]string{"#group": "none", "#time": "none", "#link": "log", "#split_by": "rows"}
	for selector, value := range overruled {
		p.choose(selector, value)
	}
	p.wantText("#plan", "cross-validated on new rows")
	p.wantCount(".columns .role", 0)
	p.do(chromedp.Reload())
	p.wantValues(overruled)
	p.click("#fit")
	p.wantText("#verdict", "new rows")
	data := p.on("#data", "e.href")
	wantEqual(t, "the method", p.fittedInputs(), "patient, age and dose")

	p.visit(data)
	p.wantValues(overruled)
	p.wantValues(map[string]string{"#holdout": ""})
}

func TestThePageAsksWhetherAFewIntegersAreClasses(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, ratings())
	p.wantText("#question", "classes or amounts")
	p.click("#fit")
	p.expectErrors("422")
	p.wantText(".launch .error", "Say first")

	p.click("#answer-classes")
	p.awaitGone("#question")
	p.wantText("#plan", "as a class,")
	wantEqual(t, "the error after the answer", p.text(".launch .error"), "")
	p.click("#fit")
	p.wantText("#verdict", "%")

	p.click("#data")
	p.wantValues(map[string]string{`[name="type:rating"]`: "category"})
	p.wantCount("#question", 0)
	p.choose(`[name="type:rating"]`, "")
	p.click("#answer-amounts")
	p.wantText("#plan", "as a number,")
	p.visit(p.on("body", "location.origin + location.pathname"))
	p.wantText("#plan", "as a number,")
	p.wantCount("#question", 0)
}

// manyPatients has too many cells for the data check to wait for its search.
func manyPatients() string {
	const count, visits = 2000, 20
	rng := rand.New(rand.NewPCG(1, 1))
	lines := []string{"patient,dose,response"}
	for patient := range count {
		level := rng.NormFloat64()
		for range visits {
			dose := rng.Float64()
			lines = append(lines, fmt.Sprintf("%d,%.4f,%.4f", patient, dose, level+dose+rng.NormFloat64()))
		}
	}
	return strings.Join(lines, "\n")
}

func TestTheDataCheckOfALargeTableOpensBeforeItsSearchEnds(t *testing.T) {
	t.Parallel()
	p, between := openHomeThroughRelay(t)
	search := between.hold("/plan")
	p.drop(writeFile(t, "large.csv", manyPatients()))
	search.await()
	p.wantText("#plan", "looking for groups and time")
	search.release()
	p.wantText("#plan", "testing on new patients, about 20% of the rows")
	p.redrawn()

	// The answer to a search must not undo a choice that was made while it ran.
	search = between.hold("/plan")
	p.visit(p.address() + "?time=none")
	search.await()
	p.choose("#group", "none")
	close(search.released)
	p.wantText("#plan", "testing on 20% of the rows")
	p.wantValues(map[string]string{"#group": "none", "#time": "none"})
	wantEqual(t, "the searches that the page asked for", between.gets(p.on("body", "location.pathname")+"/plan"), 2)
}

func TestRolesAndALinkGiveOneModelInTheAPITheCommandLineAndAZip(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	table := writeFile(t, "table.csv", patients())
	run := c.fit(patients(), object{
		"target": "response", "model": "linear", "group": "patient", "time": "dose", "split_by": "time", "link": "log",
	})
	summary := executeJSON(t, "fit", table, "--json", "--target", "response", "--model", "linear",
		"--group", "patient", "--time", "dose", "--split-by", "time", "--link", "log")
	if !reflect.DeepEqual(c.summary(run), summary) {
		t.Errorf("the summaries differ: %v and %v", c.summary(run), summary)
	}
	wantEqual(t, "the kind of validation", objectAt(summary, "validation")["kind"], "time")
	wantContains(t, "the model", c.get(run+"/model").text, `"link":"log"`, `"column":"patient"`)
	zip := writeFile(t, "run.zip", c.get(run+"/bundle").text)
	wantContains(t, "the repeat", mustExecute(t, "repeat", zip, table), "later values of dose", "the same as the bundle's")
}

func TestAWrongRoleOrLinkIsExplained(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	dataset := c.upload(patients())
	table := writeFile(t, "table.csv", patients())
	for _, wrong := range []struct{ field, value, want string }{
		{"group", "ward", "ward"},
		{"time", "response", "is the target"},
		{"split_by", "wards", "groups"},
		{"link", "probit", "logit"},
	} {
		flag := "--" + strings.ReplaceAll(wrong.field, "_", "-")
		mustFail(t, wrong.want, "fit", table, "--target", "response", flag, wrong.value)
		mustFail(t, wrong.want, "compare", table, "--target", "response", "--models", "linear,knn", flag, wrong.value)
		run := object{"dataset_id": dataset, "target": "response", wrong.field: wrong.value}
		c.wantProblem("POST /api/v1/runs", run, wrong.want)
		comparison := object{"target": "response", "models": []string{"linear", "knn"}, wrong.field: wrong.value}
		c.wantProblem("POST /api/v1/datasets/"+dataset+"/comparisons", comparison, wrong.want)
	}
}

// A model of the first release has no link and no groups, so a fit that looked for them would give another.
func TestARunOfTheFirstReleaseIsRepeatedOnItsOwnRows(t *testing.T) {
	t.Parallel()
	c := restoreAndServe(t, "testdata/schema6.zip")
	for _, listed := range c.list("/api/v1/runs") {
		run := "/api/v1/runs/" + listed["id"].(string)
		again := c.await(c.submit(run+"/refits", object{}), "done")
		spec := objectAt(again.json, "spec")
		for field, want := range map[string]any{"group": "none", "time": "none", "link": "identity"} {
			wantEqual(t, "the "+field, spec[field], want)
		}
		want := objectAt(listed, "summary", "metrics", "train")["rows"]
		wantEqual(t, "the training rows", objectAt(again.json, "summary", "metrics", "train")["rows"], want)
	}
}
