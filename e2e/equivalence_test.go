package e2e

import (
	"encoding/csv"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/examples"
)

// networks is the folder of the networks that other programs wrote.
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

const (
	// float32Tolerance is for numbers that came through an ONNX file, or through a conversion and back.
	float32Tolerance = 1e-5
	// printedTolerance is for two computations of one number, of which one was printed.
	printedTolerance = 1e-9
)

// predict returns a model file's predictions for a table, from the command line.
func predict(t *testing.T, model, table string) []float64 {
	t.Helper()
	return column(t, mustExecute(t, "predict", model, table), "prediction")
}

// convert converts a model file on the command line, and returns the path of the new one.
func convert(t *testing.T, model, form, table string) string {
	t.Helper()
	converted := model + "-" + form
	mustExecute(t, "convert", model, "--to", form, "--data", table, "--out", converted)
	return converted
}

// wantReportHolds checks that a conversion's report gives the largest difference, and a bound on it.
func wantReportHolds(t *testing.T, what string, report object, original, converted []float64) {
	t.Helper()
	largest := floats.Distance(converted, original, math.Inf(1))
	bound := report["bound"].(float64)
	measured := objectAt(report, "measured")["largest"].(float64)
	if largest > bound+printedTolerance || math.Abs(largest-measured) > printedTolerance {
		t.Errorf("%s differs by %v, and the report is %v", what, largest, report)
	}
}

func TestImportAndConvertFromBothInterfaces(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	for _, name := range []string{"reg_std", "reg_l2"} {
		network := networks + name + ".onnx"
		table := networks + name + ".csv"
		rows := readFile(t, table)
		imported := filepath.Join(t.TempDir(), name)
		mustExecute(t, "import", network, "--inputs", "a,b,c,d", "--out", imported)
		original := predict(t, imported, table)
		if !floats.EqualApprox(original, column(t, rows, "expected"), float32Tolerance) {
			t.Fatalf("%s predicts %v", name, original)
		}

		run := c.submit("/api/v1/imports", file{content: readFile(t, network), data: rows})
		c.await(run, "done")
		for _, form := range []string{"radial", "gaussian", "multiscale"} {
			local := predict(t, convert(t, imported, form, table), table)
			converted := c.submit(run+"/conversions", object{"to": form})
			wantReportHolds(t, name+" as "+form, objectAt(c.summary(converted), "conversion"), original, local)
			served := c.want(200, "POST "+converted+"/predictions", file{content: rows}).text
			if !floats.EqualApprox(column(t, served, "prediction"), local, printedTolerance) {
				t.Errorf("%s as %s: the API and the command line differ", name, form)
			}
		}

		gaussians := convert(t, imported, "gaussian", table)
		sigmoids := convert(t, gaussians, "mlp", table)
		if !floats.EqualApprox(predict(t, sigmoids, table), predict(t, gaussians, table), float32Tolerance) {
			t.Errorf("%s: the Gaussians changed on their way back to sigmoids", name)
		}
	}
}

func TestFineTuningBringsAConversionCloser(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	spec := object{"target": "height", "model": "mlp", "holdout": 0.2, "settings": object{"units": 5}}
	run := c.queue(examples.Find("surface").CSV(), spec)
	original := c.summary(run)
	converted := c.summary(c.submit(run+"/conversions", object{"to": "gaussian", "fine_tune": true}))
	before := objectAt(converted, "conversion", "measured")["rms"].(float64)
	after := objectAt(converted, "conversion", "fine_tuned")["rms"].(float64)
	if after > before/2 {
		t.Errorf("from %v to %v", before, after)
	}
	if !reflect.DeepEqual(objectAt(converted, "metrics", "linear"), objectAt(original, "metrics", "linear")) {
		t.Error("the conversion was scored on other rows than its original")
	}
}

func TestAModelOfRowsIsSharedOnlyWithThem(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	fitted := c.fit(ripples(40), object{"target": "y", "model": "mlp", "settings": object{"init": "examples", "units": 4}})
	converted := c.submit(fitted+"/conversions", object{"to": "radial"})
	c.await(converted, "done")
	for _, run := range []string{fitted, converted} {
		c.want(422, "POST "+run+"/shares", nil)
		c.want(201, "POST "+run+"/shares", object{"include_data": true})
	}
}

func TestARefusedImportStoresNothing(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	for _, refused := range []struct{ network, table, want string }{
		{"dense/refused_hardswish_old17.onnx", "a,y\n1,2\n2,3\n", "HardSwish"},
		{"reg.onnx", "a,y\n1,2\n2,3\n", "has 4 inputs"},
		{"multi.onnx", "a,b,c,d,y\n1,2,3,4,cat\n2,3,4,5,dog\n", "of the network's class"},
	} {
		form := file{content: readFile(t, networks+refused.network), data: refused.table}
		c.wantProblem("POST /api/v1/imports", form, refused.want)
	}
	c.wantEmpty("/api/v1/datasets")
	c.wantEmpty("/api/v1/runs")
}

