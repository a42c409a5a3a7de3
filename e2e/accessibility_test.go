package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"basislab/experiments/examples"
	"basislab/experiments/views"
)

func (p *page) setColourScheme(scheme string) {
	p.t.Helper()
	media := emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media); err != nil {
		p.t.Fatal(err)
	}
}

// seriousFaults runs axe-core, given as its source, and lists the serious and critical faults that it finds.
func (p *page) seriousFaults(axe string) string {
	p.on("body", "{"+axe+`;
		const serious = fault => ["serious", "critical"].includes(fault.impact);
		const describe = fault => fault.id + " at " + fault.nodes.slice(0, 3).map(node => node.target);
		axe.run({resultTypes: ["violations"]}).then(result => {
			window.faults = result.violations.filter(serious).map(describe);
		});
	}`)
	p.until("window.faults")
	return p.on("body", "faults")
}

func TestNoPageHasASeriousFaultOfAccessOrOverflowsAPhone(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("axe-core is not installed; run npm ci")
	}
	p, s := openHome(t)
	p.fitExample("penguins")
	p.wantText("#verdict", "A network")
	run := p.on("body", "location.pathname")
	dataset := p.on(`a[href^="/datasets/"]`, "e.pathname")
	pages := []string{
		"/", "/explore", "/playground", "/import", "/workspace", "/reference",
		"/reproductions", "/reproductions/memo-table1", "/reproductions/memo-figures", "/reproductions/prbfn-classification",
		dataset, run + "/preview", run + "/print", run + "?tab=predict", run + "?tab=export",
	}
	for _, table := range []string{patients(), ratings()} { // One has a group, and the other raises a question.
		p.visit(s.url)
		p.drop(writeFile(t, "table.csv", table))
		pages = append(pages, p.on("#check", "location.pathname"))
	}
	for _, network := range examples.Networks {
		p.visit(s.url)
		p.fitExample(network.Name)
		pages = append(pages, p.on("#finding", "location.pathname + location.search"))
	}
	for _, tab := range views.Tabs {
		pages = append(pages, run+"?tab="+tab.Name)
	}
	for scheme, width := range map[string]int64{"light": desktopWidth, "dark": phoneWidth} {
		p.setWidth(width)
		p.setColourScheme(scheme)
		for _, page := range pages {
			p.visit(s.url + page)
			what := fmt.Sprintf("%s, %s at %d", page, scheme, width)
			wantEqual(t, "the faults of "+what, p.seriousFaults(string(axe)), "")
			p.wantFitsItsWindow(what)
		}
	}
}
