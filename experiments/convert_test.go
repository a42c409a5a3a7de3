package experiments_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/sphere"
	"basislab/models/table"
	"basislab/models/unit"
)

func TestAConversionReportsHowFarThePredictionsMove(t *testing.T) {
	fitted, _ := fitCurve(t)
	raw := dense.FromRows(numbersIn(t, curveRows, "time"))
	known := inspect.Table{Raw: raw}
	converted, err := experiments.Convert(t.Context(), fitted.Model, known, sphere.Conversion{To: "gaussian"}, []int{1, 2, 3})
	if err != nil {
		t.Fatal(err)
	}
	before := predict(t, fitted.Model, curveRows)
	after := predict(t, converted.Model, curveRows)
	rms := floats.Distance(before, after, 2) / math.Sqrt(float64(len(before)))
	largest := floats.Distance(before, after, math.Inf(1))
	got := converted.Report.Measured
	if !floats.EqualApprox([]float64{float64(got.RMS), float64(got.Largest)}, []float64{rms, largest}, 1e-9) {
		t.Errorf("the report has %+v, and the predictions move by %v typically and %v at most", got, rms, largest)
	}
	if got.Largest > converted.Report.Bound {
		t.Errorf("a row moves by %v, beyond the bound of %v", got.Largest, converted.Report.Bound)
	}
}

// linkedModel has two sigmoids for which every form exists, an interval and two groups.
func linkedModel(link models.Link) *models.Model {
	x := models.Variable{Name: "x", Type: table.Number, Scale: 1, Low: -2, High: 2}
	y := models.Variable{Name: "y", Type: table.Number, Mean: 0.5, Scale: 1.5, High: 100, Link: link, Floor: new(0.0)}
	if link == models.LogitLink {
		y.Family = models.Binomial
		y.Mean, y.Scale = 0, 1
		y.Ceiling = new(100.0)
	}
	block := unit.NewBlock(unit.Sigmoid, 2, 1, dense.From(2, 1, []float64{0.9, -0.7}), dense.From(2, 1, []float64{2.5, -2}))
	return &models.Model{
		Format: models.Format, Inputs: models.Inputs{{Variable: x}}, Target: y,
		Layer:    models.Layer{Network: models.NewNetwork(1, 1).With(block, dense.FromRows([]float64{1, -3}))},
		Interval: &models.Interval{LogWidth: math.Log(0.05), Reach: []float64{0}, Scores: &models.Span{Low: -2, High: 2}},
		Groups:   &models.Groups{Column: "id", Labels: []string{"a", "b"}, Offsets: [][]float64{{0.3, -0.3}}, Narrowing: 0.1},
	}
}

// onLinkScale undoes the link of a [linkedModel].
func onLinkScale(link models.Link, y float64) float64 {
	switch link {
	case models.LogLink:
		return math.Log(y)
	case models.LogitLink:
		return math.Log(y / (100 - y))
	}
	return y
}

// convertLinked converts a model on the rows of a table. For the form mlp it first makes Gaussians of the sigmoids.
func convertLinked(t *testing.T, link models.Link, rows string, to sphere.Conversion) (*models.Model, *experiments.Converted) {
	t.Helper()
	original := linkedModel(link)
	if to.To == "mlp" {
		_, gaussians := convertLinked(t, link, rows, sphere.Conversion{To: "gaussian"})
		original = gaussians.Model
	}
	file := encode(t, original)
	known := inspect.Table{Raw: dense.FromRows(numbersIn(t, rows, "x"))}
	converted, err := experiments.Convert(t.Context(), original, known, to, []int{1, 2})
	if err != nil {
		t.Fatal(link, to, err)
	}
	if !bytes.Equal(file, encode(t, original)) {
		t.Errorf("%q, %+v: the original changed", link, to)
	}
	return original, converted
}

func groupedRows() string {
	rows := "x,id\n"
	for r, x := range floats.Span(make([]float64, 60), -1.5, 1.5) {
		rows += fmt.Sprintf("%v,%c\n", x, "abc"[r%3])
	}
	return rows
}

