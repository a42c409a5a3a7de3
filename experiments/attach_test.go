package experiments

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/importer"
	"basislab/models/table"
)

// twoInputs is 3·tanh(a − 2·b), with room for more fields.
const twoInputs = `{"activation": "tanh", "hidden_weights": [[1, -2]], "hidden_bias": [0],
	"output_weights": [[3]], "output_bias": [0]%s}`

// networkTable has the given header. Each letter of roles says what a column holds: the
// network's input a or b, its prediction p, p's sign as a class c or as true and false t, noise n, or the row's number i.
func networkTable(header, roles string) string {
	rng := rand.New(rand.NewPCG(1, 2))
	text := header + "\n"
	for r := range 60 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		p := 3*math.Tanh(a-2*b) + 0.1*rng.NormFloat64()
		cells := map[rune]any{'a': a, 'b': b, 'p': p, 'c': max(math.Copysign(1, p), 0), 't': strings.ToUpper(fmt.Sprint(p > 0)),
			'n': rng.NormFloat64(), 'i': r}
		var row []string
		for _, role := range roles {
			row = append(row, fmt.Sprint(cells[role]))
		}
		text += strings.Join(row, ",") + "\n"
	}
	return text
}

func attached(t *testing.T, file, rows string, options table.Options, target string) (*importer.Import, error) {
	t.Helper()
	network, err := importer.Read([]byte(file), nil)
	if err != nil {
		t.Fatal(err)
	}
	var read *table.Table
	if rows != "" {
		if read, err = table.Read(strings.NewReader(rows), options); err != nil {
			t.Fatal(err)
		}
	}
	return network, Attach(network, read, nil, target)
}

