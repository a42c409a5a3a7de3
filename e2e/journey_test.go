package e2e

import (
	"strings"
	"syscall"
	"testing"

	"basislab/experiments/examples"
	"basislab/internal/testenv"
)

// share makes a link from the page as it stands.
func (p *page) share() string {
	p.click("#share")
	p.click("#create-link")
	return p.on(".link input", "e.value")
}

func TestFromUploadToAnOpenedShareLink(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	const hostile = `<img src=x onerror=alert(1)>`
	table := writeFile(t, "penguins.csv", strings.NewReplacer("beak depth", hostile, "39.1", "n.d.").Replace(examples.Find("penguins").CSV()))
	p.visit(s.url)
	p.drop(table)
	p.wantText(".columns .problem", `Line 3, column "beak length"`)

	// A refused form keeps what was typed.
	p.click("#settings summary")
	p.set("#seed", "12")
	p.click("#fit")
	p.wantText(".launch .error", `"n.d." is not a number`)
	p.expected = append(p.expected, "422")
	p.set("#missing", "n.d.")
	p.until(`!document.querySelector(".columns .problem")`)
	p.set(`[name="type:island"]`, "ignore")
	p.wantText(".columns .ignored", "island")
	if seed, open := p.on("#seed", "e.value"), p.on("#settings", "e.open"); seed != "12" || open != "true" {
		t.Errorf("the seed is %q, and the settings are open: %s", seed, open)
	}

	p.click("#fit")
	p.wantText("#verdict", "predicts body mass")
	p.drawn("answers residuals relevance path")
	if inputs := p.text(`[data-plot="relevance"] svg`); strings.Contains(inputs, "island") || !strings.Contains(inputs, hostile[:15]) {
		t.Errorf("the inputs are %s", inputs)
	}
	p.click(`.tabs a[href$="predict"]`)
	p.drop(writeFile(t, "new.csv", strings.Replace(readFile(t, table), "n.d.", "", 1)))
	p.wantText("#predictions", "beak length is missing")
	p.click(`.tabs a[href$="units"]`)
	p.drawn("usage profile")
	p.wantText(".card", "The rows that excite it most")
	link, verdict := p.share(), p.text("#verdict")
	p.wantText("#loopback", "this computer only")
	report := p.download("#report", "html")

	s.restart(syscall.SIGTERM)
	second := openBrowser(t)
	second.visit(link)
	second.drawn("usage profile")
	if second.text("#verdict") != verdict || second.count(".card .rows, .card svg circle, #share, img") != "0" {
		t.Error("the link should show the same result, with no row and no owner's controls")
	}
	p.click(".link .danger")
	p.until(`!document.querySelector(".link")`)
	s.stranger().want(404, "GET "+link, nil)

	s.stop(syscall.SIGTERM)
	second.visit("file://" + report)
	plots := "relevance path surface regions territory tree usage profile"
	if strings.Contains(verdict, "sigmoid") { // the fit chooses its kinds of unit
		plots += " places costs radial"
	}
	second.drawn(plots)
}

func TestASavedFileDrawsTheAuditOfItsSigmoids(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, ripples(60))
	p.choose("#model", "mlp")
	p.choose(`[name="setting:units"]`, "2")
	p.click("#fit")
	p.click("#share")
	p.visit("file://" + p.download("#report", "html"))
	p.drawn("relevance surface regions territory tree usage profile places costs radial")
}

func TestLookingInsideAResult(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	for _, c := range [][2]string{
		{"classes", "surface regions confusion relevance path"}, {"curve", "curve answers residuals path"}, {"surface", "surface regions answers residuals relevance path"},
	} {
		p.visit(s.url)
		p.click(`[action="/examples/` + c[0] + `"] button`)
		p.drawn(c[1])
	}
	p.click(`.chip[data-unit="2"]`)
	p.wantText("#cost", "Switching off takes")
	if p.count(`[data-plot="surface"] [data-unit="2"]`) != "0" || !strings.Contains(p.on("body", "location.search"), "off=2") {
		t.Error("a unit that is switched off should leave the plot, and enter the address")
	}
	p.on(`.chip[data-unit="3"]`, `e.dispatchEvent(new Event("pointerover", {bubbles: true}))`)
	if p.count(`svg .lit[data-unit="3"]`) == "0" || p.count(`.lit:not([data-unit="3"])`) != "0" {
		t.Error("hovering should light that unit alone")
	}
	for format, want := range map[string]string{"svg": "<svg", "png": "\x89PNG", "csv": "east,north,prediction\n-10,-10,"} {
		if got := readFile(t, p.download(`[data-plot="surface"] [aria-label$="`+strings.ToUpper(format)+`"]`, format)); !strings.HasPrefix(got, want) {
			t.Errorf("the %s starts with %.40q", format, got)
		}
	}
	p.set(`.controls [name="y"]`, "east")
	p.drawn("curve answers residuals relevance path")

	p.clickAt(`[data-plot="path"] svg`, 0.13)
	p.wantText("#verdict", "A network of 1 sigmoid predicts")
	p.click(`[name="all_rows"]`)
	p.wantText("#verdict", "1000 training rows")
}

func TestCancellingAndTheWorkspace(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	p.visit(s.url)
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
	link := p.on("#secret input", "e.value")

	second := openBrowser(t)
	second.visit(s.url)
	second.click(`[action="/examples/curve"] button`)
	second.text("#verdict")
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
	p, s, verdicts := openBrowser(t), startServer(t), map[string]string{}
	for _, name := range []string{"energy", "pumadyn-8nh", "sonar", "hepatitis"} {
		p.visit(s.url)
		p.drop(testenv.Data(t, name+".csv"))
		p.click("#fit")
		p.click(`.tabs a[href$="units"]`)
		p.drawn("usage profile")
		p.click(`.tabs a[href$="regions"]`)
		p.drawn("surface regions territory tree stage timeline")
		verdicts[p.share()] = p.text("#verdict")
	}
	s.restart(syscall.SIGTERM)
	second := openBrowser(t)
	for link, verdict := range verdicts {
		second.visit(link)
		second.drawn("surface regions territory tree stage timeline")
		second.wantText("#verdict", verdict)
	}
}
