package e2e

import (
	"strings"
	"testing"
)

func TestTheSliceIsKeptAcrossTabsPrintAndASavedFile(t *testing.T) {
	t.Parallel()
	between, p := startRelay(t, startServer(t)), openBrowser(t)
	p.visit(between.url)
	p.click(`[action="/examples/surface"] button`)
	p.click(`.tabs a[href$="regions"]`)
	p.until(`document.querySelector("#replay figure")`)
	p.visit(p.share())

	// The links must not wait for the server to draw the new slice.
	const chosen = "along north"
	held := between.hold("/slice")
	p.set(`.controls [name="x"]`, "north")
	p.click(`.chip[data-unit="2"]`)
	held.await()
	if saved := readFile(t, p.download("#save", "html")); !strings.Contains(saved, chosen) || !strings.Contains(saved, "Switching off") {
		t.Error("the saved file has another slice")
	}
	p.click("#print")
	p.wantText(".sheet #slice h2", chosen)
	held.release()
	p.click("#back")
	p.click(`.tabs a[href$="units"]`)
	p.click(".card .chip")
	p.until(`location.search.includes("unit=")`)
	p.click(`.tabs a[href$="regions"]`)
	p.wantText("#slice h2", chosen)
	p.wantText("#cost", "Switching off")
}

func TestOnlyAClickAmongTheSizesStartsAFit(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	p.visit(s.url)
	p.click(`[action="/examples/curve"] button`)
	p.drawn("curve answers residuals path")
	p.on("#resize", `(window.submits = 0, e.requestSubmit = () => submits++)`)
	p.click(`[data-plot="path"] svg > text:last-of-type`)
	p.clickAt(`[data-plot="path"] svg`, 0.01)
	if submits := p.on("body", "submits"); submits != "0" {
		t.Errorf("clicks on the legend and the axis started %s fits", submits)
	}
	p.click(`[data-plot="path"] svg`)
	p.until("submits === 1")
}