func TestColumnsAreAssignedOnEvidenceOrAskedFor(t *testing.T) {
	const named, classes = `, "inputs": ["x", "y"]`, `, "classes": [0, 1]`
	for _, c := range []struct{ fields, header, roles, target, want string }{
		{"", "x,y,z", "abp", "", `x y → z; "z" was taken for the target, since the network's predictions match it`},
		{"", "z,x,y", "pab", "", "x y → z"},
		{"", "x,z,y", "apb", "", "x y → z"},
		{"", "id,z,x,y", "ipab", "", "x y → z"},
		{"", "x,y", "ab", "", "leave none for its target"},
		{"", "id,x,y", "iab", "", "name the target"},
		{"", "x,y,z", "abn", "", "name the target"},
		{"", "x,y,z,w", "abpn", "", "name the inputs"},
		{"", "x,y,z", "abn", "z", "worse than a constant"},
		{"", "x,y,z", "abp", "w", `no column "w"`},
		{named, "x,y,z", "abp", "", "x y → z"},
		{named, "w,y,z,x", "nbpa", "", "x y → z"},
		{named, "x,y,z,w", "abpp", "", "name the target"},
		{named, "x,y,z", "abn", "", "no other column can be"},
		{named, "x,y", "ab", "", "leave none for its target"},
		{named, "x,y,z", "abp", "Y", "both the target and an input"},
		{named + `, "target": "yield"`, "x,y,z", "abn", "", "name the target"},
		{classes, "z,x,y", "cab", "", "x y → z"},
		{classes, "z,x,y", "tab", "", "x y → z [FALSE TRUE]"},
	} {
		network, err := attached(t, fmt.Sprintf(twoInputs, c.fields), networkTable(c.header, c.roles), table.Options{}, c.target)
		got := fmt.Sprint(err)
		if m := network.Model; err == nil {
			got = fmt.Sprintf("%s %s → %s", m.Inputs[0].Name, m.Inputs[1].Name, m.Target.Name)
			if m.Classifies() {
				got += fmt.Sprint(" ", m.Target.Levels)
			}
			for _, note := range network.Notes {
				got += "; " + note.Text
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s as %s, with %q and the target %q: got %s, want %s", c.header, c.roles, c.fields, c.target, got, c.want)
		}
	}
}

func TestAPlaceholderStaysOneInTheModelFile(t *testing.T) {
	first, err := attached(t, fmt.Sprintf(twoInputs, ""), "", table.Options{}, "")
	if err != nil {
		t.Fatal(err)
	}
	file, _ := first.Model.Encode()
	second, err := attached(t, string(file), networkTable("x,y,z", "abp"), table.Options{}, "")
	if err != nil || second.Model.Target.Name != "z" {
		t.Errorf("the target is %q, with the error %v", second.Model.Target.Name, err)
	}
}

func exported(t *testing.T, name string) string {
	t.Helper()
	file, err := os.ReadFile("../models/importer/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func predictions(t *testing.T, m *models.Model, rows string) []float64 {
	t.Helper()
	read, err := table.Read(strings.NewReader(rows), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Predict(read)
	if err != nil {
		t.Fatal(err)
	}
	return p.Answers.Data
}

func TestAGapCountsAsTheMeanUnlessTheNetworkFillsIt(t *testing.T) {
	rows := "a,b,c,d,y\n4,3,2,1,2\n6,2.5,5,0.5,1\n-999,3.5,4,2,1.5\n5.6,3,3,1.5,2.6\n"
	network, err := attached(t, exported(t, "minmax.onnx"), rows, table.Options{Missing: []string{"-999"}}, "y")
	if err != nil {
		t.Fatal(err)
	}
	got := predictions(t, network.Model, "a,b,c,d\n-999,3,4,1\n5.2,3,4,1\n5.1,2.9,5.3,1.1\n")
	if math.Abs(got[0]-got[1]) > 1e-12 || math.Abs(got[2] - -0.3125894) > 1e-5 {
		t.Errorf("a gap, the mean, and a row that scikit-learn answers with -0.3125894 give %v", got)
	}
	if !slices.ContainsFunc(network.Notes, func(note message.Note) bool {
		return strings.Contains(note.Text, `gaps in "a", so each counts as its column's mean`)
	}) {
		t.Errorf("the notes are %v", network.Notes)
	}

	rows = exported(t, "exporters/imputer_median.csv")
	if network, err = attached(t, exported(t, "exporters/imputer_median.onnx"), rows, table.Options{}, ""); err != nil {
		t.Fatal(err)
	}
	wantOwnAnswers(t, network.Model, rows)
}

// wantOwnAnswers compares a model with the last column of some rows.
func wantOwnAnswers(t *testing.T, m *models.Model, rows string) {
	t.Helper()
	read, _ := table.Read(strings.NewReader(rows), table.Options{})
	want, _ := read.Find("expected").Values(table.Number)
	if got := predictions(t, m, rows); !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNamesThatTheExporterChangedAreFoundInTheTable(t *testing.T) {
	rows := exported(t, "exporters/renamed.csv")
	network, err := attached(t, exported(t, "exporters/renamed.onnx"), rows, table.Options{}, "")
	if err != nil {
		t.Fatal(err)
	}
	wantOwnAnswers(t, network.Model, rows)
}

func TestASigmoidOnARegressionsOutputIsNamed(t *testing.T) {
	_, err := attached(t, exported(t, "exporters/torch_new_sigmoid.onnx"), exported(t, "exporters/torch_new_sigmoid.csv"),
		table.Options{}, "expected_p_1")
	if err == nil || !strings.Contains(err.Error(), `ends with a "Sigmoid" step`) {
		t.Errorf("got %v", err)
	}
}

func TestAModelFileKeepsItsOwnReading(t *testing.T) {
	first, err := attached(t, fmt.Sprintf(twoInputs, ""), networkTable("x,y,z", "abp"),
		table.Options{Missing: []string{"-999"}}, "")
	if err != nil {
		t.Fatal(err)
	}
	file, _ := first.Model.Encode()
	second, err := attached(t, string(file), networkTable("x,y,z", "abp"), table.Options{Missing: []string{"-1"}}, "")
	if err != nil || !slices.Equal(second.Model.Reading.Missing, []string{"-999"}) {
		t.Errorf("got %v and %v", second.Model.Reading, err)
	}
}
