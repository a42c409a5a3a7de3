package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"basislab/experiments/explorer"
)

// awaitChoice waits until every section has been drawn for a choice, such as activation=relu, and has all its figures.
func (p *page) awaitChoice(choice string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll("[data-part]")].every(e => e.dataset.drawn?.split("&").includes(%q))`, choice)
	p.until(`[...document.querySelectorAll("[data-view], [data-fact]")].filter(e => e.checkVisibility())
		.every(e => e.dataset.view ? e.querySelector(".canvas > svg") : e.textContent !== "")`)
}

// shownText is what a reader can see of the explorer.
func (p *page) shownText() string { return p.on("#explorer", "e.innerText") }

func TestTheExplorerFollowsItsActivation(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	p.visit(s.url + "/explore?norm=4&theta=-3")
	p.awaitChoice("activation=sigmoid")
	p.on(`[name="activation"]`, "e.focus()")
	p.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.ArrowDown))
	p.awaitChoice("activation=relu")
	p.wantText(`[data-fact="reach"]`, "radius of support is 0.707")
	p.wantText(`[data-view="circle"] svg`, "the ReLU’s levels")
	wantLacks(t, "the ReLU's page", p.shownText(), "gap =", "constant scales\n", "biweight")
	p.wantDragChanges(`[data-view="circle"] [data-handle="θ"]`, "theta")
	p.slide("theta", "-5")
	p.locate(`[data-view="kernel"]`, middle)
	p.wantText(`[data-fact="reach"]`, "never on")

	p.until(`location.search.includes("activation=relu") && location.search.includes("theta=-5")`)
	p.visit(p.address())
	p.awaitChoice("activation=relu")
	if !strings.Contains(p.shownText(), "Epanechnikov") {
		t.Errorf("the address lost the ReLU: %s", p.shownText())
	}

	for _, name := range append(explorer.ActivationNames()[1:], "sigmoid") {
		p.slide("activation", name)
		p.awaitChoice("activation=" + name)
		p.wantCount(".temml-error", 0)
		wantLacks(t, "the page of "+name, p.on("#explorer", "e.innerHTML"), "NaN", "undefined")
	}
	p.wantText(`.dock [data-fact="c"]`, "2.72")
	p.until(`!location.search.includes("activation")`)
}

func TestTheExplorersCloudFollowsItsNormalisation(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	p.visit(s.url + "/explore?activation=gelu")
	p.awaitChoice("normalisation=layer")
	p.slide("gain", "-1.5")
	p.until(`document.querySelector("#folding").dataset.drawn.includes("gain=-1.5")`)
	wantEqual(t, "the rows' distance from the curve", p.text(`[data-fact="stray"]`), "0")
	p.slide("epsilon", "0.1")
	p.locate(`[data-view="folded"]`, middle)
	p.until(`document.querySelector('[data-fact="stray"]').textContent > 0.1`)
	p.slide("features", "256")
	p.wantText(`[data-fact="root"]`, "16")
	p.wantDragChanges(`[data-view="scaled"] .canvas`, "azimuth")

	p.slide("normalisation", "rms")
	p.awaitChoice("normalisation=rms")
	wantLacks(t, "the RMSNorm's page", p.shownText(), "onto one plane")
	p.until(`location.search.includes("normalisation=rms")`)
	rows := readFile(t, p.download(`[data-view="scaled"] .downloads button:last-child`, "csv"))
	wantEqual(t, "the rows of the download", len(column(t, rows, "x3")), 120)
}

func TestTheExplorerOfAnotherActivationIsAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("axe-core is not installed; run npm ci")
	}
	p, s := openHome(t)
	for scheme, width := range map[string]int64{"light": desktopWidth, "dark": phoneWidth} {
		p.setWidth(width)
		p.setColourScheme(scheme)
		for _, activation := range []string{"sigmoid", "softplus"} {
			p.visit(s.url + "/explore?normalisation=rms&activation=" + activation)
			p.awaitChoice("activation=" + activation)
			wantEqual(t, "the faults of "+activation+" in "+scheme, p.seriousFaults(string(axe)), "")
			p.wantFitsItsWindow(activation + " in " + scheme)
		}
	}
}
