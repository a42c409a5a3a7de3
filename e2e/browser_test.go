package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// page is a tab in a browser of its own. An error on its console fails the test.
type page struct {
	t         *testing.T
	ctx       context.Context
	downloads string

	errors []string
	// expected has a part of each error that the console must show, in order.
	expected []string
	// tolerated, if it is set, is part of the errors that may come any number of times.
	tolerated string
}

const (
	browserLifetime = 5 * time.Minute
	// failedRequest is how Chromium's console reports a request that failed.
	failedRequest = "Failed to load resource"

	// These are in CSS pixels.
	desktopWidth   = 1280
	phoneWidth     = 360
	windowHeight   = 900
	viewportHeight = 800
)

// launchChromium starts a browser that ends with the test, and returns the context that makes its tabs.
func launchChromium(t *testing.T) context.Context {
	t.Helper()
	chromium := findProgram(t, "Chromium", os.Getenv("BASISLAB_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.WindowSize(desktopWidth, windowHeight),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
	)
	ctx, cancel := context.WithTimeout(context.Background(), browserLifetime)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	return ctx
}

// collectErrors keeps the console's errors. The channel is closed once the tab has closed and all are in.
func (p *page) collectErrors() <-chan struct{} {
	drained := make(chan struct{})
	messages := chromedp.Console(p.ctx)
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				p.errors = append(p.errors, message.Text)
			}
		}
	}()
	return drained
}

func (p *page) checkErrors() {
	if p.tolerated != "" {
		p.errors = slices.DeleteFunc(p.errors, func(text string) bool { return strings.Contains(text, p.tolerated) })
	}
	if !slices.EqualFunc(p.errors, p.expected, strings.Contains) {
		p.t.Errorf("the console shows %q, want %q", p.errors, p.expected)
	}
}

func openBrowser(t *testing.T) *page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(launchChromium(t))
	p := &page{t: t, ctx: ctx, downloads: t.TempDir()}
	drained := p.collectErrors()
	t.Cleanup(func() {
		closeTab()
		<-drained
		p.checkErrors()
	})
	allowDownloads := browser.SetDownloadBehaviorParams{
		Behavior:     browser.SetDownloadBehaviorBehaviorAllow,
		DownloadPath: p.downloads,
	}
	if _, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, allowDownloads); err != nil {
		t.Fatal(err)
	}
	return p
}

// openHome starts a browser and a server, and opens the home page.
func openHome(t *testing.T) (*page, *server) {
	t.Helper()
	p := openBrowser(t)
	s := startServer(t)
	p.visit(s.url)
	return p, s
}

// openHomeThroughRelay is like [openHome], with a relay between the two.
func openHomeThroughRelay(t *testing.T) (*page, *relay) {
	t.Helper()
	between := startRelay(t, startServer(t))
	p := openBrowser(t)
	p.visit(between.url)
	return p, between
}

func (p *page) expectErrors(parts ...string) { p.expected = append(p.expected, parts...) }

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) visit(url string) { p.do(chromedp.Navigate(url)) }

func (p *page) address() string { return p.on("body", "location.href") }

func (p *page) setWidth(width int64) { p.do(chromedp.EmulateViewport(width, viewportHeight)) }

// until waits for an expression to be true in a loaded page, across any navigation.
func (p *page) until(format string, args ...any) {
	p.t.Helper()
	const settled = `document.readyState === "complete" && !document.querySelector(".htmx-swapping, .htmx-settling")`
	expression := fmt.Sprintf(format, args...)
	eventually(p.t, expression, func() bool {
		holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](settled+" && Boolean("+expression+")"))
		return holds
	})
}

// await waits for an element.
func (p *page) await(selector string) {
	p.t.Helper()
	p.until("document.querySelector(%q)", selector)
}

// awaitGone waits until there is no such element.
func (p *page) awaitGone(selector string) {
	p.t.Helper()
	p.until("!document.querySelector(%q)", selector)
}

// on waits for an element, and returns a script's value with that element as e.
func (p *page) on(selector, script string) string {
	p.t.Helper()
	p.await(selector)
	expression := fmt.Sprintf("String((e => %s)(document.querySelector(%q)))", script, selector)
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](expression))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

func (p *page) text(selector string) string { return p.on(selector, "e.textContent") }

func (p *page) value(selector string) string { return p.on(selector, "e.value") }

func (p *page) count(selector string) int {
	p.t.Helper()
	count, err := strconv.Atoi(p.on("body", fmt.Sprintf("e.querySelectorAll(%q).length", selector)))
	if err != nil {
		p.t.Fatal(err)
	}
	return count
}

// wantCount checks at once, without waiting, how many elements there are.
func (p *page) wantCount(selector string, want int) {
	p.t.Helper()
	wantEqual(p.t, "the number of "+selector, p.count(selector), want)
}

