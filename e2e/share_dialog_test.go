package e2e

import (
	"testing"
)

// visibleDownload is whichever download the share dialog offers at the moment.
func (p *page) visibleDownload() string {
	return p.on("#share-choice", `[...e.querySelectorAll("a[download]")]
		.filter(link => link.checkVisibility()).map(link => "#" + link.id)`)
}

func TestWhatIsSharedFollowsTheCheckboxAndNotTheServer(t *testing.T) {
	t.Parallel()
	const headingOfRows = "The rows that excite it most"
	p, between := openHomeThroughRelay(t)
	p.fitExample("curve")
	p.click("#share")
	p.click("#include_data")

	// The answer to a link with the data arrives after the box has been unticked.
	held := between.hold("/shares")
	p.click("#create-link")
	held.await()
	withData := p.download(p.visibleDownload(), "html")
	wantContains(t, "the file with the box ticked", readFile(t, withData), headingOfRows)
	removeFile(t, withData)
	p.click("#include_data")
	withoutData := p.download(p.visibleDownload(), "html")
	wantLacks(t, "the file with the box unticked", readFile(t, withoutData), headingOfRows)

	held.release()
	p.wantText(".link", "With the data")
	wantEqual(t, "the box is ticked after the late answer", p.on("#include_data", "e.checked"), "false")
	wantEqual(t, "the download after the late answer", p.visibleDownload(), "#report")
	p.click("#create-link")
	p.wantText("#share-links", "Without the data")
}

func TestAModelThatHoldsRowsIsOfferedOnlyWithTheData(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.drop(writeFile(t, "ripples.csv", ripples(60)))
	p.set("#model", "knn")
	p.click("#fit")
	p.click("#share")
	p.wantText("#needs-data", "only with the data")
	const offers = `[...e.querySelectorAll("a, button")].filter(offer => offer.checkVisibility()).length`
	wantEqual(t, "the things offered without the data", p.on("#share-choice", offers), "0")
	p.click("#include_data")
	p.click("#create-link")
	p.wantText(".link", "With the data")
}
