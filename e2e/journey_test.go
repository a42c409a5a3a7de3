package e2e

import (
	"strings"
	"syscall"
	"testing"

	"basislab/experiments/examples"
	"basislab/internal/testenv"
)

// hostileName is a column's name that would run as a script if a page failed to escape it.
const hostileName = `<img src=x onerror=alert(1)>`

// correctTheDataCheck has a fit refused for a cell that is not a number, marks that as missing, and leaves out a column.
func (p *page) correctTheDataCheck() {
	p.wantText(".columns .problem", `Line 3, column "beak length"`)
	p.click("#settings summary")
	p.set("#seed", "12")
	p.click("#fit")
	p.wantText(".launch .error", `"n.d." is not a number`)
	p.expectErrors("422")

	p.set("#missing", "n.d.")
	p.awaitGone(".columns .problem")
	p.set(`[name="type:island"]`, "ignore")
	p.wantText(".columns .ignored", "island")
	wantEqual(p.t, "the seed typed before the refusal", p.value("#seed"), "12")
	wantEqual(p.t, "the settings are still open", p.on("#settings", "e.open"), "true")
}

// readTheResult goes through the Fit, Predict and Units tabs, and predicts for a table with a gap.
func (p *page) readTheResult(newRows string) {
	p.wantText("#verdict", "predicts body mass")
	p.drawn("answers residuals relevance path")
	inputs := p.text(`[data-plot="relevance"] svg`)
	wantLacks(p.t, "the plot of the inputs", inputs, "island")
	wantContains(p.t, "the plot of the inputs", inputs, hostileName[:15]) // A long label is shortened.

	p.openTab("predict")
	p.drop(writeFile(p.t, "new.csv", newRows))
	p.wantText("#predictions", "beak length is missing")

	p.openTab("units")
	p.drawn("usage profile")
	p.wantText(".card", "The rows that excite it most")
}

func TestFromUploadToAnOpenedShareLink(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	table := strings.NewReplacer("beak depth", hostileName, "39.1", "n.d.").Replace(examples.Find("penguins").CSV())
	p.drop(writeFile(t, "penguins.csv", table))
	p.correctTheDataCheck()
	p.click("#fit")
	p.readTheResult(strings.Replace(table, "n.d.", "", 1))
	link := p.share()
	verdict := p.text("#verdict")
	p.wantText("#loopback", "this computer only")
	report := p.download("#report", "html")

	// After a restart, the link shows the same result, with no row and none of the owner's controls.
	s.restart(syscall.SIGTERM)
	reader := openBrowser(t)
	reader.visit(link)
	reader.drawn("usage profile")
	wantEqual(t, "the shared verdict", reader.text("#verdict"), verdict)
	reader.wantCount(".card .rows, .card svg circle, #share, img", 0)

	p.click(".link .danger")
	p.awaitGone(".link")
	s.stranger().want(404, "GET "+link, nil)

	// The saved file needs no server.
	s.stop(syscall.SIGTERM)
	reader.visit("file://" + report)
	plots := "relevance path surface regions territory tree usage profile"
	if strings.Contains(verdict, "sigmoid") { // The fit chooses its kinds of unit.
		plots += " ladder verdicts places costs radial"
	}
	reader.drawn(plots)
}

func TestASavedFileDrawsTheAuditOfItsSigmoids(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, examples.Find("penguins").CSV()) // With nothing found, no input would have a relevance.
	p.choose("#model", "mlp")
	p.choose(`[name="setting:units"]`, "2")
	p.click("#fit")
	p.click("#share")
	p.visit("file://" + p.download("#report", "html"))
	p.drawn("relevance surface regions territory tree usage profile ladder verdicts places costs radial")
}

