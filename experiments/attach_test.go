package experiments_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/importer"
	"basislab/models/table"
)

func readNetwork(t *testing.T, file string) *importer.Import {
	t.Helper()
	network, err := importer.Read([]byte(file), nil)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func attach(t *testing.T, file string, rows *table.Table, target string) *importer.Import {
	t.Helper()
	network := readNetwork(t, file)
	if err := experiments.Attach(network, rows, nil, target); err != nil {
		t.Fatal(err)
	}
	return network
}

// exported reads a file that another program wrote.
func exported(t *testing.T, name string) string {
	t.Helper()
	file, err := os.ReadFile("../models/importer/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// wantExportersPredictions attaches an exported network to its table, and compares it with the column "expected".
func wantExportersPredictions(t *testing.T, name string) {
	t.Helper()
	rows := exported(t, "exporters/"+name+".csv")
	network := attach(t, exported(t, "exporters/"+name+".onnx"), read(t, rows), "")
	got := predict(t, network.Model, rows)
	want := numbersIn(t, rows, "expected")
	if !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAGapCountsAsTheMean(t *testing.T) {
	const rows = "a,b,c,d,y / 4,3,2,1,2 / 6,2.5,5,0.5,1 / -999,3.5,4,2,1.5 / 5.6,3,3,1.5,2.6"
	network := attach(t, exported(t, "minmax.onnx"), readWith(t, rows, table.Options{Missing: []string{"-999"}}), "y")
	got := predict(t, network.Model, "a,b,c,d / -999,3,4,1 / 5.2,3,4,1 / 5.1,2.9,5.3,1.1")
	atGap, atMean, elsewhere := got[0], got[1], got[2]
	const fromScikitLearn = -0.3125894
	if math.Abs(atGap-atMean) > 1e-12 || math.Abs(elsewhere-fromScikitLearn) > 1e-5 {
		t.Errorf("a gap, the mean, and a row for which scikit-learn predicts %v give %v", fromScikitLearn, got)
	}
	tellsOfGaps := func(note message.Note) bool {
		return strings.Contains(note.Text, `gaps in "a", so each counts as its column's mean`)
	}
	if !slices.ContainsFunc(network.Notes, tellsOfGaps) {
		t.Errorf("the notes are %v", network.Notes)
	}
}

func TestANetworkThatFillsGapsKeepsItsOwnRule(t *testing.T) {
	wantExportersPredictions(t, "imputer_median")
}

func TestASigmoidOnARegressionsOutputIsNamed(t *testing.T) {
	network := readNetwork(t, exported(t, "exporters/torch_new_sigmoid.onnx"))
	rows := read(t, exported(t, "exporters/torch_new_sigmoid.csv"))
	wantError(t, experiments.Attach(network, rows, nil, "expected_p_1"), `ends with a "Sigmoid" step`)
}

func TestAModelFileKeepsItsOwnReading(t *testing.T) {
	withMissing := func(code string) *table.Table {
		return readWith(t, networkTable("x,y,z", "abp"), table.Options{Missing: []string{code}})
	}
	first := attach(t, fmt.Sprintf(twoInputs, ""), withMissing("-999"), "")
	second := attach(t, string(encode(t, first.Model)), withMissing("-1"), "")
	if !slices.Equal(second.Model.Reading.Missing, []string{"-999"}) {
		t.Errorf("got %v", second.Model.Reading)
	}
}

func TestALinkedNetworkIsScoredOnValuesAtItsLimitsAndBeyond(t *testing.T) {
	const file = `{"activation": "sigmoid", "inputs": ["x"], "target": "y", "link": "log",
		"hidden_weights": [[0.1]], "hidden_bias": [-2], "output_weights": [[20]], "output_bias": [-10]}`
	for least, want := range map[float64]models.Link{0.1: models.LogLink, 0: models.LogLink, -1: ""} {
		rows := fmt.Sprintf("x,y\n10,%v\n", least)
		for x := 11; x < 32; x++ {
			rows += fmt.Sprintf("%d,%v\n", x, math.Exp(float64(x-20)/2))
		}
		network, err := importer.Read([]byte(file), nil)
		if err != nil {
			t.Fatal(err)
		}
		spec := experiments.Spec{}.OnAllRows()
		result, err := experiments.Evaluate(t.Context(), network.Model, read(t, rows), spec, nil, experiments.Options{})
		if err != nil {
			t.Fatal(least, err)
		}
		metrics := result.Summary.Metrics
		if metrics.Linear == nil || metrics.LinearLink != want {
			t.Errorf("with the value %v, the line has the link %q and the scores %+v", least, metrics.LinearLink, metrics.Linear)
		}
	}
}
