package e2e

import (
	"testing"
)

func TestTheSliceIsKeptAcrossTabsPrintAndASavedFile(t *testing.T) {
	t.Parallel()
	p, between := openHomeThroughRelay(t)
	p.fitExample("surface")
	p.openTab("regions")
	p.await("#replay figure")
	p.visit(p.share())

	// The links must not wait for the server to draw the new slice.
	const chosen = "along north"
	held := between.hold("/slice")
	p.set(`.controls [name="x"]`, "north")
	p.click(`.chip[data-unit="2"]`)
	held.await()
	wantContains(t, "the saved file", readFile(t, p.download("#save", "html")), chosen, "Switching off")
	p.click("#print")
	p.wantText(".sheet #slice h2", chosen)
	held.release()

	p.click("#back")
	p.openTab("units")
	p.click(".card .chip")
	p.until(`location.search.includes("unit=")`)
	p.openTab("regions")
	p.wantText("#slice h2", chosen)
	p.wantText("#cost", "Switching off")
}

func TestOnlyAClickAmongTheSizesStartsAFit(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.fitExample("curve")
	p.drawn("curve answers residuals path")
	p.on("#resize", `{
		window.submits = 0;
		e.requestSubmit = () => submits++;
	}`)
	p.click(`[data-plot="path"] svg > text:last-of-type`)
	p.clickAt(`[data-plot="path"] svg`, 0.01)
	wantEqual(t, "the fits started by clicks on the legend and the axis", p.on("body", "submits"), "0")
	p.click(`[data-plot="path"] svg`)
	p.until("submits === 1")
}
