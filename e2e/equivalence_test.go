package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"gonum.org/v1/gonum/floats"

	"basislab/experiments/examples"
)

const networks = "../models/importer/testdata/"

func column(t *testing.T, text, name string) (values []float64) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		value, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func TestImportAndConvertFromBothInterfaces(t *testing.T) {
	t.Parallel()
	c, folder := startServer(t).newClient(), t.TempDir()
	for _, name := range []string{"reg_std", "reg_l2"} {
		table, imported := networks+name+".csv", filepath.Join(folder, name)
		mustExecute(t, "import", networks+name+".onnx", "--inputs", "a,b,c,d", "--out", imported)
		original := column(t, mustExecute(t, "predict", imported, table), "prediction")
		if !floats.EqualApprox(original, column(t, readFile(t, table), "expected"), 1e-5) {
			t.Fatalf("%s predicts %v", name, original)
		}
		run := "/api/v1/runs/" + c.want(202, "POST /api/v1/imports", file{content: readFile(t, networks+name+".onnx"), data: readFile(t, table)}).field("id")
		c.await(run, "done")
		for _, form := range []string{"radial", "gaussian", "multiscale"} {
			mustExecute(t, "convert", imported, "--to", form, "--data", table, "--out", imported+form)
			got := column(t, mustExecute(t, "predict", imported+form, table), "prediction")
			converted := "/api/v1/runs/" + c.want(202, "POST "+run+"/conversions", object{"to": form}).field("id")
			report := c.await(converted, "done").json["summary"].(object)["conversion"].(object)
			largest := floats.Distance(got, original, math.Inf(1))
			if largest > report["bound"].(float64)+1e-9 || math.Abs(largest-report["measured"].(object)["largest"].(float64)) > 1e-9 {
				t.Errorf("%s as %s differs by %v, and the report is %v", name, form, largest, report)
			}
			if served := c.want(200, "POST "+converted+"/predictions", file{content: readFile(t, table)}).text; !floats.EqualApprox(column(t, served, "prediction"), got, 1e-9) {
				t.Errorf("%s as %s: the API and the command line differ", name, form)
			}
		}
		mustExecute(t, "convert", imported+"gaussian", "--to", "mlp", "--data", table, "--out", imported+"mlp")
		if !floats.EqualApprox(column(t, mustExecute(t, "predict", imported+"mlp", table), "prediction"), column(t, mustExecute(t, "predict", imported+"gaussian", table), "prediction"), 1e-5) {
			t.Errorf("%s: the Gaussians changed on their way back to sigmoids", name)
		}
	}
}

func TestFineTuningBringsAConversionCloser(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	run := c.queue(examples.Find("surface").CSV(), object{"target": "height", "model": "mlp", "settings": object{"units": 5}})
	held := c.await(run, "done").json["summary"].(object)["metrics"].(object)["linear"]
	summary := c.await("/api/v1/runs/"+c.want(202, "POST "+run+"/conversions", object{"to": "gaussian", "fine_tune": true}).field("id"), "done").json["summary"].(object)
	report := summary["conversion"].(object)
	if before, after := report["measured"].(object)["rms"].(float64), report["fine_tuned"].(object)["rms"].(float64); after > before/2 {
		t.Errorf("from %v to %v", before, after)
	}
	if fmt.Sprint(summary["metrics"].(object)["linear"]) != fmt.Sprint(held) {
		t.Error("the conversion was scored on other rows than its original")
	}
}

func TestAModelOfRowsIsSharedOnlyWithThem(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	run := c.queue(ripples(40), object{"target": "y", "model": "mlp", "settings": object{"init": "examples", "units": 4}})
	c.await(run, "done")
	for _, run := range []string{run, "/api/v1/runs/" + c.want(202, "POST "+run+"/conversions", object{"to": "radial"}).field("id")} {
		c.await(run, "done")
		c.want(422, "POST "+run+"/shares", nil)
		c.want(201, "POST "+run+"/shares", object{"include_data": true})
	}
}

