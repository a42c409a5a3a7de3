package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// rareEvents has about one "ill" row in ten. That class sorts first, so it is not the one that the network scores.
func rareEvents() string {
	rng := rand.New(rand.NewPCG(1, 1))
	table := "a,b,c,state\n"
	for range 500 {
		a := rng.NormFloat64()
		state := "well"
		if rng.Float64() < 1/(1+math.Exp(3-1.5*a)) {
			state = "ill"
		}
		table += fmt.Sprintf("%.3f,%.3f,%.3f,%s\n", a, rng.NormFloat64(), rng.NormFloat64(), state)
	}
	return table
}

// checkThreshold checks that predictions for rareEvents say "ill" just where its probability is at least a bound.
func checkThreshold(t *testing.T, output string, bound float64) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(output)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	const predictionColumn, illColumn = 4, 5
	seen := map[string]bool{}
	for _, line := range lines[1:] {
		probability, _ := strconv.ParseFloat(line[illColumn], 64)
		seen[line[predictionColumn]] = true
		if (line[predictionColumn] == "ill") != (probability >= bound) {
			t.Fatalf("at %v, a row is %q", bound, line)
		}
	}
	wantEqual(t, "the number of classes that are predicted", len(seen), 2)
}

func TestTheCommandLineTakesAThreshold(t *testing.T) {
	t.Parallel()
	table := writeFile(t, "t.csv", rareEvents())
	model := filepath.Join(t.TempDir(), "model.json")
	mustExecute(t, "fit", table, "--target", "state", "--model", "linear", "--out", model)
	checkThreshold(t, mustExecute(t, "predict", model, table), 0.5)
	checkThreshold(t, mustExecute(t, "predict", model, table, "--threshold", "0.1"), 0.1)
	checkThreshold(t, mustExecute(t, "predict", model, table, "--threshold", "0.75", "--event", "well"), 0.25)
	mustFail(t, "above 0 and below 1", "predict", model, table, "--threshold", "10")
}

func TestTheAPITakesAThreshold(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	run := c.submit("/api/v1/runs", object{"dataset_id": c.upload(rareEvents()), "target": "state", "model": "linear"})
	c.await(run, "done")
	route := "POST " + run + "/predictions"
	answers := c.want(200, route+"?threshold=0.1", file{content: rareEvents()})
	checkThreshold(t, answers.text, 0.1)
	wantContains(t, "the notes", answers.header.Get("Basislab-Notes"), `\"ill\" where its probability is at least 0.1`)

	inForm := file{content: rareEvents(), fields: map[string]string{"threshold": "0.75", "event": "well"}}
	checkThreshold(t, c.want(200, route, inForm).text, 0.25)
	c.wantProblem(route+"?threshold=0.1&event=sick", file{content: rareEvents()}, "the event must be")
}

const chosenThreshold = "[data-threshold]"

// caught reads the count of true positives, and checks that the sentence and the plot are at the same threshold.
func (p *page) caught() int {
	p.t.Helper()
	threshold := p.text(chosenThreshold)
	count := p.text("#threshold-counts [data-count]")
	p.wantText("#threshold-sentence", "At "+threshold+" the model catches "+count+" of")
	p.wantText(`[data-plot="roc"] svg`, "threshold "+threshold)
	caught, _ := strconv.Atoi(count)
	return caught
}

// checkPredictingByThreshold starts on a Predict tab that was handed a threshold of 0.1.
func checkPredictingByThreshold(t *testing.T, p *page, table string) {
	const threshold = `#decision [name="threshold"]`
	p.wantValues(map[string]string{threshold: "0.1", `#decision [name="event"]`: "ill"})
	p.set(`[name="input-0"]`, "1.2") // "ill" has a probability of about a quarter
	p.click("#one-row button")
	p.wantText("#answer", "Predictionill")
	p.drop(table)
	checkThreshold(t, readFile(t, p.download("#predictions .button", "csv")), 0.1)

	p.typeInto(threshold, "0.6")
	wantEqual(t, "the answers beside an edited threshold", p.text("#answer")+p.text("#predictions"), "")
	p.click("#one-row button")
	p.wantText("#answer", "Predictionwell")
	p.wantText("#predictions .notes", "at least 0.6")
}

func TestAThresholdIsMovedAndThenUsed(t *testing.T) {
	t.Parallel()
	p, _ := openHome(t)
	table := writeFile(t, "t.csv", rareEvents())
	p.drop(table)
	p.choose("#model", "linear")
	p.click("#fit")
	wantEqual(t, "the first threshold", p.text(chosenThreshold), "0.5")
	atHalf := p.caught()

	p.on("#threshold-slider", "e.focus()")
	p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 40)))
	wantEqual(t, "the threshold after forty steps", p.text(chosenThreshold), "0.1")
	atTenth := p.caught()
	handedOver := p.on("#use-threshold", "e.href")

	p.drag(`[data-plot="roc"] svg`, 120, -140)
	if atHalf >= atTenth || atTenth >= p.caught() {
		t.Errorf("ever lower thresholds catch %d, %d and %d", atHalf, atTenth, p.caught())
	}
	dragged := p.text("#threshold-sentence")
	p.visit(p.address())
	wantEqual(t, "the sentence after a reload", p.text("#threshold-sentence"), dragged)

	p.visit(p.share())
	wantEqual(t, "the sentence of a share without the data", p.text("#threshold-sentence"), dragged)
	p.wantCount("#use-threshold", 0)
	p.visit("file://" + p.download("#save", "html"))
	wantEqual(t, "the sentence in a saved file", p.text("#threshold-sentence"), dragged)
	p.clickAt("#threshold-slider", middle)
	if p.caught() > atTenth {
		t.Errorf("the slider of a saved file stays at %s", p.text(chosenThreshold))
	}

	p.visit(handedOver)
	checkPredictingByThreshold(t, p, table)
}