// middle is halfway across an element.
const middle = 0.5

// click presses the real mouse, so it fails on an element that is hidden or covered.
func (p *page) click(selector string) { p.clickAt(selector, middle) }

func (p *page) clickAt(selector string, across float64) {
	p.do(chromedp.MouseClickXY(p.locate(selector, across)))
}

func (p *page) openTab(name string) { p.click(`.tabs a[href$="` + name + `"]`) }

// fitExample starts one of the examples on the home page.
func (p *page) fitExample(name string) { p.click(`[action="/examples/` + name + `"] button`) }

// locate scrolls an element into view, and returns a point on its middle line.
func (p *page) locate(selector string, across float64) (x, y float64) {
	p.t.Helper()
	place := p.on(selector, fmt.Sprintf(`{
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + %v * box.width, box.y + box.height / 2].join(" ");
	}`, across))
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		p.t.Fatal(err)
	}
	return x, y
}

// press holds the mouse down on an element, and returns the function that lets go at the same point.
func (p *page) press(selector string) (letGo func()) {
	x, y := p.locate(selector, middle)
	p.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	return func() { p.mouse(input.DispatchMouseEventTypeMouseReleased, x, y) }
}

// drag presses the mouse on an element, moves it, and lets go.
func (p *page) drag(selector string, dx, dy float64) {
	p.t.Helper()
	x, y := p.locate(selector, middle)
	p.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+dx, y+dy, chromedp.ButtonLeft))
	p.mouse(input.DispatchMouseEventTypeMouseReleased, x+dx, y+dy)
}

func (p *page) mouse(action input.DispatchMouseEventType, x, y float64) {
	p.do(chromedp.MouseEvent(action, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// typeInto presses real keys, after a click in the field.
func (p *page) typeInto(selector, keys string) {
	p.click(selector)
	p.on(selector, "e.select()")
	p.do(chromedp.KeyEvent(keys))
}

// choose changes a field, and waits for the redraw.
func (p *page) choose(selector, value string) {
	p.set(selector, value)
	p.redrawn()
}

func (p *page) redrawn() { p.awaitGone(".stale") }

// slide moves the slider with a name.
func (p *page) slide(name, value string) {
	p.on(`[name="`+name+`"]`, fmt.Sprintf(`{
		e.scrollIntoView({block: "center"});
		e.value = %q;
		e.dispatchEvent(new Event("input", {bubbles: true}));
	}`, value))
}

func (p *page) set(selector, value string) {
	p.on(selector, fmt.Sprintf(`{
		e.value = %q;
		e.dispatchEvent(new Event("change", {bubbles: true}));
	}`, value))
}

func (p *page) drop(path string) { p.upload(".drop input", path) }

func (p *page) upload(selector, path string) {
	p.await(selector)
	p.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// share makes a link from the page as it stands.
func (p *page) share() string {
	p.click("#share")
	p.click("#create-link")
	return p.value(".link input")
}

// fetch returns what the browser's own workspace is served at a link.
func (p *page) fetch(link, suffix string) string {
	return p.on(link, fmt.Sprintf(`{
		const request = new XMLHttpRequest();
		request.open("GET", e.pathname + %q, false);
		request.send();
		return request.responseText;
	}`, suffix))
}

// drawn waits until every figure has its plot, and checks which they are.
func (p *page) drawn(want string) {
	p.t.Helper()
	const names = `[...document.querySelectorAll("[data-plot]")]
		.map(figure => figure.querySelector(".canvas > svg") ? figure.dataset.plot : "?")`
	p.until(`[...new Set(%s)].join(" ") === %q`, names, want)
}

// download clicks, and returns the path of the file that arrives.
func (p *page) download(selector, extension string) (path string) {
	p.t.Helper()
	p.click(selector)
	eventually(p.t, "a ."+extension+" download", func() bool {
		found, _ := filepath.Glob(filepath.Join(p.downloads, "*."+extension))
		path = strings.Join(found, "")
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	return path
}

func (p *page) wantValues(want map[string]string) {
	p.t.Helper()
	for selector, value := range want {
		wantEqual(p.t, selector, p.value(selector), value)
	}
}

// wantFitsItsWindow checks that the page does not scroll sideways.
func (p *page) wantFitsItsWindow(what string) {
	p.t.Helper()
	if p.on("html", "e.scrollWidth > e.clientWidth") != "false" {
		p.t.Errorf("%s is too wide", what)
	}
}

// wantText waits until an element has a text.
func (p *page) wantText(selector, want string) {
	p.t.Helper()
	p.until("document.querySelector(%q)?.textContent.includes(%q)", selector, want)
}
