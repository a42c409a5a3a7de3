package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"basislab/experiments/examples"
	"basislab/internal/testenv"
)

// trialRows has a title, a row of units, dates, a category and gaps.
func trialRows() [][]any {
	const rowsBetweenGaps = 13
	rng := rand.New(rand.NewPCG(2, 2))
	soils := []string{"clay", "sand"}
	rows := [][]any{{"Field trial, north plots"}, {}, {"sown", "dose", "soil", "yield"}, {nil, "mg/kg", nil, "t/ha"}}
	for r := range 120 {
		day := rng.IntN(200)
		dose := 4 * rng.Float64()
		soil := rng.IntN(len(soils))
		yield := math.Sin(dose) + float64(day)/100 + float64(soil) + 0.05*rng.NormFloat64()
		row := []any{time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC), dose, soils[soil], yield}
		if r%rowsBetweenGaps == 5 {
			row[r%len(row)] = nil
		}
		rows = append(rows, row)
	}
	return rows
}

// trialWorkbook saves trialRows as a workbook, and returns its path.
func trialWorkbook(t *testing.T) string {
	book := excelize.NewFile()
	for r, row := range trialRows() {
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

// predictOneRow fills in the Predict tab's form, and returns the number that it shows.
func (p *page) predictOneRow(cells ...string) string {
	for i, cell := range cells {
		p.set(fmt.Sprintf(`[name="input-%d"]`, i), cell)
	}
	p.on("#answer", "e.replaceChildren()")
	p.click("#one-row button")
	return p.on("#answer dd", "parseFloat(e.firstChild.textContent)")
}

func TestAWorkbookBecomesAPythonFunctionWithThePagesNumbers(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.drop(trialWorkbook(t))
	p.click("#fit")
	p.wantText("#verdict", "predicts yield")
	p.openTab("predict")
	complete := p.predictOneRow("2024-03-05", "1.25", "sand")
	withGap := p.predictOneRow("2024-06-01", "", "clay")
	p.wantText("#answer .callout", "dose is missing")

	p.openTab("export")
	module := p.download(`[href$="/export/python"]`, "py")
	got := testenv.Python(t, filepath.Dir(module), `import network
rows = {"soil": ["sand", "clay"], "dose": [1.25, None], "sown": ["2024-03-05", "2024-06-01"]}
print(*(f"{answer:.6g}" for answer in network.predict(rows)))`, "numpy")
	wantEqual(t, "Python's predictions", strings.TrimSpace(got), complete+" "+withGap)
}

// runShownCommand runs a fit command in a shell, beside a table with the name that it gives. It returns the model file.
func runShownCommand(t *testing.T, shown, table string) string {
	t.Helper()
	beforeFlags, _, _ := strings.Cut(shown, " --")
	name := strings.Trim(strings.TrimPrefix(beforeFlags, "basislab fit "), "'")
	shell := exec.CommandContext(t.Context(), "sh", "-c", shown)
	shell.Dir = filepath.Dir(writeFile(t, name, table))
	shell.Env = []string{"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH")}
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", shown, err, output)
	}
	return readFile(t, filepath.Join(shell.Dir, "model.json"))
}

func TestAPastedTablesFitIsRepeatedByWhatThePageShows(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	// The target's name would go wrong in a shell if it were not quoted.
	pasted := strings.NewReplacer(",", "\t", "signal", "it's $(signal)").Replace(examples.Find("curve").CSV())
	p.click("#paste summary")
	p.set("#paste textarea", pasted)
	p.click("#paste button")
	p.set("#seed", "5")
	p.click("#fit")
	p.openTab("export")
	model := readFile(t, p.download(`[href$="/model"]`, "json"))
	bundle := p.download(`[href$="/bundle"]`, "zip")
	header, _, _ := strings.Cut(readFile(t, p.download(`[href$="/activations"]`, "csv")), "\n")
	wantContains(t, "the header of the activations", header, "unit")

	shown := p.text("#repeat pre")
	if runShownCommand(t, shown, pasted) != model {
		t.Errorf("%s gave another model", shown)
	}

	stored := p.fetch(`a[href^="/datasets/"]`, "/file")
	said := mustExecute(t, "repeat", bundle, writeFile(t, "stored.txt", stored))
	wantContains(t, "what repeat said", said, "the same as the bundle's")
	mustFail(t, "checksums differ", "repeat", bundle, writeFile(t, "other.txt", stored+"1\t1\n"))

	p.importNetwork(s, writeFile(t, "model.json", model), "")
	p.openTab("export")
	if p.fetch(`[href$="/model"]`, "") != model {
		t.Error("the model file changed when it was uploaded again")
	}
}

