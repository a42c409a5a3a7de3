package e2e

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"basislab/experiments/examples"
	"basislab/models/fit/recipes"
)

func TestAPRBFNConstructionReplays(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	p.visit(s.url)
	p.drop(writeFile(t, "surface.csv", examples.Find("surface").CSV()))
	p.set(`[name="model"]`, "prbfn2")
	p.wantText(`[name="setting:pruning"]`, "lrt") // the form has been redrawn for this recipe
	p.click("#fit")
	p.click(`.tabs a[href$="regions"]`)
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
	for _, want := range []string{"BIC prefers", "likelihood-ratio test gives p =", "trained together", "The finished network"} {
		if !strings.Contains(story, want) {
			t.Errorf("no step says %q", want)
		}
	}
}

func TestAComparisonFillsInAndIsShared(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	p.visit(s.url)
	p.drop(writeFile(t, "ripples.csv", ripples(3000)))
	p.click("#comparing summary")
	for _, name := range []string{"hybrid", "prbfn2", "mlp", "gp"} {
		p.click(`[name="models"][value="` + name + `"]`)
	}
	p.set("#seeds", "1")
	p.set("#folds", "many")
	p.click("#compare")
	p.wantText("#comparing .error", "whole numbers")
	p.expected = append(p.expected, "422")
	p.set("#folds", "4")
	p.click("#compare")
	p.until(`document.querySelector("#leaderboard") && !document.querySelector("#cancel")`)
	p.wantText("#verdict", "rbf-kmeans has the lowest")
	p.wantText("#leaderboard tbody tr:last-child", "hybrid suits this table")
	p.click("#create-link")

	second, link := openBrowser(t), p.on(".link input", "e.value")
	second.visit(link)
	second.drawn("frontier overlay")
	second.wantText("#verdict", p.text("#verdict"))
	second.set(`[name="along"]`, "c")
	second.wantText(`[data-plot="overlay"] h2`, "along c")
	if second.count(`main a, main form`) != "0" {
		t.Error("a reader should get no link to a run, and no form")
	}
	p.click(".link .danger")
	p.text("#create-link")
	s.stranger().want(404, "GET "+link, nil)
}

func TestRunsOnOneSplitAreComparedAfterwards(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	const cell = "2.0012345"
	first := owner.queue(examples.Find("curve").CSV()+cell+",1.5\n", object{"target": "signal", "model": "rbf"})
	ids, dataset := []string{path.Base(first)}, owner.await(first, "done").field("dataset_id")
	for _, seed := range []int{0, 1} {
		ids = append(ids, owner.want(202, "POST /api/v1/runs", object{"dataset_id": dataset, "target": "signal", "model": "linear", "seed": seed}).field("id"))
		owner.await("/api/v1/runs/"+ids[seed+1], "done")
	}
	owner.want(422, "POST /api/v1/studies", object{"run_ids": ids})
	s.newClient().want(404, "POST /api/v1/studies", object{"run_ids": ids[:2]})
	study := "/api/v1/studies/" + owner.want(201, "POST /api/v1/studies", object{"run_ids": ids[:2]}).field("id")
	own := owner.want(200, "GET "+study, nil).text
	shared := s.stranger().want(200, "GET /api/v1/shared-comparisons/"+path.Base(owner.want(200, "PUT "+study+"/link", nil).field("url")), nil).text
	if !strings.Contains(own, `"names":["rbf","linear"]`) || !strings.Contains(own, cell) || !strings.Contains(shared, `"names":["linear"]`) || strings.Contains(shared, cell) || strings.Contains(shared, ids[0]) {
		t.Errorf("the owner should see the rows and the curve of a model of rows, and the reader neither: %.600s", shared)
	}
	owner.want(204, "DELETE "+study, nil)
	owner.want(200, "GET "+first, nil)
}

func TestEveryRecipeRunsFromTheAPIAndTheCommandLineAlike(t *testing.T) {
	t.Parallel()
	s, rows := startServer(t), ripples(60)
	owner, names := s.newClient(), []string{}
	for _, recipe := range recipes.All {
		names = append(names, recipe.Name)
	}
	dataset := owner.want(201, "POST /api/v1/datasets", file{content: rows}).field("id")
	study := "GET /api/v1/studies/" + owner.want(202, "POST /api/v1/datasets/"+dataset+"/comparisons", object{"target": "y", "models": names, "sizes": []int{3}}).field("id")
	var printed object
	if err := json.Unmarshal([]byte(mustExecute(t, "compare", writeFile(t, "rows.csv", rows), "--target", "y", "--models", strings.Join(names, ","), "--sizes", "3", "--json")), &printed); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the comparison", func() bool { return owner.want(200, study, nil).field("pending") == "0" })
	entries := owner.want(200, study, nil).json["comparison"].(object)["entries"].([]any)
	if len(entries) != len(names) {
		t.Fatalf("there are %d entries", len(entries))
	}
	for i, entry := range entries {
		served, local := entry.(object), printed["entries"].([]any)[i].(object)
		if served["error"] == nil || served["error"] != local["error"] || served["name"] != local["name"] {
			t.Fatalf("the API gives %v, and the command line %v", served, local)
		}
		link := owner.want(201, "POST /api/v1/runs/"+served["run_id"].(string)+"/shares", object{"include_data": true}).field("url")
		for _, page := range []string{"/print", "/replay", "?tab=export"} {
			s.stranger().want(200, "GET "+link+page, nil)
		}
	}
}

func TestThePlaygroundKeepsItsSetupInTheAddress(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	const finished = `[...document.querySelectorAll("[data-lane] .caption")].filter(c => c.textContent.includes("from the formula")).length === 3`
	p.visit(s.url + "/playground")
	p.set(`[name="units"]`, "3")
	p.set(`[name="formula"]`, "x*y")
	p.until(finished + ` && document.querySelector("[data-lane] svg").textContent.includes("y")`)
	p.wantText("[data-lane] .caption", "3 sigmoids")
	captions := p.on(".lanes", `[...e.querySelectorAll(".caption")].map(c => c.textContent)`)
	p.visit(p.on("body", "location.href"))
	p.until(`String([...document.querySelectorAll(".lanes .caption")].map(c => c.textContent)) === %q`, captions)

	p.set(`[name="formula"]`, "sin(")
	p.wantText("#playground .error", "cannot be read")
	p.expected = append(p.expected, "422")
	p.set(`[name="formula"]`, "x")
	p.until(`document.querySelector("#playground .error").textContent === ""`)
	p.visit(s.url + "/playground?points=-0.5,0.5+0,-0.5")
	p.clickAt("#board", 0.8)
	p.until(`document.querySelectorAll("[data-lane] svg circle").length === 9 && location.search.includes("points")`)
}
