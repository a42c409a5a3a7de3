package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	longInput  = "Concentration_of_dissolved_organic_carbon_measured_at_station_"
	longTarget = "Observed_response_after_twelve_weeks_of_exposure_to_the_treatment"
	longClass  = "Iris-like response to the treatment of the "
)

// awkwardTable has long names that begin alike, and inputs that are tiny, or large and close together.
func awkwardTable(target func(a, b float64) string) string {
	rng := rand.New(rand.NewPCG(1, 2))
	lines := []string{longInput + "north," + longInput + "south,c," + longTarget}
	for range 90 {
		a := rng.Float64()
		b := rng.Float64()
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

func tinyTarget(a, b float64) string { return fmt.Sprintf("%.4e", (math.Sin(5*a)+b)*1e-12) }

func longClassTarget(a, b float64) string {
	ordinals := []string{"first", "second", "third"}
	return longClass + ordinals[int(1.5*(a+b))] + " kind"
}

// wantLabelsFit opens a run's tabs on a desktop and on a phone. It ends on the Fit tab, on the phone.
func (p *page) wantLabelsFit(run string) {
	for _, width := range []int64{desktopWidth, phoneWidth} {
		p.setWidth(width)
		for _, tab := range []string{"predict", "units", "regions", "fit"} {
			p.visit(run + "?tab=" + tab)
			p.redrawn()
			what := fmt.Sprintf("%s at %d", tab, width)
			wantEqual(p.t, "the clashes of "+what, p.on("html", clashes), "")
			p.wantFitsItsWindow(what)
		}
	}
}

func TestLongNamesAndTinyNumbersFitTheirPlotsAndAPhone(t *testing.T) {
	t.Parallel()
	p := openBrowser(t)
	s := startServer(t)
	for _, target := range []func(a, b float64) string{tinyTarget, longClassTarget} {
		p.visit(s.url)
		p.drop(writeFile(t, "awkward.csv", awkwardTable(target)))
		p.click("#fit")
		p.await("#verdict")
		p.wantLabelsFit(p.address())
	}

	// A shortened name keeps the part that tells it from the others.
	wantLabels := func(plot string, words ...string) {
		t.Helper()
		wantContains(t, "the labels of "+plot, p.text(`[data-plot="`+plot+`"] svg`), words...)
	}
	wantLabels("relevance", "north", "south")
	wantLabels("confusion", "first", "second", "third")
	p.openTab("regions")
	wantLabels("surface", "first", "second", "third")
	wantLabels("tree", "firs", "seco", "thir")
}

func TestATargetNamedLikeAHeadingOfTheTreeLeavesThatHeading(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, strings.Replace(ripples(60), ",y\n", ",Rows\n", 1))
	p.click("#fit")
	p.openTab("regions")
	const headings = `[...e.querySelectorAll("text")].slice(0, 4).map(text => text.textContent)`
	wantEqual(t, "the headings", p.on(`[data-plot="tree"] svg`, headings), "Region,Rows,Rows,Carried by")
}

func TestEveryTickOfALogarithmicAxisHasItsLabel(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, ripples(60))
	p.choose("#model", "hybrid")
	p.click("#fit")
	p.await(`[data-plot="path"] svg`)
	const blankLabels = `[...e.querySelectorAll("g[font-variant]")].map(axis =>
		[...axis.children].filter(label => !label.textContent).length)`
	wantEqual(t, "the blank labels on each axis", p.on(`[data-plot="path"] svg`, blankLabels), "0,0")
}
