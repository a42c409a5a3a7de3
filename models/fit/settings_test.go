package fit

import (
	"maps"
	"strings"
	"testing"
)

func TestSettingsAreChecked(t *testing.T) {
	rate := Setting{Name: "rate", Default: 0.5, Max: 1}
	solver := Setting{Name: "solver", Default: "lm", Choices: []string{"lm", "gradient"}}
	recipe := &Recipe{Name: "example", Settings: []Setting{Units, Starts, rate, solver}}

	got, err := recipe.Check(Settings{"units": " 7 ", "starts": "", "rate": 1})
	if err != nil || !maps.Equal(got, Settings{"units": 7, "starts": 1, "rate": 1.0, "solver": "lm"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for want, settings := range map[string]Settings{
		`no setting "width"`:   {"width": 1},
		`not "2.5"`:            {"units": 2.5},
		"from 1 to 32":         {"starts": 0},
		`not "NaN"`:            {"units": "NaN"},
		"a number from 0 to 1": {"rate": 2},
		"one of lm, gradient":  {"solver": "adam"},
	} {
		if _, err := recipe.Check(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
