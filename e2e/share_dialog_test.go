package e2e

import (
	"os"
	"strings"
	"testing"
)

// visibleDownload is whichever download the share dialog offers at the moment.
func (p *page) visibleDownload() string {
	return p.on("#share-choice", `[...e.querySelectorAll("a[download]")].filter(a => a.checkVisibility()).map(a => "#" + a.id)`)
}

func TestWhatIsSharedFollowsTheCheckboxAndNotTheServer(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	between, p := startRelay(t, s), openBrowser(t)
	p.visit(between.url)
	p.click(`[action="/examples/curve"] button`)
	p.click("#share")
	p.click("#include_data")

	// The answer to a link with the data arrives after the box has been unticked.
	held := between.hold("/shares")
	p.click("#create-link")
	held.await()
	withData := p.download(p.visibleDownload(), "html")
	if !strings.Contains(readFile(t, withData), "The rows that excite it most") {
		t.Error("with the box ticked, the file should hold rows")
	}
	if err := os.Remove(withData); err != nil {
		t.Fatal(err)
	}
	p.click("#include_data")
	if report := readFile(t, p.download(p.visibleDownload(), "html")); strings.Contains(report, "The rows that excite it most") {
		t.Error("with the box unticked, the file holds rows")
	}
	held.release()
	p.wantText(".link", "With the data")
	if ticked := p.on("#include_data", "e.checked"); ticked != "false" || p.visibleDownload() != "#report" {
		t.Error("a late answer ticked the box again")
	}
	p.click("#create-link")
	p.wantText("#share-links", "Without the data")
}

func TestAModelThatHoldsRowsIsOfferedOnlyWithTheData(t *testing.T) {
	t.Parallel()
	s, p := startServer(t), openBrowser(t)
	p.visit(s.url)
	p.drop(writeFile(t, "ripples.csv", ripples(60)))
	p.set("#model", "knn")
	p.click("#fit")
	p.click("#share")
	p.wantText("#needs-data", "only with the data")
	const offers = `[...e.querySelectorAll("a, button")].filter(offer => offer.checkVisibility()).length`
	if count := p.on("#share-choice", offers); count != "0" {
		t.Errorf("%s things are offered without the data", count)
	}
	p.click("#include_data")
	p.click("#create-link")
	p.wantText(".link", "With the data")
}
