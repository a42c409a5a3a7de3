package plot

import (
	"slices"
	"testing"

	"basislab/models"
	"basislab/models/table"
)

func number(name string) models.Input {
	return models.Input{Variable: models.Variable{Name: name, Type: table.Number, Low: 0, High: 4, Scale: 1}}
}

func category(name string) models.Input {
	variable := models.Variable{Name: name, Type: table.Category, Levels: []string{"rare", "common"}}
	return models.Input{Variable: variable, Shares: []float64{0.2, 0.8}}
}

func TestAPlanePrefersRelevantNumbers(t *testing.T) {
	inputs := models.Inputs{number("weak"), category("colour"), number("strong")}
	relevance := []Float{0.1, 0.6, 0.3}
	for _, c := range []struct {
		x, y string
		want Plane
	}{
		{"", "", Plane{X: 2, Y: 0}},
		{"colour", "", Plane{X: 1, Y: 2}},
		{"", "colour", Plane{X: 2, Y: 1}},
		{"weak", "weak", Plane{X: 0, Y: 0}},
	} {
		got, err := ChoosePlane(inputs, relevance, c.x, c.y)
		if err != nil || got != c.want {
			t.Errorf("%q and %q give %+v, %v; want %+v", c.x, c.y, got, err, c.want)
		}
	}
	if _, err := ChoosePlane(inputs, relevance, "unknown", ""); err == nil {
		t.Error("an unknown input is accepted")
	}
}

func TestAGridRunsAlongXFirstWithTheRestTypical(t *testing.T) {
	inputs := models.Inputs{number("a"), category("colour"), number("b")}
	raw := Plane{X: 2, Y: 0}.Grid(inputs, 2)
	for i, want := range [][]float64{{0, 0, 4, 4}, {1, 1, 1, 1}, {0, 4, 0, 4}} {
		if !slices.Equal(raw.Row(i), want) {
			t.Errorf("%s is %v, want %v", inputs[i].Name, raw.Row(i), want)
		}
	}
	levels := Plane{X: 1, Y: 1}.Grid(inputs, 4).Row(1)
	if !slices.Equal(levels, []float64{0, 0, 1, 1}) {
		t.Errorf("a curve along a category has the levels %v", levels)
	}
}
