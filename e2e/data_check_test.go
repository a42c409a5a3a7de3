package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// splitRipples is a small table with a split column after its target.
func splitRipples() string {
	parts := []string{"train", "train", "test"}
	lines := strings.Split(ripples(40), "\n")
	lines[0] += ",part"
	rows := lines[1:]
	for i := range rows {
		rows[i] += "," + parts[i%len(parts)]
	}
	return strings.Join(lines, "\n")
}

// openDataCheck uploads a table through a relay, and chooses a model that is quick to fit.
func openDataCheck(t *testing.T, table string) (*page, *relay) {
	t.Helper()
	p, between := openHomeThroughRelay(t)
	p.drop(writeFile(t, "ripples.csv", table))
	p.choose("#model", "linear")
	return p, between
}

func (p *page) fittedInputs() string {
	p.click("#print")
	_, rest, _ := strings.Cut(p.text("#method"), "as a function of ")
	inputs, _, _ := strings.Cut(rest, ", with a")
	return inputs
}

func TestQuickChangesInTheDataCheckAllReachTheFit(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40))
	first := between.hold("/reading")
	p.set(`[name="type:a"]`, "ignore")
	first.await()
	second := between.hold("/reading")
	p.set(`[name="type:b"]`, "ignore")
	second.await()
	close(first.released)
	p.wantValues(map[string]string{`[name="type:a"]`: "ignore", `[name="type:b"]`: "ignore"})
	p.click("#fit")
	wantEqual(t, "the method", p.fittedInputs(), "c")
}

func TestARedrawTakesNeitherAnEditNorAClick(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40))
	p.click("#settings summary")
	held := between.hold("/reading")
	p.set(`[name="type:a"]`, "ignore")
	held.await()
	p.typeInto("#seed", "4")
	held.release()
	p.wantText(".columns .ignored", "you left it out")
	p.do(chromedp.KeyEvent("2"))
	p.wantValues(map[string]string{"#seed": "42"})

	// This answer adds fields above Compare, and arrives while that is pressed.
	p.click("#comparing summary")
	p.redrawn()
	held = between.hold("/reading")
	p.set("#model", "mlp")
	held.await()
	letGo := p.press("#compare")
	const answers = `performance.getEntriesByType("resource").length`
	before := p.on("body", answers)
	held.release()
	p.until("%s > %s", answers, before)
	letGo()
	p.until(`location.pathname.startsWith("/studies/")`)
}

func TestARedrawLeavesALaterRefusalStanding(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40))
	held := between.hold("/reading")
	p.set("#seed", "many")
	held.await()
	p.click("#fit")
	p.expectErrors("422")
	p.wantText(".launch .error", "seed must be")
	held.release()
	p.redrawn()
	p.wantText(".launch .error", "seed must be")
	p.choose("#seed", "3")
	wantEqual(t, "the error of a corrected form", p.text(".launch .error"), "")
}

func TestChoicesOutlastAnotherReadingModelOrSplit(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, splitRipples())
	want := map[string]string{"#target": "b", `[name="type:a"]`: "ignore", "#seed": "7", "#model": "hybrid", "#split": "part"}
	for selector, value := range want {
		p.choose(selector, value)
	}
	p.choose(`[name="setting:networks"]`, "2")
	want[`[name="setting:networks"]`] = "2"
	for _, detour := range []struct{ field, away, back string }{
		{"#delimiter", "pipe", ""},
		{"#header", "-1", ""},
		{"#model", "linear", "hybrid"},
		{"#split", "", "part"},
	} {
		p.choose(detour.field, detour.away)
		p.choose(detour.field, detour.back)
		p.wantValues(want)
	}
	p.do(chromedp.Reload())
	p.wantValues(want)
}

func TestTypesFollowTheReadingUnlessTheUserChoseThem(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, strings.Replace(ripples(40), "\n0.", "\nunknown,0.5,0.5,0.5\n0.", 1))
	held := between.hold("/reading")
	p.set("#header", "-1")
	held.await()
	p.set("#header", "")
	p.set("#missing", "unknown")
	held.release()
	p.redrawn()
	p.wantCount(".columns .problem", 0)
	wantEqual(t, "the menu", p.text(`[name="type:a"] :checked`), "automatic: number")
}

