package models

import (
	"fmt"
	"strings"
	"testing"

	"basislab/models/table"
)

// lineModel has no units, and so a constant answer; what it read shows in its notes.
func lineModel() *Model {
	number := func(name, unit string) Input {
		return Input{Variable: Variable{Name: name, Unit: unit, Type: table.Number, Scale: 1, High: 80}}
	}
	return &Model{
		Inputs:  Inputs{number("x", "kg"), number("z", "")},
		Target:  Variable{Name: "y", Type: table.Number, Scale: 1},
		Reading: table.Conventions{Decimal: "comma", Missing: []string{"-999"}},
		Layer:   Layer{Network: NewNetwork(2, 1)},
	}
}

func TestPredictReadsAsInTrainingAndAnswersForEveryRow(t *testing.T) {
	m := lineModel()
	rows, err := m.RowReader(table.Options{}).Read(t.Context(), strings.NewReader("x;z\n1,234;0\n;\n-999;1\nMean;1\n"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Predict(rows)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"",
		"every input is missing and was filled in",
		"x is missing and was filled in",
		"the row looks like a total or a remark; x is missing and was filled in",
	}
	if fmt.Sprintf("%q", p.Notes) != fmt.Sprintf("%q", want) || p.Answers.Cols != len(want) {
		t.Errorf("got %d answers, with the notes %q", p.Answers.Cols, p.Notes)
	}
}

func TestARowWhoseNameStartsLikeACommentIsAnswered(t *testing.T) {
	for text, want := range map[string]int{
		"id;x;z\n#1;1;0\n#2;2;0\n3;3;1\n": 3,
		"x;z\n1;0\n#2;0\n3;1\n":           2, // a row that was commented out
	} {
		rows, err := lineModel().RowReader(table.Options{}).Read(t.Context(), strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if rows.Rows() != want {
			t.Errorf("%q has %d rows, want %d", text, rows.Rows(), want)
		}
	}
}

func TestARowsNoteNamesTenInputsAtMost(t *testing.T) {
	const inputs = 13
	m := &Model{Target: Variable{Type: table.Number, Scale: 1}, Layer: Layer{Network: NewNetwork(inputs, 1)}}
	var names []string
	for i := range inputs {
		names = append(names, fmt.Sprint("x", i))
		m.Inputs = append(m.Inputs, Input{Variable: Variable{Name: names[i], Type: table.Number, Scale: 1}})
	}
	cells := make([]string, inputs)
	cells[0] = "1"
	p, err := m.Predict(table.OfRow(names, cells))
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasSuffix(p.Notes[0], "x10 is missing and was filled in; and 2 more inputs") {
		t.Errorf("the note is %q", p.Notes[0])
	}
}

func TestATypedRowIsReadAsInTraining(t *testing.T) {
	for _, c := range []struct{ x, z, want string }{
		{"1,234", "-999", "z is missing"},
		{"1.234", "1", "was read as a thousands mark"},
		{"90 kg", "1", "x is outside the training range"},
		{"900 g", "1", `for "x", "900 g" is not a number in kg`},
		{"1", "3x", `for "z", "3x" is not a number`},
		{"1", "10:52", `for "z", "10:52" is not a number`},
	} {
		p, err := lineModel().Predict(table.OfRow([]string{"x", "z"}, []string{c.x, c.z}))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(p.Notes, p.TableNotes)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s and %s: got %s, want %q", c.x, c.z, got, c.want)
		}
	}
}

func TestAFiniteScoreWhosePredictionOverflowsIsAnError(t *testing.T) {
	m := lineModel()
	m.Network.Bias[0] = 1e200
	m.Target.Scale = 1e200
	rows, err := m.RowReader(table.Options{}).Read(t.Context(), strings.NewReader("x;z\n1;0\n"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Predict(rows); err == nil || !strings.Contains(err.Error(), "line 2: the prediction overflows") {
		t.Errorf("got %v", err)
	}
}
