package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const (
	longInput = "Concentration_of_dissolved_organic_carbon_measured_at_station_"
	longClass = "Iris-like response to the treatment of the "
)

// awkwardTable has long names that begin alike, and inputs that are tiny, or large and close together.
func awkwardTable(target func(a, b float64) string) string {
	rng := rand.New(rand.NewPCG(1, 2))
	lines := []string{longInput + "north," + longInput + "south,c,Observed_response_after_twelve_weeks_of_exposure_to_the_treatment"}
	for range 90 {
		a, b := rng.Float64(), rng.Float64()
		lines = append(lines, fmt.Sprintf("%.4e,%.3f,%.3f,%s", a*1e-9, 9192631770+5*b, rng.Float64(), target(a, b)))
	}
	return strings.Join(lines, "\n")
}

// clashes lists the texts of a plot's axes and legend that overprint one another, or leave the plot.
const clashes = `[...e.querySelectorAll(".canvas > svg")].flatMap(svg => {
	const frame = svg.getBoundingClientRect();
	const texts = [...svg.querySelectorAll(':scope > text, :scope > g[font-variant] text')]
		.filter(text => text.textContent && !text.getAttribute("transform")?.includes("rotate"))
		.map(text => ({text: text.textContent, box: text.getBoundingClientRect()}));
	const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 4 && b.top < a.bottom - 4;
	return texts.filter(({box}, i) => box.left < frame.left - 1 || box.right > frame.right + 1 ||
		texts.some((other, j) => j < i && overlap(box, other.box))).map(({text}) => svg.ariaLabel.slice(0, 20) + ": " + text);
})`

func TestLongNamesAndTinyNumbersFitTheirPlotsAndAPhone(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	tiny := func(a, b float64) string { return fmt.Sprintf("%.4e", (math.Sin(5*a)+b)*1e-12) }
	classes := func(a, b float64) string {
		return longClass + []string{"first", "second", "third"}[int(1.5*(a+b))] + " kind"
	}
	for _, target := range []func(a, b float64) string{tiny, classes} {
		p.visit(s.url)
		p.drop(writeFile(t, "awkward.csv", awkwardTable(target)))
		p.click("#fit")
		p.text("#verdict")
		run := p.on("body", "location.href")
		for _, width := range []int64{1280, 360} {
			p.do(chromedp.EmulateViewport(width, 800))
			for _, tab := range []string{"predict", "units", "regions", "fit"} {
				p.visit(run + "?tab=" + tab)
				p.redrawn()
				if faults := p.on("html", clashes+`.concat(e.scrollWidth > e.clientWidth ? "too wide" : [])`); faults != "" {
					t.Errorf("%s at %d: %s", tab, width, faults)
				}
			}
		}
	}
	inputs, matrix := p.text(`[data-plot="relevance"] svg`), p.text(`[data-plot="confusion"] svg`)
	p.click(`.tabs a[href$="regions"]`)
	for _, c := range []struct{ labels, want string }{
		{inputs, "north south"},
		{matrix, "first second third"},
		{p.text(`[data-plot="surface"] svg`), "first second third"},
		{p.text(`[data-plot="tree"] svg`), "firs seco thir"},
	} {
		for word := range strings.FieldsSeq(c.want) {
			if !strings.Contains(c.labels, word) {
				t.Errorf("no label has %q: %s", word, c.labels)
			}
		}
	}
}
