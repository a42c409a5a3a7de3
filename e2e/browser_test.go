package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// page is a tab in a browser of its own. An error on its console fails the test.
type page struct {
	t         *testing.T
	ctx       context.Context
	downloads string

	errors   []string
	expected []string
	// tolerated, if it is set, is part of the errors that may come any number of times.
	tolerated string
}

func openBrowser(t *testing.T) *page {
	t.Helper()
	names := []string{os.Getenv("BASISLAB_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 && os.Getenv("CI") != "" {
		t.Fatal("CI must have Chromium")
	} else if found < 0 {
		t.Skip("no Chromium on PATH or in BASISLAB_CHROMIUM")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[found]), chromedp.WindowSize(1280, 900), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	p, drained := &page{t: t, ctx: ctx, downloads: t.TempDir()}, make(chan struct{})
	messages := chromedp.Console(ctx)
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				p.errors = append(p.errors, message.Text)
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-drained
		if p.tolerated != "" {
			p.errors = slices.DeleteFunc(p.errors, func(text string) bool { return strings.Contains(text, p.tolerated) })
		}
		if !slices.EqualFunc(p.errors, p.expected, strings.Contains) {
			t.Errorf("the console shows %q, want %q", p.errors, p.expected)
		}
	})
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: p.downloads})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) visit(url string) { p.do(chromedp.Navigate(url)) }

// until waits for an expression to be true in a loaded page, across any navigation.
func (p *page) until(format string, args ...any) {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	eventually(p.t, expression, func() bool {
		holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && !document.querySelector(".htmx-swapping, .htmx-settling") && Boolean(`+expression+`)`))
		return holds
	})
}

// on waits for an element, and returns a script's value with that element as e.
func (p *page) on(selector, script string) string {
	p.t.Helper()
	p.until("document.querySelector(%q)", selector)
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](fmt.Sprintf("String((e => %s)(document.querySelector(%q)))", script, selector)))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

func (p *page) text(selector string) string { return p.on(selector, "e.textContent") }

func (p *page) count(selector string) string {
	return p.on("body", fmt.Sprintf("e.querySelectorAll(%q).length", selector))
}

// click presses the real mouse, so it fails on an element that is hidden or covered.
func (p *page) click(selector string) { p.clickAt(selector, 0.5) }

func (p *page) clickAt(selector string, across float64) {
	p.do(chromedp.MouseClickXY(p.locate(selector, across)))
}

// locate scrolls an element into view, and returns a point on its middle line.
func (p *page) locate(selector string, across float64) (x, y float64) {
	p.t.Helper()
	place := p.on(selector, fmt.Sprintf(`(e.scrollIntoView({block: "center"}), (b => [b.x + %v * b.width, b.y + b.height / 2].join(" "))(e.getBoundingClientRect()))`, across))
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		p.t.Fatal(err)
	}
	return x, y
}

func (p *page) set(selector, value string) {
	p.on(selector, fmt.Sprintf(`(e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true})))`, value))
}

func (p *page) drop(path string) { p.upload(".drop input", path) }

func (p *page) upload(selector, path string) {
	p.on(selector, "e")
	p.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// fetch returns what the browser's own workspace is served at a link.
func (p *page) fetch(link, suffix string) string {
	return p.on(link, fmt.Sprintf(`(r => (r.open("GET", e.pathname + %q, false), r.send(), r.responseText))(new XMLHttpRequest())`, suffix))
}

// drawn waits until every figure has its plot, and checks which they are.
func (p *page) drawn(want string) {
	p.t.Helper()
	const plots = `[...new Set([...document.querySelectorAll("[data-plot]")].map(f => f.querySelector(".canvas > svg") ? f.dataset.plot : "?"))].join(" ")`
	p.until("%s === %q", plots, want)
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

func (p *page) wantText(selector, want string) {
	p.t.Helper()
	p.until("document.querySelector(%q)?.textContent.includes(%q)", selector, want)
}
