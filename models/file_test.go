package models

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/table"
	"basislab/models/unit"
)

func testFile(t testing.TB, name string) string {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func formatOne(t testing.TB) string { return testFile(t, "format1.json") }

func predict(m *Model, csv string) (*Predictions, error) {
	rows, err := table.Read(strings.NewReader(csv), table.Options{})
	if err != nil {
		return nil, err
	}
	return m.Predict(rows)
}

// The answers follow docs/models.md.
func TestFormatOneKeepsItsMeaning(t *testing.T) {
	m, err := Decode([]byte(formatOne(t)))
	if err != nil {
		t.Fatal(err)
	}
	p, err := predict(m, "soil,dose\nsand,3\npeat,\nclay,500\n")
	if err != nil {
		t.Fatal(err)
	}
	answer := func(dose, gap, sand float64) float64 {
		sigmoid := 1 / (1 + math.Exp(-(2*dose + gap - sand + 0.5)))
		gaussian := math.Exp(-(9*(dose-0.2)*(dose-0.2) + 0.25*(sand-1)*(sand-1)) / 2)
		return 10 + 4*(1.5*sigmoid-2*gaussian+0.25)
	}
	standard := func(dose float64) float64 { return (math.Asinh((dose-1)/2) - 0.5) / 2 }
	want := []float64{answer(standard(3), 0, 1.5), answer(0, 1, 0), answer(standard(500), 0, -0.5)}
	if floats.Distance(p.Answers.Data, want, math.Inf(1)) > 1e-12 {
		t.Errorf("the answers are %v, want %v", p.Answers.Data, want)
	}
	wantNotes := []string{
		"",
		`dose is missing and was filled in; soil has the new category "peat" and was taken as average`,
		"dose is outside the training range",
	}
	if !slices.Equal(p.Notes, wantNotes) {
		t.Errorf("the notes are %q, want %q", p.Notes, wantNotes)
	}
	widths := floats.SubTo(make([]float64, len(want)), p.Upper, p.Lower)
	if math.Abs(widths[0]-8/math.E) > 1e-12 || widths[1] <= widths[0] || widths[2] <= widths[0] {
		t.Errorf("the intervals are %v wide, and should be 8/e and wider for the unusual rows", widths)
	}
}

func TestJSONKeepsEveryWeightOfEveryKind(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for inputs := 1; inputs <= 4; inputs++ {
		n := randomNetwork(rng, inputs, 1+rng.IntN(3), unit.Kinds...)
		file, err := n.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		var back Network
		if err := back.UnmarshalJSON(file); err != nil {
			t.Fatal(err)
		}
		x := randomMatrix(rng, inputs, 10)
		if !slices.Equal(back.Params(), n.Params()) || !slices.Equal(back.Evaluate(x).Data, n.Evaluate(x).Data) {
			t.Errorf("%d inputs: the round trip changed the network", inputs)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	good := formatOne(t)
	for _, c := range []struct{ file, want string }{
		{"x,y\n1,2\n", "not a Basis Lab model"},
		{good[:len(good)/2], "cut short"},
		{strings.Replace(good, `"format": 1`, `"format": 99`, 1), "upgrade"},
		{strings.Replace(good, `"gaussian"`, `"maxout"`, 1), `"maxout" is not known`},
		{strings.Replace(good, "[[2, 1, -1]]", "[[2, 1]]", 1), "wrong size"},
		{strings.Replace(good, "[[1.5, -2]]", "[[1.5]]", 1), "output weights"},
		{strings.Replace(good, `"flags_gaps": true`, `"flags_gaps": false`, 1), "does not match the columns"},
		{strings.Replace(good, `"scale": 4`, `"scale": 0`, 1), `"yield"`},
	} {
		if _, err := Decode([]byte(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzDecodedModelsPredictOrRefuse(f *testing.F) {
	f.Add(formatOne(f))
	f.Fuzz(func(t *testing.T, file string) {
		m, err := Decode([]byte(file))
		if err != nil {
			return
		}
		p, err := predict(m, "soil,dose\nsand,3\npeat,\n")
		if err == nil && (p.Answers.Cols != 2 || math.IsNaN(p.Answers.Data[0])) {
			t.Errorf("answers %v", p.Answers.Data)
		}
	})
}

// The program wrote both files: a model with a cover, and its predictions.
func TestAFittedModelOfFormatOneKeepsItsAnswers(t *testing.T) {
	printed := testFile(t, "format1-fitted.csv")
	m, err := Decode([]byte(testFile(t, "format1-fitted.json")))
	if err != nil || m.Interval.Cover == nil {
		t.Fatal("no model with a cover", err)
	}
	p, err := predict(m, printed)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := table.Read(strings.NewReader(printed), table.Options{})
	for name, got := range map[string][]float64{"prediction": p.Answers.Data, "lower": p.Lower, "upper": p.Upper} {
		want, _ := rows.Find(name).Values(table.Number)
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%s is %v, and was %v", name, got, want)
		}
	}
}
