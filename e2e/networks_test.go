package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"basislab/experiments/examples"
	"basislab/models/audit"
	"basislab/models/block"
)

// inputsOf returns a sample network's table without its last column, which has onnxruntime's answers.
func inputsOf(t *testing.T, network string) string {
	return regexp.MustCompile(`(?m),[^,]*$`).ReplaceAllString(readFile(t, networks+network+".csv"), "")
}

func auditOnTheCommandLine(t *testing.T, args ...string) audit.Report {
	t.Helper()
	printed, log, err := execute(append([]string{"audit", "--json"}, args...)...)
	var report audit.Report
	if err != nil || json.Unmarshal([]byte(printed), &report) != nil {
		t.Fatal(err, log)
	}
	return report
}

func TestTheCommandLineAuditsAnyLayerOnInputsAlone(t *testing.T) {
	t.Parallel()
	const network = "networks/relu_two_layers"
	data := writeFile(t, "inputs.csv", inputsOf(t, network))
	all := auditOnTheCommandLine(t, networks+network+".onnx", "--data", data)
	second := auditOnTheCommandLine(t, networks+network+".onnx", "--data", data, "--layer", "1")
	wantEqual(t, "the layers", fmt.Sprint(len(all.Layers), len(all.Layers[0].Units), len(all.Layers[1].Units)), "2 12 8")
	wantEqual(t, "the measure", all.Layers[0].Cost.Measure, audit.RMSChange)
	wantEqual(t, "the second layer alone", fmt.Sprint(second.Layers[0].Units), fmt.Sprint(all.Layers[1].Units))

	_, log, err := execute("audit", networks+network+".onnx", "--data", data, "--layer", "2")
	if err == nil || !strings.Contains(log, "no layer 2") {
		t.Errorf("a layer that is not there gives %v: %s", err, log)
	}
}

func TestTheCommandLineTakesABlockBackToPyTorch(t *testing.T) {
	t.Parallel()
	captured := writeFile(t, "block.safetensors", string(examples.Opticks.File))
	converted := filepath.Join(t.TempDir(), "converted.safetensors")
	layer := auditOnTheCommandLine(t, captured).Layers[0]
	wantEqual(t, "the layer", fmt.Sprint(layer.Activation, " ", layer.Sphere.Map, " ", len(layer.Units)), "gelu layer-norm 256")

	said, log, _ := execute("convert", captured, "--to", "gaussian", "--out", converted)
	wantPrefix(t, "the conversion, after "+log, said, "With 256 Gaussians in place of its units, the block keeps")
	module, _, _ := execute("export", converted, "--format", "pytorch")
	wantEqual(t, "the module", module, block.ModuleCode)
	_, log, _ = execute("predict", captured, captured)
	wantContains(t, "a prediction", log, "audited and converted")
}

func TestADeepImportIsARunLikeAnyOther(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	const network = "networks/swiglu_rmsnorm"
	inputs := inputsOf(t, network)
	for _, data := range []string{readFile(t, networks+network+".csv"), inputs, ""} {
		form := file{content: readFile(t, networks+network+".onnx"), data: data, fields: map[string]string{"inputs": "a,b,c,d"}}
		run := c.submit("/api/v1/imports", form)
		wantEqual(t, "the kinds", fmt.Sprint(c.summary(run)["kinds"]), "map[gated-silu:16]")
		radial := c.submit(run+"/conversions", object{"to": "radial", "layer": 0})
		gaussians := c.submit(run+"/conversions", object{"to": "multiscale"})
		for _, run := range []string{run, radial, gaussians} {
			c.await(run, "done")
			c.want(200, "POST "+run+"/predictions", file{content: inputs})
			shared := "/api/v1/shared/" + c.share(run).token()
			for _, part := range []string{"fit", "units", "regions", "slice", "replay", "audit", "model", "export?format=onnx"} {
				c.get(run + "/" + part)
				c.get(shared + "/" + part)
			}
			c.get(run + "/bundle")
			c.get("/s/" + c.share(run).token() + "/report")
		}
	}
}