func TestTheDataCheckOpensAsARunHadIt(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, splitRipples())
	check := p.on("body", "location.origin + location.pathname")
	want := map[string]string{`[name="type:c"]`: ""}
	for _, choice := range []struct{ field, value string }{
		{"#model", "knn"},
		{`[name="setting:k"]`, "3"},
		{"#target", "b"},
		{`[name="type:a"]`, "ignore"},
		{"#split", ""},
		{"#holdout", "7"},
		{"#seed", "5"},
		{"#missing", "-999"},
	} {
		p.choose(choice.field, choice.value)
		want[choice.field] = choice.value
	}
	p.click("#fit")
	data := p.on("#data", "e.href")

	p.visit(check)
	p.choose(`[name="type:a"]`, "")
	p.choose(`[name="type:c"]`, "ignore")
	p.choose("#missing", "")
	p.visit(data)
	p.wantValues(want)
	p.click("#fit")
	wantEqual(t, "the method", p.fittedInputs(), "c and y")
}

func TestTheLineBesideFitFollowsTheHoldout(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, ripples(40))
	p.click("#settings summary")
	for keys, want := range map[string]string{"35": "testing on 35% of the rows", "0": "no row held out", "95": "from 0 to 90"} {
		p.typeInto("#holdout", keys)
		p.wantText("#plan", want)
	}
}

func TestEnterDoesWhatItsFieldIsFor(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40)+"\n-999,0.5,0.5,0.5")
	p.click("#reading summary")
	p.typeInto("#missing", "-999\r")
	p.wantText(".columns tbody .number", "1")
	p.click("#comparing summary")
	p.typeInto("#seeds", "1\r")
	p.until(`location.pathname.startsWith("/studies/")`)
	wantEqual(t, "the single fits that Enter started", between.posts("/runs"), 0)
}

func TestChangesToADatasetThatArriveTogetherAllHold(t *testing.T) {
	t.Parallel()
	const columns = 24
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	row := "\n1" + strings.Repeat(",2", columns-1)
	c := startServer(t).newClient()
	dataset := "/api/v1/datasets/" + c.upload(strings.Join(names, ",")+strings.Repeat(row, 500))
	changes := []object{{"name": "Renamed"}, {"reading": object{"missing": []string{"-999"}}}}
	for _, name := range names {
		changes = append(changes, object{"types": object{name: "category"}})
	}
	var together sync.WaitGroup
	for _, change := range changes {
		together.Go(func() {
			if got, err := c.try("PATCH "+dataset, change); err != nil || got.status != http.StatusOK {
				t.Errorf("%v: %v, %s", change, err, got.text)
			}
		})
	}
	together.Wait()

	got := c.get(dataset)
	wantEqual(t, "the number of chosen types", len(objectAt(got.json, "types")), columns)
	wantEqual(t, "the name", got.field("name"), "Renamed")
	wantContains(t, "the reading", got.field("reading"), "-999")
	disposition := c.get(dataset + "/file").header.Get("Content-Disposition")
	if !strings.HasSuffix(disposition, "Renamed.csv") {
		t.Errorf("its file comes as %s", disposition)
	}
}

func TestATypeWaitsForItsColumnToReturn(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	dataset := "/api/v1/datasets/" + c.upload(ripples(40))
	typesAfter := func(change object) string { return c.want(200, "PATCH "+dataset, change).field("types") }
	wantEqual(t, "the types as chosen", typesAfter(object{"types": object{"a": "ignore"}}), "map[a:ignore]")
	wantEqual(t, "the types without a column a", typesAfter(object{"reading": object{"header": -1}}), "map[]")
	wantEqual(t, "the types with the column back", typesAfter(object{"reading": object{}}), "map[a:ignore]")
	wantEqual(t, "the types after the choice is withdrawn", typesAfter(object{"types": object{"a": ""}}), "map[]")
}

func TestEnterPressedTwiceStartsOneFit(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40))
	p.click("#settings summary")
	held := between.hold("/runs")
	p.typeInto("#seed", "3\r\r")
	held.await()
	held.release()
	p.await("#verdict")
	wantEqual(t, "the fits that were started", between.posts("/runs"), 1)
}
