package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

func TestNoPageHasASeriousFaultOfAccessOrOverflowsAPhone(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("axe-core is not installed; run npm ci")
	}
	s, p := startServer(t), openBrowser(t)
	p.visit(s.url)
	p.click(`[action="/examples/penguins"] button`)
	p.wantText("#verdict", "A network")
	run, dataset := p.on("body", "location.pathname"), p.on(`a[href^="/datasets/"]`, "e.pathname")
	pages := []string{"/", "/explore", "/playground", "/import", "/workspace", "/reference", "/reproductions", "/reproductions/memo-table1",
		"/reproductions/memo-figures", "/reproductions/prbfn-classification", dataset, run + "/preview", run + "/print"}
	for tab := range strings.FieldsSeq("fit units regions equivalence predict export") {
		pages = append(pages, run+"?tab="+tab)
	}
	for scheme, width := range map[string]int64{"light": 1280, "dark": 360} {
		p.do(chromedp.EmulateViewport(width, 800))
		if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}); err != nil {
			t.Fatal(err)
		}
		for _, page := range pages {
			p.visit(s.url + page)
			p.on("body", "(() => { "+string(axe)+`; axe.run({resultTypes: ["violations"]}).then(r => window.faults = r.violations
				.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + " at " + v.nodes.slice(0, 3).map(n => n.target))) })()`)
			p.until("window.faults")
			if faults := p.on("html", `faults.concat(e.scrollWidth > e.clientWidth ? "too wide" : [])`); faults != "" {
				t.Errorf("%s, %s at %d: %s", page, scheme, width, faults)
			}
		}
	}
}