func TestEveryConversionKeepsTheLinkTheLimitsAndTheOffsets(t *testing.T) {
	rows := groupedRows()
	for _, link := range []models.Link{"", models.LogLink, models.LogitLink} {
		for _, form := range sphere.Forms {
			for _, fineTune := range []bool{false, true} {
				to := sphere.Conversion{To: form.Name, FineTune: fineTune}
				original, converted := convertLinked(t, link, rows, to)
				checkLinkedConversion(t, fmt.Sprintf("%q, %+v", link, to), original, converted, rows)
			}
		}
	}
}

func checkLinkedConversion(t *testing.T, name string, original *models.Model, converted *experiments.Converted, rows string) {
	t.Helper()
	const rounding = 1e-7 // the form mlp sums large terms that nearly cancel
	m, err := models.Decode(encode(t, converted.Model))
	if err != nil || !reflect.DeepEqual(m.Target, original.Target) || m.Interval == nil {
		t.Fatalf("%s: got %+v and %v", name, m, err)
	}
	link := m.Target.Link
	before := predict(t, original, rows)
	largest := 0.0
	for r, after := range predict(t, m, rows) {
		largest = max(largest, math.Abs(onLinkScale(link, after)-onLinkScale(link, before[r])))
	}
	report := converted.Report
	reported := float64(cmp.Or(report.FineTuned, report.Measured).Largest)
	isUnclipped := link != ""
	if report.Link != link || !(largest <= reported+rounding) || isUnclipped && reported > largest+rounding {
		t.Errorf("%s: the predictions move by %v on the link's scale, and the report says %v", name, largest, reported)
	}
	if report.Measured.Largest > report.Bound+rounding {
		t.Errorf("%s: a row moves by %v, beyond the bound of %v", name, report.Measured.Largest, report.Bound)
	}
	if report.FineTuned != nil && report.FineTuned.RMS > report.Measured.RMS+rounding {
		t.Errorf("%s: fine-tuning takes the difference from %v to %v", name, report.Measured.RMS, report.FineTuned.RMS)
	}
}

func TestAConversionsErrorWidensTheIntervalOfAKnownGroupInFull(t *testing.T) {
	original, converted := convertLinked(t, models.LogLink, groupedRows(), sphere.Conversion{To: "gaussian"})
	halfWidths := func(m *models.Model) []float64 {
		p, err := m.Predict(read(t, "x,id\n0,a\n0,new\n"))
		if err != nil {
			t.Fatal(err)
		}
		return []float64{math.Log(p.Upper[0]/p.Lower[0]) / 2, math.Log(p.Upper[1]/p.Lower[1]) / 2}
	}
	added := 1.645 * float64(converted.Report.Measured.RMS)
	before := halfWidths(original)
	want := []float64{math.Hypot(before[0], added), math.Hypot(before[1], added)}
	got := halfWidths(converted.Model)
	if added < before[0]/10 || !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("an error of %v takes the half-widths from %v to %v, want %v", added, before, got, want)
	}
}

func TestAConversionsErrorWidensACountsIntervalInCounts(t *testing.T) {
	const mean = 400
	original := linkedModel(models.LogLink)
	original.Target.Family = models.Poisson
	original.Target.Mean, original.Target.Scale = 0, 1
	original.Network.Bias = []float64{math.Log(mean) - original.Scores(dense.New(1, 1)).At(0, 0)}
	original.Interval.LogWidth = math.Log(0.5)
	original.Interval.Scores = &models.Span{Low: math.Log(mean / 2), High: math.Log(mean * 2)}
	raw := dense.FromRows(numbersIn(t, groupedRows(), "x"))
	known := inspect.Table{Raw: raw}
	converted, err := experiments.Convert(t.Context(), original, known, sphere.Conversion{To: "gaussian"}, []int{1, 2})
	if err != nil {
		t.Fatal(err)
	}
	_, upper := converted.Model.Bounds(dense.New(1, 1), []float64{math.Log(mean)}, nil)
	added := 1.645 * float64(converted.Report.Measured.RMS) * mean
	want := math.Hypot(0.5*math.Sqrt(mean), added)
	if added < 1 || math.Abs(upper[0]-mean-want) > 1e-3 {
		t.Errorf("with %v added, the half-width is %v, want %v", added, upper[0]-mean, want)
	}
}
