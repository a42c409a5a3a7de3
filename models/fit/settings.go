package fit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/models/table"
)

// Setting is one whole number that a recipe takes.
type Setting struct {
	Name    string `json:"name"`
	Help    string `json:"help"`
	Default int    `json:"default"`
	Min     int    `json:"min"`
	Max     int    `json:"max"`
}

// Settings holds values by name, as numbers or as the text of a form or a
// command line. What is left out or blank takes its default.
type Settings map[string]any

var unitsSetting = Setting{Name: "units", Max: 500, Help: "How many units to keep. 0 lets the fit choose."}

// Check returns every setting of the recipe, typed, or names the one at fault.
func (r *Recipe) Check(given Settings) (Settings, error) {
	checked := Settings{}
	for _, s := range r.Settings {
		checked[s.Name] = s.Default
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		text := strings.TrimSpace(fmt.Sprint(given[name]))
		at := slices.IndexFunc(r.Settings, func(s Setting) bool { return s.Name == name })
		if at < 0 {
			return nil, table.Errorf("the model %s has no setting %s", r.Name, table.Quote(name))
		}
		if text == "" {
			continue
		}
		s := r.Settings[at]
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || value != math.Trunc(value) || value < float64(s.Min) || value > float64(s.Max) {
			return nil, table.Errorf("%s must be a whole number from %d to %d, not %s", name, s.Min, s.Max, table.Quote(text))
		}
		checked[name] = int(value)
	}
	return checked, nil
}

// in returns the setting's value among checked settings.
func (s Setting) in(checked Settings) int { return checked[s.Name].(int) }
