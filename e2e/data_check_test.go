package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// splitRipples is a small table with a split column after its target.
func splitRipples() string {
	lines := strings.Split(ripples(40), "\n")
	lines[0] += ",part"
	for i := range lines[1:] {
		lines[i+1] += []string{",train", ",train", ",test"}[i%3]
	}
	return strings.Join(lines, "\n")
}

// openDataCheck uploads a table through a relay, and chooses a model that is quick to fit.
func openDataCheck(t *testing.T, table string) (*page, *relay) {
	t.Helper()
	between, p := startRelay(t, startServer(t)), openBrowser(t)
	p.visit(between.url)
	p.drop(writeFile(t, "ripples.csv", table))
	p.choose("#model", "linear")
	return p, between
}

// choose changes a field, and waits for the redraw.
func (p *page) choose(selector, value string) {
	p.set(selector, value)
	p.redrawn()
}

func (p *page) redrawn() { p.until(`!document.querySelector(".stale")`) }

func (p *page) wantValues(want map[string]string) {
	p.t.Helper()
	for selector, value := range want {
		if got := p.on(selector, "e.value"); got != value {
			p.t.Errorf("%s is %q, want %q", selector, got, value)
		}
	}
}

// typeInto presses real keys, after a click in the field.
func (p *page) typeInto(selector, keys string) {
	p.click(selector)
	p.on(selector, "e.select()")
	p.do(chromedp.KeyEvent(keys))
}

func (p *page) mouse(action input.DispatchMouseEventType, x, y float64) {
	p.do(chromedp.MouseEvent(action, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (p *page) fittedInputs() string {
	p.click("#print")
	inputs, _, _ := strings.Cut(p.text("#method"), ".")
	return strings.TrimSpace(inputs)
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
	if inputs := p.fittedInputs(); inputs != "The inputs are c" {
		t.Error(inputs)
	}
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
	x, y := p.locate("#compare", 0.5)
	p.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	const answers = `performance.getEntriesByType("resource").length`
	before := p.on("body", answers)
	held.release()
	p.until("%s > %s", answers, before)
	p.mouse(input.DispatchMouseEventTypeMouseReleased, x, y)
	p.until(`location.pathname.startsWith("/studies/")`)
}

func TestARedrawLeavesALaterRefusalStanding(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40))
	held := between.hold("/reading")
	p.set("#seed", "many")
	held.await()
	p.click("#fit")
	p.expected = append(p.expected, "422")
	p.wantText(".launch .error", "seed must be")
	held.release()
	p.redrawn()
	p.wantText(".launch .error", "seed must be")
	p.choose("#seed", "3")
	if message := p.text(".launch .error"); message != "" {
		t.Errorf("a mended form still says %q", message)
	}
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
	detours := [][3]string{{"#delimiter", "pipe", ""}, {"#header", "-1", ""}, {"#model", "linear", "hybrid"}, {"#split", "", "part"}}
	for _, detour := range detours {
		p.choose(detour[0], detour[1])
		p.choose(detour[0], detour[2])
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
	if problems, menu := p.count(".columns .problem"), p.text(`[name="type:a"] :checked`); problems != "0" || menu != "automatic: number" {
		t.Errorf("%s problems, and the menu says %q", problems, menu)
	}
}

func TestTheDataCheckOpensAsARunHadIt(t *testing.T) {
	t.Parallel()
	p, _ := openDataCheck(t, splitRipples())
	check := p.on("body", "location.origin + location.pathname")
	choices := [][2]string{
		{"#model", "knn"}, {`[name="setting:k"]`, "3"}, {"#target", "b"}, {`[name="type:a"]`, "ignore"},
		{"#split", ""}, {"#holdout", "7"}, {"#seed", "5"}, {"#missing", "-999"},
	}
	want := map[string]string{`[name="type:c"]`: ""}
	for _, choice := range choices {
		p.choose(choice[0], choice[1])
		want[choice[0]] = choice[1]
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
	if inputs := p.fittedInputs(); inputs != "The inputs are c, y" {
		t.Error(inputs)
	}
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
	if fits := between.posts("/runs"); fits != 0 {
		t.Errorf("Enter started %d single fits", fits)
	}
}

func TestChangesToADatasetThatArriveTogetherAllHold(t *testing.T) {
	t.Parallel()
	const columns = 24
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	table := strings.Join(names, ",") + strings.Repeat("\n1"+strings.Repeat(",2", columns-1), 500)
	c := startServer(t).newClient()
	dataset := "/api/v1/datasets/" + c.want(201, "POST /api/v1/datasets", file{content: table}).field("id")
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
	got := c.want(200, "GET "+dataset, nil)
	if len(got.json["types"].(object)) != columns || got.field("name") != "Renamed" || !strings.Contains(got.field("reading"), "-999") {
		t.Errorf("the dataset is %s, read with %s, with the types %s", got.field("name"), got.field("reading"), got.field("types"))
	}
	disposition := c.want(200, "GET "+dataset+"/file", nil).header.Get("Content-Disposition")
	if !strings.HasSuffix(disposition, "Renamed.csv") {
		t.Errorf("its file comes as %s", disposition)
	}
}

func TestATypeWaitsForItsColumnToReturn(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	id := c.want(201, "POST /api/v1/datasets", file{content: ripples(40)}).field("id")
	patch := "PATCH /api/v1/datasets/" + url.PathEscape(id)
	c.want(200, patch, object{"types": object{"a": "ignore"}})
	if types := c.want(200, patch, object{"reading": object{"header": -1}}).field("types"); types != "map[]" {
		t.Errorf("without a column a, the types are %s", types)
	}
	if types := c.want(200, patch, object{"reading": object{}}).field("types"); types != "map[a:ignore]" {
		t.Errorf("with the column back, the types are %s", types)
	}
	if types := c.want(200, patch, object{"types": object{"a": ""}}).field("types"); types != "map[]" {
		t.Errorf("after the choice is withdrawn, the types are %s", types)
	}
}

func TestEnterPressedTwiceStartsOneFit(t *testing.T) {
	t.Parallel()
	p, between := openDataCheck(t, ripples(40))
	p.click("#settings summary")
	held := between.hold("/runs")
	p.typeInto("#seed", "3\r\r")
	held.await()
	held.release()
	p.text("#verdict")
	if fits := between.posts("/runs"); fits != 1 {
		t.Errorf("%d fits were started", fits)
	}
}
