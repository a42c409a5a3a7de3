package experiments_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/models/importer"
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
		a := rng.NormFloat64()
		b := rng.NormFloat64()
		p := 3*math.Tanh(a-2*b) + 0.1*rng.NormFloat64()
		cells := map[rune]any{
			'a': a,
			'b': b,
			'p': p,
			'c': max(math.Copysign(1, p), 0),
			't': strings.ToUpper(fmt.Sprint(p > 0)),
			'n': rng.NormFloat64(),
			'i': r,
		}
		var row []string
		for _, role := range roles {
			row = append(row, fmt.Sprint(cells[role]))
		}
		text += strings.Join(row, ",") + "\n"
	}
	return text
}

// describeAssignment writes "inputs → target", then any classes and notes.
func describeAssignment(network *importer.Import) string {
	m := network.Model
	text := fmt.Sprintf("%s %s → %s", m.Inputs[0].Name, m.Inputs[1].Name, m.Target.Name)
	if m.Classifies() {
		text += fmt.Sprint(" ", m.Target.Levels)
	}
	for _, note := range network.Notes {
		text += "; " + note.Text
	}
	return text
}

func TestColumnsAreAssignedOnEvidenceOrAskedFor(t *testing.T) {
	const named, classes = `, "inputs": ["x", "y"]`, `, "classes": [0, 1]`
	for _, c := range []struct{ fields, header, roles, target, want string }{
		{"", "x,y,z", "abp", "", `x y → z; "z" was taken for the target, since the network's predictions match it`},
		{"", "z,x,y", "pab", "", "x y → z"},
		{"", "x,z,y", "apb", "", "x y → z"},
		{"", "id,z,x,y", "ipab", "", "x y → z"},
		{"", "x,y", "ab", "", "x y → y'"},
		{"", "id,x,y", "iab", "", "name the target"},
		{"", "x,y,z", "abn", "", "name the target"},
		{"", "x,y,z,w", "abpn", "", "name the inputs"},
		{"", "x,y,z", "abn", "z", "worse than a constant"},
		{"", "x,y,z", "abp", "w", `no column "w"`},
		{named, "x,y,z", "abp", "", "x y → z"},
		{named, "w,y,z,x", "nbpa", "", "x y → z"},
		{named, "x,y,z,w", "abpp", "", "name the target"},
		{named, "x,y,z", "abn", "", "no other column can be"},
		{named, "x,y", "ab", "", "x y → y'"},
		{named, "x,y,z", "abp", "Y", "both the target and an input"},
		{named + `, "target": "yield"`, "x,y,z", "abn", "", "x y → yield"},
		{classes, "z,x,y", "cab", "", "x y → z"},
		{classes, "z,x,y", "tab", "", "x y → z [FALSE TRUE]"},
	} {
		network := readNetwork(t, fmt.Sprintf(twoInputs, c.fields))
		err := experiments.Attach(network, read(t, networkTable(c.header, c.roles)), nil, c.target)
		got := fmt.Sprint(err)
		if err == nil {
			got = describeAssignment(network)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s as %s, with %q and the target %q: got %s, want %s", c.header, c.roles, c.fields, c.target, got, c.want)
		}
	}
}

func TestAPlaceholderStaysOneInTheModelFile(t *testing.T) {
	first := attach(t, fmt.Sprintf(twoInputs, ""), nil, "")
	second := attach(t, string(encode(t, first.Model)), read(t, networkTable("x,y,z", "abp")), "")
	if second.Model.Target.Name != "z" {
		t.Errorf("the target is %q", second.Model.Target.Name)
	}
}

func TestNamesThatTheExporterChangedAreFoundInTheTable(t *testing.T) {
	wantExportersPredictions(t, "renamed")
}