func TestARefusedImportStoresNothing(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	for want, form := range map[string]file{
		"Relu":                   {content: readFile(t, networks+"relu.onnx"), data: "a,y\n1,2\n2,3\n"},
		"has 4 inputs":           {content: readFile(t, networks+"reg.onnx"), data: "a,y\n1,2\n2,3\n"},
		"of the network's class": {content: readFile(t, networks+"multi.onnx"), data: "a,b,c,d,y\n1,2,3,4,cat\n2,3,4,5,dog\n"},
	} {
		if got := c.want(422, "POST /api/v1/imports", form).text; !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
	if stored := c.want(200, "GET /api/v1/datasets", nil).field("items") + c.want(200, "GET /api/v1/runs", nil).field("items"); stored != "[][]" {
		t.Errorf("stored %s", stored)
	}
}

func TestTheEquivalenceNeedsNoKey(t *testing.T) {
	t.Parallel()
	c := startServer(t).stranger()
	got := c.want(200, "GET /api/v1/equivalence?w=3,4&theta=-7", nil)
	if gap := 1 / math.Pow(math.Sqrt(1+math.E*math.E)+math.E, 2); got.field("centre") != "[0.6 0.8]" || got.field("lambda") != "2.5" || got.field("log_c") != "2" || math.Abs(got.json["gap"].(float64)-gap) > 1e-15 {
		t.Errorf("got %s", got.text)
	}
	if steep := c.want(200, "GET /api/v1/equivalence?w=800,0&theta=0", nil); steep.field("log_c") != "-800" || steep.field("gap") != "1" {
		t.Errorf("got %s", steep.text)
	}
	for _, path := range []string{"equivalence?w=0,0", "equivalence?w=NaN,1", "equivalence?w=1&theta=Inf", "equivalence?w=1&theta=1,2", "explorer/scales?count=9", "explorer/cut?norm=NaN"} {
		if c.want(422, "GET /api/v1/"+path, nil).json == nil {
			t.Errorf("%s: the problem is not JSON", path)
		}
	}
}

// drag presses the mouse on an element, moves it, and lets go.
func (p *page) drag(selector string, dx, dy float64) {
	p.t.Helper()
	x, y := p.locate(selector, 0.5)
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+dx, y+dy, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x+dx, y+dy, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (p *page) slide(name, value string) {
	p.on(`[name="`+name+`"]`, fmt.Sprintf(`(e.scrollIntoView({block: "center"}), e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true})))`, value))
}

func TestTheExplorer(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	p.visit(s.url)
	p.until(`document.querySelectorAll(".preview .canvas > svg").length === 2`)
	p.visit(s.url + "/explore?norm=5&theta=-7")
	p.until(`document.querySelectorAll("[data-view] .canvas > svg").length === 16 && document.querySelector(".equation math")`)
	p.wantText(`.dock [data-fact="c"]`, "7.39")
	p.slide("theta", "-2")
	p.wantText(`.dock [data-fact="c"]`, "0.0498")
	p.slide("radius", "1.3")
	p.until(`document.querySelector('[data-fact="off"]').textContent > 0.1`)

	for _, c := range []struct{ from, changes string }{
		{`[data-view="circle"] [data-handle="θ"]`, "theta"}, {`[data-view="circle"] [data-handle="w"]`, "norm"},
		{`[data-view="sphere"] [data-handle="t"]`, "tilt"}, {`[data-view="sphere"] [data-handle="θ"]`, "theta"},
		{`[data-view="map"] .canvas`, "norm"}, {`[data-view="surface4"] .canvas`, "theta"},
	} {
		p.locate(c.from, 0.5)
		p.until(`document.querySelector(%q).closest("[data-part]").dataset.drawn === String(new URLSearchParams(new FormData(document.forms.explorer)))`, c.from)
		before := p.on(`[name="`+c.changes+`"]`, "e.value")
		p.drag(c.from, -14, 9)
		p.until(`document.forms.explorer[%q].value !== %q`, c.changes, before)
	}

	p.slide("count", "6")
	p.slide("scheme", "free")
	p.until(`document.querySelector('[data-fact="scales"]').textContent.split(",").length === 6 && document.querySelector("#scales").dataset.drawn.includes("free") && location.search.includes("free")`)
	address, epsilon := p.on("body", "location.href"), p.text(`[data-fact="epsilon"]`)
	p.visit(s.url)
	p.visit(address)
	p.wantText(`[data-fact="epsilon"]`, epsilon)
}

func TestFromANetworkToASharedAudit(t *testing.T) {
	t.Parallel()
	p, s := openBrowser(t), startServer(t)
	folder, _ := filepath.Abs(networks)
	upload := func(files ...string) {
		p.visit(s.url + "/import")
		for i, name := range files {
			p.do(chromedp.SetUploadFiles(`[name="`+[]string{"file", "data"}[i]+`"]`, []string{filepath.Join(folder, name)}))
		}
		p.click("#import")
		p.drawn("places costs radial")
	}
	upload("multi.onnx")
	p.wantText("#verdict", "without a table")
	p.click(`.tabs a[href$="regions"]`)
	p.drawn("surface regions territory tree")

	upload("reg_std.onnx", "reg_std.csv")
	p.wantText("#finding", "of 3 sigmoids")
	p.wantText(".card", "Line")
	audit, finding, second := p.on("body", "location.href"), p.text("#finding"), openBrowser(t)
	second.visit(p.share())
	second.drawn("places costs radial")
	if second.text("#finding") != finding || strings.Contains(second.text(".cards"), "Line") || second.count("#convert") != "0" {
		t.Error("the link should show the same audit, with no row and no owner's controls")
	}

	p.visit(audit)
	p.click("#convert button")
	p.wantText("#conversion", "It equals the original")
	p.click(`.tabs a[href$="units"]`)
	p.wantText(".card h2", "Radial sigmoid")

	p.visit(s.url)
	p.click(`[action="/examples/curve"] button`)
	p.click(`.tabs a[href$="equivalence"]`)
	audit = p.on("#race", "location.href")
	for _, c := range [][3]string{{"race", "trials race", "start has the lowest median error"}, {"stability", "trials stability", "Over 3 fits"}} {
		p.visit(audit)
		p.set("#"+c[0]+` [name="seeds"]`, "3")
		p.click("#" + c[0] + " button")
		p.until(`document.querySelector("#findings") && !document.querySelector("#cancel")`)
		p.drawn(c[1])
		p.wantText("#verdict", c[2])
	}
}