func TestAReaderPrintsAndCopiesAShare(t *testing.T) {
	t.Parallel()
	p := openBrowser(t)
	owner := startServer(t).newClient()
	run := owner.fit(examples.Find("curve").CSV(), object{"target": "signal"})
	share := owner.share(run)
	p.visit(share.field("url"))
	verdict := p.text("#verdict")
	p.click("#print")
	p.wantText("#method", "cross-validation")
	p.until(`[...document.querySelectorAll("[data-plot]")].every(figure => figure.querySelector(".canvas > svg"))`)

	p.visit(share.field("url"))
	p.click("#copy")
	p.until(`location.pathname.startsWith("/runs/")`)
	owner.want(204, "DELETE /api/v1/shares/"+share.field("id"), nil)
	owner.want(204, "DELETE "+run, nil)
	p.visit(p.address())
	p.wantText("#verdict", verdict)
}

func TestACopyOfAModelOfRowsKeepsItsMark(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	reader := s.newClient()
	run := owner.fit(examples.Find("curve").CSV(), object{"target": "signal", "model": "rbf", "settings": object{"width": 0.25}})
	owner.want(422, "POST "+run+"/shares", nil)
	share := owner.want(201, "POST "+run+"/shares", object{"include_data": true})
	copied := reader.want(201, "POST "+sharedPath(share.json)+"/copies", nil).field("id")
	reader.want(422, "POST /api/v1/runs/"+copied+"/shares", nil)
}

func TestEveryFileThatHoldsRowsSaysSo(t *testing.T) {
	t.Parallel()
	p := openBrowser(t)
	s := startServer(t)
	rows := writeFile(t, "curve.csv", examples.Find("curve").CSV())
	for _, c := range []struct {
		recipe      string
		holdsRows   bool
		markedCards string
	}{
		{"gp", true, "Python,R,ONNX,LaTeX,Model file,Zip,Activations"},
		{"linear", false, "Zip,Activations"},
	} {
		model := filepath.Join(t.TempDir(), "model.json")
		mustExecute(t, "fit", rows, "--target", "signal", "--model", c.recipe, "--out", model)
		code, said, err := execute("export", model, "--format", "r")
		if err != nil {
			t.Fatalf("%s: %v: %s", c.recipe, err, said)
		}
		wantEqual(t, c.recipe+": the command warns of rows", strings.Contains(said, "holds rows"), c.holdsRows)
		wantEqual(t, c.recipe+": the code warns of rows", strings.Contains(code, "holds rows"), c.holdsRows)

		p.importNetwork(s, model, rows)
		p.openTab("export")
		p.wantText(`[href$="/export/python"]`, "0.39 for 39%")
		marked := p.on("body", `[...e.querySelectorAll(".download:has(.holds-rows) strong")].map(title => title.textContent)`)
		wantEqual(t, c.recipe+": the cards that warn of rows", marked, c.markedCards)
	}
}

func TestAFormulaHasTheUnitsInThePagesOrder(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	// The second unit has the larger share, so it comes first.
	const network = `{"activation": "sigmoid", "hidden_weights": [[2], [3]], "hidden_bias": [0, 0],
		"output_weights": [[0.1, 9]], "output_bias": [0]}`
	run := c.submit("/api/v1/imports", file{content: network})
	c.await(run, "done")
	wantContains(t, "the formula", c.get(run+"/export?format=latex").text, `9\,\phi_{1} + 0.1\,\phi_{2}`)
}