func TestLookingInsideAResult(t *testing.T) {
	t.Parallel()
	p := openBrowser(t)
	s := startServer(t)
	for _, example := range []struct{ name, plots string }{
		{"classes", "surface regions calibration confusion relevance path"},
		{"curve", "curve answers residuals path"},
		{"surface", "surface regions answers residuals relevance path"},
	} {
		p.visit(s.url)
		p.fitExample(example.name)
		p.drawn(example.plots)
	}

	// A unit that is switched off leaves the plot, and enters the address.
	p.click(`.chip[data-unit="2"]`)
	p.wantText("#cost", "Switching off takes")
	p.wantCount(`[data-plot="surface"] [data-unit="2"]`, 0)
	wantContains(t, "the address", p.on("body", "location.search"), "off=2")

	p.on(`.chip[data-unit="3"]`, `e.dispatchEvent(new Event("pointerover", {bubbles: true}))`)
	if p.count(`svg .lit[data-unit="3"]`) == 0 || p.count(`.lit:not([data-unit="3"])`) != 0 {
		t.Error("hovering should light that unit alone")
	}

	for format, start := range map[string]string{"svg": "<svg", "png": "\x89PNG", "csv": "east,north,prediction\n-10,-10,"} {
		button := `[data-plot="surface"] [aria-label$="` + strings.ToUpper(format) + `"]`
		wantPrefix(t, "the "+format, readFile(t, p.download(button, format)), start)
	}
	p.set(`.controls [name="y"]`, "east")
	p.drawn("curve answers residuals relevance path")

	const sizeOne = 0.13 // how far across the plot of sizes the smallest network is
	p.clickAt(`[data-plot="path"] svg`, sizeOne)
	p.wantText("#verdict", "A network of 1 sigmoid predicts")
	p.wantText("#verdict", "on new rows")
	p.wantCount(`[name="all_rows"]`, 0) // A cross-validated model has them all.
}

func TestAFitThatHeldRowsOutIsTrainedOnThemAllInOneClick(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, ripples(40))
	p.choose("#holdout", "25")
	p.click("#fit")
	p.wantText("#verdict", "10 held-out rows")
	p.click(`[name="all_rows"]`)
	p.wantText("#verdict", "40 training rows")
}

func TestCancellingAndTheWorkspace(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	p.drop(writeFile(t, "ripples.csv", ripples(4000)))
	p.set(`[name="setting:networks"]`, "64")
	p.click("#fit")
	p.until(`document.querySelector("#found i") && document.querySelector("#fraction").value > 0`)
	p.drawn("growth")
	p.click("#cancel")
	p.wantText(".lead", "was cancelled")

	p.visit(s.url + "/workspace")
	p.click("#runs summary")
	p.set(`#runs [name="name"]`, "First try")
	p.click("#runs .rename button")
	p.wantText("#runs a", "First try")
	p.click("#transfer")
	link := p.value("#secret input")

	second := openBrowser(t)
	second.visit(s.url)
	second.fitExample("curve")
	second.await("#verdict")
	second.visit(link)
	second.wantText("#replaces", "already has")
	second.click("#enter")
	second.wantText("#runs a", "First try")
	s.stranger().want(403, "GET "+link, nil)
	second.on("body", "window.confirm = () => true")
	second.click("#datasets .danger")
	second.wantText(".lead", "will be kept here")
}

func TestPublishedTablesReachASecondBrowserAfterARestart(t *testing.T) {
	t.Parallel()
	testenv.Data(t, "")
	p := openBrowser(t)
	s := startServer(t)
	verdicts := map[string]string{}
	for _, name := range []string{"energy", "pumadyn-8nh", "sonar", "hepatitis"} {
		p.visit(s.url)
		p.drop(testenv.Data(t, name+".csv"))
		p.click("#fit")
		p.openTab("units")
		p.drawn("usage profile")
		p.openTab("regions")
		p.drawn("surface regions territory tree stage timeline")
		link := p.share()
		verdicts[link] = p.text("#verdict")
	}
	s.restart(syscall.SIGTERM)
	second := openBrowser(t)
	for link, verdict := range verdicts {
		second.visit(link)
		second.drawn("surface regions territory tree stage timeline")
		second.wantText("#verdict", verdict)
	}
}
