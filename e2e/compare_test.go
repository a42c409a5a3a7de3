package e2e

import (
	"path"
	"slices"
	"strings"
	"testing"

	"basislab/experiments/examples"
	"basislab/models/fit/recipes"
)

func TestAPRBFNConstructionReplays(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.drop(writeFile(t, "surface.csv", examples.Find("surface").CSV()))
	p.set(`[name="model"]`, "prbfn2")
	p.wantText(`[name="setting:pruning"]`, "lrt") // The form has been redrawn for this recipe.
	p.click("#fit")
	p.openTab("regions")
	p.wantText(".narration", "The candidates score: sigmoid")
	p.click("[data-play]")
	p.wantText(".narration", "splits between its highest and its lowest row")
	p.wantText(`[data-plot="stage"] svg`, "▲")
	p.click("[data-play]")
	story := p.on("[data-scrub]", `Array.from({length: +e.max + 1}, (_, step) => {
		e.value = step;
		e.dispatchEvent(new Event("input", {bubbles: true}));
		return document.querySelector(".narration").textContent;
	})`)
	wantContains(t, "the story", story,
		"BIC prefers", "likelihood-ratio test gives p =", "trained together", "The finished network")
}

func TestAComparisonFillsInAndIsShared(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	p.drop(writeFile(t, "ripples.csv", ripples(3000)))
	p.click("#comparing summary")
	for _, name := range []string{"hybrid", "prbfn2", "mlp", "gp"} {
		p.click(`[name="models"][value="` + name + `"]`)
	}
	p.set("#seeds", "1")
	p.set("#folds", "many")
	p.click("#compare")
	p.wantText("#comparing .error", "whole numbers")
	p.expectErrors("422")
	p.set("#folds", "4")
	p.click("#compare")
	p.until(`document.querySelector("#leaderboard") && !document.querySelector("#cancel")`)
	p.wantText("#verdict", "rbf-kmeans has the lowest")
	p.wantText("#leaderboard tbody tr:last-child", "hybrid suits this table")
	p.click("#create-link")
	link := p.value(".link input")

	reader := openBrowser(t)
	reader.visit(link)
	reader.drawn("frontier overlay")
	reader.wantText("#verdict", p.text("#verdict"))
	reader.set(`[name="along"]`, "c")
	reader.wantText(`[data-plot="overlay"] h2`, "along c")
	reader.wantCount("main a, main form", 0) // A reader gets no link to a run, and no form.

	p.click(".link .danger")
	p.await("#create-link")
	s.stranger().want(404, "GET "+link, nil)
}

func TestRunsOnOneSplitAreComparedAfterwards(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	first := owner.fit(curveWithPeakCell(), object{"target": "signal", "model": "rbf"})
	dataset := owner.get(first).field("dataset_id")
	fitLinear := func(seed int) (id string) {
		run := owner.submit("/api/v1/runs", object{"dataset_id": dataset, "target": "signal", "model": "linear", "seed": seed})
		return owner.await(run, "done").field("id")
	}
	oneSplit := []string{path.Base(first), fitLinear(0)}
	twoSplits := append(slices.Clone(oneSplit), fitLinear(1))
	owner.want(422, "POST /api/v1/studies", object{"run_ids": twoSplits})
	s.newClient().want(404, "POST /api/v1/studies", object{"run_ids": oneSplit})
	study := "/api/v1/studies/" + owner.want(201, "POST /api/v1/studies", object{"run_ids": oneSplit}).field("id")

	// The owner sees the rows, and the curve of a model that holds rows. A reader sees neither.
	wantContains(t, "the owner's comparison", owner.get(study).text, `"names":["rbf","linear"]`, peakCell)
	token := owner.want(200, "PUT "+study+"/link", nil).token()
	shared := s.stranger().get("/api/v1/shared-comparisons/" + token).text
	wantContains(t, "the shared comparison", shared, `"names":["linear"]`)
	wantLacks(t, "the shared comparison", shared, peakCell, path.Base(first))

	owner.want(204, "DELETE "+study, nil)
	owner.get(first)
}

func TestEveryRecipeRunsFromTheAPIAndTheCommandLineAlike(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	rows := ripples(60)
	var names []string
	for _, recipe := range recipes.All {
		names = append(names, recipe.Name)
	}
	study := "/api/v1/studies/" + owner.compare(owner.upload(rows), object{"target": "y", "models": names, "sizes": []int{3}})
	printed := executeJSON(t, "compare", writeFile(t, "rows.csv", rows),
		"--target", "y", "--models", strings.Join(names, ","), "--sizes", "3", "--json")
	eventually(t, "the comparison", func() bool { return owner.get(study).field("pending") == "0" })

	entries := objectsAt(objectAt(owner.get(study).json, "comparison"), "entries")
	if len(entries) != len(names) {
		t.Fatalf("there are %d entries", len(entries))
	}
	for i, served := range entries {
		local := objectsAt(printed, "entries")[i]
		if served["error"] == nil || served["error"] != local["error"] || served["name"] != local["name"] {
			t.Fatalf("the API gives %v, and the command line %v", served, local)
		}
		run := "/api/v1/runs/" + served["run_id"].(string)
		link := owner.want(201, "POST "+run+"/shares", object{"include_data": true}).field("url")
		for _, page := range []string{"/print", "/replay", "?tab=export"} {
			s.stranger().get(link + page)
		}
	}
}

func TestThePlaygroundKeepsItsSetupInTheAddress(t *testing.T) {
	t.Parallel()
	p := openBrowser(t)
	s := startServer(t)
	const captions = `[...document.querySelectorAll("[data-lane] .caption")].map(caption => caption.textContent)`
	const finished = captions + `.filter(text => text.includes("from the formula")).length === 3`
	p.visit(s.url + "/playground")
	p.set(`[name="units"]`, "3")
	p.set(`[name="formula"]`, "x*y")
	p.until(finished + ` && document.querySelector("[data-lane] svg").textContent.includes("y")`)
	p.wantText("[data-lane] .caption", "3 sigmoids")
	before := p.on("body", captions)
	p.visit(p.address())
	p.until(`String(%s) === %q`, captions, before)

	p.set(`[name="formula"]`, "sin(")
	p.wantText("#playground .error", "cannot be read")
	p.expectErrors("422")
	p.set(`[name="formula"]`, "x")
	p.until(`document.querySelector("#playground .error").textContent === ""`)

	// Two points from the address and one from a click appear in each of three lanes.
	p.visit(s.url + "/playground?points=-0.5,0.5+0,-0.5")
	p.clickAt("#board", 0.8)
	p.until(`document.querySelectorAll("[data-lane] svg circle").length === 9 && location.search.includes("points")`)
}
