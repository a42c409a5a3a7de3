package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"basislab/experiments/examples"
	"basislab/internal/testenv"
)

// trialWorkbook has a title, a row of units, dates, a category and gaps.
func trialWorkbook(t *testing.T) string {
	rng, book := rand.New(rand.NewPCG(2, 2)), excelize.NewFile()
	rows := [][]any{{"Field trial, north plots"}, {}, {"sown", "dose", "soil", "yield"}, {nil, "mg/kg", nil, "t/ha"}}
	for r := range 120 {
		day, dose, soil := rng.IntN(200), 4*rng.Float64(), rng.IntN(2)
		row := []any{time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC), dose, []string{"clay", "sand"}[soil], math.Sin(dose) + float64(day)/100 + float64(soil) + 0.05*rng.NormFloat64()}
		if r%13 == 5 {
			row[r%4] = nil
		}
		rows = append(rows, row)
	}
	for r, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", r+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	saved := filepath.Join(t.TempDir(), "trial.xlsx")
	if err := book.SaveAs(saved); err != nil {
		t.Fatal(err)
	}
	return saved
}

func TestAWorkbookBecomesAPythonFunctionWithThePagesNumbers(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	p.visit(s.url)
	p.drop(trialWorkbook(t))
	p.click("#fit")
	p.wantText("#verdict", "predicts yield")
	p.click(`.tabs a[href$="predict"]`)
	var shown []string
	for _, row := range [][]string{{"2024-03-05", "1.25", "sand"}, {"2024-06-01", "", "clay"}} {
		for i, cell := range row {
			p.set(fmt.Sprintf(`[name="input-%d"]`, i), cell)
		}
		p.on("#answer", "e.replaceChildren()")
		p.click("#one-row button")
		shown = append(shown, p.on("#answer dd", "parseFloat(e.firstChild.textContent)"))
	}
	p.wantText("#answer .callout", "dose is missing")
	p.click(`.tabs a[href$="export"]`)
	module := p.download(`[href$="/export/python"]`, "py")
	got := testenv.Python(t, filepath.Dir(module), `import network
rows = {"soil": ["sand", "clay"], "dose": [1.25, None], "sown": ["2024-03-05", "2024-06-01"]}
print(*(f"{answer:.6g}" for answer in network.predict(rows)))`, "numpy")
	if want := strings.Join(shown, " "); strings.TrimSpace(got) != want {
		t.Errorf("Python gives %s, and the page %s", got, want)
	}
}

func TestAPastedTablesFitIsRepeatedByWhatThePageShows(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	pasted := strings.NewReplacer(",", "\t", "signal", "it's $(signal)").Replace(examples.Find("curve").CSV())
	p.visit(s.url)
	p.click("#paste summary")
	p.set("#paste textarea", pasted)
	p.click("#paste button")
	p.set("#seed", "5")
	p.click("#fit")
	p.click(`.tabs a[href$="export"]`)
	model, zip := readFile(t, p.download(`[href$="/model"]`, "json")), p.download(`[href$="/bundle"]`, "zip")
	if header, _, _ := strings.Cut(readFile(t, p.download(`[href$="/activations"]`, "csv")), "\n"); !strings.Contains(header, "unit") {
		t.Errorf("the activations start with %q", header)
	}

	shown := p.text("#repeat pre")
	rows := writeFile(t, strings.Trim(strings.TrimPrefix(strings.Split(shown, " --")[0], "basislab fit "), "'"), pasted)
	shell := exec.CommandContext(t.Context(), "sh", "-c", shown)
	shell.Dir, shell.Env = filepath.Dir(rows), []string{"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH")}
	if output, err := shell.CombinedOutput(); err != nil || readFile(t, filepath.Join(shell.Dir, "model.json")) != model {
		t.Errorf("%s gave another model: %v: %s", shown, err, output)
	}

	stored := p.fetch(`a[href^="/datasets/"]`, "/file")
	if said := mustExecute(t, "repeat", zip, writeFile(t, "stored.txt", stored)); !strings.Contains(said, "the same as the bundle's") {
		t.Errorf("repeat said %s", said)
	}
	if _, said, err := execute("repeat", zip, writeFile(t, "other.txt", stored+"1\t1\n")); err == nil || !strings.Contains(said, "checksums differ") {
		t.Errorf("with another table, repeat said %s", said)
	}

	p.visit(s.url + "/import")
	p.upload(`[name="file"]`, writeFile(t, "model.json", model))
	p.click("#import")
	p.click(`.tabs a[href$="export"]`)
	if p.fetch(`[href$="/model"]`, "") != model {
		t.Error("the model file changed when it was uploaded again")
	}
}