func TestTheEquivalenceNeedsNoKey(t *testing.T) {
	t.Parallel()
	c := startServer(t).stranger()
	got := c.get("/api/v1/equivalence?w=3,4&theta=-7")
	wantEqual(t, "the centre", got.field("centre"), "[0.6 0.8]")
	wantEqual(t, "λ", got.field("lambda"), "2.5")
	wantEqual(t, "log C", got.field("log_c"), "2")
	gap := 1 / math.Pow(math.Sqrt(1+math.E*math.E)+math.E, 2)
	if math.Abs(got.json["gap"].(float64)-gap) > 1e-15 {
		t.Errorf("the gap is %s, want %v", got.field("gap"), gap)
	}

	steep := c.get("/api/v1/equivalence?w=800,0&theta=0")
	wantEqual(t, "a steep unit's log C", steep.field("log_c"), "-800")
	wantEqual(t, "a steep unit's gap", steep.field("gap"), "1")

	for _, invalid := range []string{
		"equivalence?w=0,0", "equivalence?w=NaN,1", "equivalence?w=1&theta=Inf", "equivalence?w=1&theta=1,2",
		"explorer/scales?count=9", "explorer/cut?norm=NaN",
	} {
		if c.want(422, "GET /api/v1/"+invalid, nil).json == nil {
			t.Errorf("%s: the problem is not JSON", invalid)
		}
	}
}

// wantDragChanges checks that dragging an element of the explorer moves a slider.
func (p *page) wantDragChanges(selector, slider string) {
	p.t.Helper()
	const settings = `String(new URLSearchParams(new FormData(document.forms.explorer)))`
	p.locate(selector, middle) // A part is drawn only while it is in view.
	p.until(`document.querySelector(%q).closest("[data-part]").dataset.drawn === %s`, selector, settings)
	before := p.value(`[name="` + slider + `"]`)
	p.drag(selector, -14, 9)
	p.until(`document.forms.explorer[%q].value !== %q`, slider, before)
}

func TestTheExplorerFollowsItsSlidersHandlesAndAddress(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	p.until(`document.querySelectorAll(".preview .canvas > svg").length === 2`)
	p.visit(s.url + "/explore?norm=5&theta=-7")
	p.until(`document.querySelectorAll("[data-view] .canvas > svg").length === 21`)
	p.await(".equation math")
	p.wantText(`.dock [data-fact="c"]`, "7.39")
	p.slide("theta", "-2")
	p.wantText(`.dock [data-fact="c"]`, "0.0498")
	p.slide("radius", "1.3")
	p.until(`document.querySelector('[data-fact="off"]').textContent > 0.1`)

	p.wantDragChanges(`[data-view="circle"] [data-handle="θ"]`, "theta")
	p.wantDragChanges(`[data-view="circle"] [data-handle="w"]`, "norm")
	p.wantDragChanges(`[data-view="sphere"] [data-handle="t"]`, "tilt")
	p.wantDragChanges(`[data-view="sphere"] [data-handle="θ"]`, "theta")
	p.wantDragChanges(`[data-view="map"] .canvas`, "norm")
	p.wantDragChanges(`[data-view="surface4"] .canvas`, "theta")

	p.slide("count", "6")
	p.slide("scheme", "free")
	p.until(`document.querySelector('[data-fact="scales"]').textContent.split(",").length === 6 &&
		document.querySelector("#scales").dataset.drawn.includes("free") &&
		location.search.includes("free")`)
	address := p.address()
	epsilon := p.text(`[data-fact="epsilon"]`)
	p.visit(s.url)
	p.visit(address)
	p.wantText(`[data-fact="epsilon"]`, epsilon)
}

// importNetwork imports a network through the form, with a table unless that is "".
func (p *page) importNetwork(s *server, network, table string) {
	p.visit(s.url + "/import")
	p.upload(`[name="file"]`, network)
	if table != "" {
		p.upload(`[name="data"]`, table)
	}
	p.click("#import")
}

func TestFromANetworkToASharedAudit(t *testing.T) {
	t.Parallel()
	p := openBrowser(t)
	s := startServer(t)
	folder, _ := filepath.Abs(networks)
	p.importNetwork(s, filepath.Join(folder, "multi.onnx"), "")
	p.drawn("ladder verdicts places costs radial")
	p.wantText("#verdict", "without a table")
	p.openTab("regions")
	p.drawn("surface regions territory tree")

	p.importNetwork(s, filepath.Join(folder, "reg_std.onnx"), filepath.Join(folder, "reg_std.csv"))
	p.drawn("ladder verdicts places costs radial")
	p.wantText("#tally", "of 3 sigmoids")
	p.wantText(".card .scroll", "Line")
	audit := p.address()
	finding := p.text("#finding")

	// The link shows the same audit, with no row and none of the owner's controls.
	reader := openBrowser(t)
	reader.visit(p.share())
	reader.drawn("ladder verdicts places costs radial")
	wantEqual(t, "the shared finding", reader.text("#finding"), finding)
	wantLacks(t, "the shared cards’ centres", reader.text(".card .scroll"), "Line")
	reader.wantCount("#convert", 0)

	p.visit(audit)
	p.click("#convert button")
	p.wantText("#conversion", "It equals the original")
	p.openTab("units")
	p.wantText(".card h2", "Radial sigmoid")
}

func TestTheAuditStartsARaceAndAStudyOfStability(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.fitExample("curve")
	p.openTab("equivalence")
	p.await("#race")
	audit := p.address()
	for _, study := range []struct{ form, plots, verdict string }{
		{"#race", "trials race", "start has the lowest median error"},
		{"#stability", "trials stability", "Over 3 fits"},
	} {
		p.visit(audit)
		p.set(study.form+` [name="seeds"]`, "3")
		p.click(study.form + " button")
		p.until(`document.querySelector("#findings") && !document.querySelector("#cancel")`)
		p.drawn(study.plots)
		p.wantText("#verdict", study.verdict)
	}
}
