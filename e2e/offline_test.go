package e2e

import (
	"net/http"
	"testing"
)

func (p *page) wantServerFound() {
	p.t.Helper()
	p.until(`!document.querySelector("#connection").textContent`)
}

func (p *page) wantServerLost() {
	p.t.Helper()
	p.wantText("#connection", "is lost")
}

// cutOff is a browser behind a relay. Its console may report any number of requests that failed.
func cutOff(t *testing.T) (*page, *relay) {
	t.Helper()
	between := startRelay(t, startServer(t))
	p := openBrowser(t)
	p.tolerated = failedRequest
	return p, between
}

func TestTheExplorerWithdrawsItsFiguresWhileTheServerIsLost(t *testing.T) {
	t.Parallel()
	p, between := cutOff(t)
	p.visit(between.url + "/explore")
	p.wantText(`.dock [data-fact="c"]`, "0.135")
	p.wantText(`.dock [data-fact="lambda"]`, "2")

	between.cut()
	p.slide("theta", "-6")
	p.wantServerLost()
	p.wantText(`.dock [data-fact="c"]`, "…")
	p.await("#cut.stale")
	p.slide("norm", "3")

	between.restore()
	p.wantText(`.dock [data-fact="c"]`, "20.1")
	p.wantText(`.dock [data-fact="lambda"]`, "1.5")
	p.awaitGone("#cut.stale")
	p.wantServerFound()

	between.divert("", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	p.slide("theta", "-3")
	p.wantText(".dock .error", "busy")
	p.wantText(`.dock [data-fact="c"]`, "…")
	between.restore()
	p.until(`document.querySelector('.dock [data-fact="c"]').textContent === "1" &&
		!document.querySelector(".dock .error").textContent`)
}

func TestThePlaygroundMarksPlotsThatAreNotOfItsSetup(t *testing.T) {
	t.Parallel()
	p, between := cutOff(t)
	const current = `document.querySelector("[data-player]:not(.stale) svg")`
	p.visit(between.url + "/playground?formula=x&rows=10&units=1")
	p.until(current)

	p.set(`[name="formula"]`, "x > 0")
	p.wantText("#playground .error", "A comparison is not a number")
	p.wantText(".stale #earlier", "still show the previous one")

	between.cut()
	p.set(`[name="formula"]`, "x*x")
	p.wantServerLost()
	p.wantText(".stale #earlier", "previous setup")
	between.restore()
	p.until(current)
	p.wantServerFound()
}

func TestTheDataCheckAndTheSliceCatchUpWhenTheServerReturns(t *testing.T) {
	t.Parallel()
	p, between := cutOff(t)
	p.visit(between.url)
	p.drop(writeFile(t, "ripples.csv", ripples(40)))
	p.choose("#model", "linear")
	between.cut()
	p.set(`[name="type:a"]`, "ignore")
	p.wantServerLost()
	between.restore()
	p.wantText(".columns .ignored", "you left it out")
	p.wantServerFound()

	p.click("#fit")
	p.await("#slice h2")
	between.cut()
	p.set(`.controls [name="x"]`, "c")
	p.set(`.controls [name="y"]`, "c")
	p.wantServerLost()
	p.await("#slice.stale")
	between.restore()
	p.wantText("#slice:not(.stale) h2", "along c")
	p.wantServerFound()
}