func TestAReaderPrintsAndCopiesAShare(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	owner := s.newClient()
	run := owner.queue(examples.Find("curve").CSV(), object{"target": "signal"})
	owner.await(run, "done")
	share := owner.want(201, "POST "+run+"/shares", nil)
	p.visit(share.field("url"))
	verdict := p.text("#verdict")
	p.click("#print")
	p.wantText("#method", "were held out")
	p.until(`[...document.querySelectorAll("[data-plot]")].every(f => f.querySelector(".canvas > svg"))`)
	p.visit(share.field("url"))
	p.click("#copy")
	p.until(`location.pathname.startsWith("/runs/")`)
	owner.want(204, "DELETE /api/v1/shares/"+share.field("id"), nil)
	owner.want(204, "DELETE "+run, nil)
	p.visit(p.on("body", "location.href"))
	p.wantText("#verdict", verdict)
}

func TestACopyOfAModelOfRowsKeepsItsMark(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner, reader := s.newClient(), s.newClient()
	run := owner.queue(examples.Find("curve").CSV(), object{"target": "signal", "model": "rbf", "settings": object{"width": 0.25}})
	owner.await(run, "done")
	owner.want(422, "POST "+run+"/shares", nil)
	link := owner.want(201, "POST "+run+"/shares", object{"include_data": true}).field("url")
	copied := reader.want(201, "POST /api/v1/shared/"+path.Base(link)+"/copies", nil).field("id")
	reader.want(422, "POST /api/v1/runs/"+copied+"/shares", nil)
}

func TestEveryFileThatHoldsRowsSaysSo(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	rows := writeFile(t, "curve.csv", examples.Find("curve").CSV())
	for recipe, want := range map[string]string{"gp": "Python,R,ONNX,LaTeX,Model file,Zip,Activations", "linear": "Zip,Activations"} {
		model := filepath.Join(t.TempDir(), "model.json")
		mustExecute(t, "fit", rows, "--target", "signal", "--model", recipe, "--out", model)
		code, said, err := execute("export", model, "--format", "r")
		holdsRows := recipe == "gp"
		if err != nil || strings.Contains(said, "holds rows") != holdsRows || strings.Contains(code, "holds rows") != holdsRows {
			t.Errorf("%s: the export said %q, with the error %v, and starts %.500s", recipe, said, err, code)
		}

		p.visit(s.url + "/import")
		p.upload(`[name="file"]`, model)
		p.upload(`[name="data"]`, rows)
		p.click("#import")
		p.click(`.tabs a[href$="export"]`)
		p.wantText(`[href$="/export/python"]`, "0.39 for 39%")
		marked := p.on("body", `[...e.querySelectorAll(".download:has(.holds-rows) strong")].map(title => title.textContent).join()`)
		if marked != want {
			t.Errorf("%s: the cards that speak of rows are %s", recipe, marked)
		}
	}
}

func TestAFormulaHasTheUnitsInThePagesOrder(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	network := `{"activation": "sigmoid", "hidden_weights": [[2], [3]], "hidden_bias": [0, 0], "output_weights": [[0.1, 9]], "output_bias": [0]}`
	run := "/api/v1/runs/" + c.want(202, "POST /api/v1/imports", file{content: network}).field("id")
	c.await(run, "done")
	if formula := c.want(200, "GET "+run+"/export?format=latex", nil).text; !strings.Contains(formula, `9\,\phi_{1} + 0.1\,\phi_{2}`) {
		t.Errorf("the unit with the larger share is not the first: %s", formula)
	}
}