func TestADeepNetworkWithoutATableHasAPlotOfItsPredictions(t *testing.T) {
	t.Parallel()
	p, s := openHome(t)
	network, _ := filepath.Abs(networks + "networks/relu_two_layers.onnx")
	p.importNetwork(s, network, "")
	p.openTab("fit")
	p.await(`[data-plot="surface"] svg`)
	p.wantCount(`[data-plot="regions"], .switches`, 0)
	p.choose(`[name="y"]`, p.value(`[name="x"]`))
	p.await(`[data-plot="curve"] svg`)
}

func TestABlocksRowsAndLabelsStayOutOfAShareWithoutData(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.newClient()
	run := c.submit("/api/v1/imports", file{content: string(examples.Opticks.File)})
	wantEqual(t, "the task", c.summary(run)["task"], any("block"))
	label := regexp.MustCompile(`[a-z ]{6}\[.\]`)

	for _, withData := range []bool{true, false} {
		token := c.want(201, "POST "+run+"/shares", object{"include_data": withData}).token()
		reader := s.newClient()
		copied := "/api/v1/runs/" + reader.want(201, "POST /api/v1/shared/"+token+"/copies", nil).field("id")
		for _, address := range []string{"/api/v1/shared/" + token + "/audit", copied + "/audit", "/s/" + token + "/audit"} {
			text := reader.get(address).text
			wantEqual(t, "labels at "+address, label.MatchString(text), withData)
			wantEqual(t, "rows at "+address, strings.Contains(text, `"row_values"`), withData)
		}
		found := reader.get("/api/v1/shared/" + token + "/audit?search=the").json["selected"].([]any)
		wantEqual(t, "a search finds labels", len(found) > 0, withData)
		reader.want(422, "GET /api/v1/shared/"+token+"/model", nil)
		reader.want(422, "GET /api/v1/shared/"+token+"/export?format=pytorch", nil)
		link := c.want(201, "POST "+run+"/shares", object{"include_data": withData, "view": "search=prism"}).field("url")
		wantEqual(t, "a search for a label in "+link, strings.Contains(link, "prism"), withData)
		reader.wantProblem("POST "+copied+"/conversions", object{"to": "radial"}, "only the run that imported")
	}
	for _, part := range []string{"fit", "units", "slice", "bundle", "activations"} {
		c.wantProblem("GET "+run+"/"+part, nil, "audited and converted")
	}
	c.wantProblem("POST /api/v1/imports", file{content: string(examples.Opticks.File), data: ripples(20)}, "takes no table")
}

func TestABlocksUnitsAreChosenInTheOverviewAndItGoesBackToPyTorch(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.fitExample("opticks")
	p.wantText("#finding", "the block keeps")
	p.wantText("#selected", "256 of 256")
	p.await(`[data-plot="ladder"] svg`)

	p.drag(`[data-plot="overview"] svg`, -200, 80)
	p.until(`/^\d\d?\d? of/.test(document.querySelector("#selected").textContent) && location.search.includes("on_to")`)
	p.until(`!document.querySelector("#selected").textContent.startsWith("256")`)
	p.redrawn()
	chosen := p.text("#selected")
	p.visit(p.address())
	wantEqual(t, "the choice after a reload", p.text("#selected"), chosen)

	p.visit(p.on("body", "location.origin + location.pathname"))
	p.typeInto(`[name="search"]`, "7, 139")
	p.wantText("#selected", "2 of 256")
	p.wantCount(".cards .card .nearest li", 2*audit.NearestRows)
	p.await(".cards .card svg")

	p.click(`#convert [value="gaussian"]`)
	p.click("#convert button")
	p.wantText("#conversion", "256 Gaussians")
	wantContains(t, "the module", p.fetch(`a[href$="/export/pytorch"]`, ""), "class ConvertedBlock")
}

func TestADigitClassifiersCentresArePictures(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	p.fitExample("digits")
	p.wantText("#finding", "accuracy goes from")
	p.until(`[...document.querySelectorAll("#gallery img")].filter(picture => picture.naturalWidth === 16).length === 100`)
	p.wantCount("#prototypes tbody tr", 10)
	p.choose(`[name="verdict"]`, "linear")
	p.until(`document.querySelectorAll("#gallery img").length < 100`)
	p.wantText(".cards .card h2", "A line")
	p.openTab("units")
	p.until(`document.querySelector(".card .pictures img")?.naturalWidth === 16`)
}
