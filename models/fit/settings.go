package fit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
)

// Setting is one thing that a recipe takes: one of Choices if there are any, else a number of its default's type.
type Setting struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Default any      `json:"default"`
	Choices []string `json:"choices,omitempty"`
	Min     int      `json:"min,omitempty"`
	Max     int      `json:"max,omitempty"`
}

// Settings holds values by name, as numbers or as the text of a form or a
// command line. What is left out or blank takes its default.
type Settings map[string]any

var unitsSetting = Setting{Name: "units", Default: 0, Max: 500, Help: "How many units to keep. 0 lets the fit choose."}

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
			return nil, message.Errorf("the model %s has no setting %s", r.Name, message.Quote(name))
		}
		if text == "" {
			continue
		}
		var err error
		if checked[name], err = r.Settings[at].parse(text); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func (s Setting) parse(text string) (any, error) {
	if s.Choices != nil {
		if !slices.Contains(s.Choices, text) {
			return nil, message.Errorf("%s must be one of %s, not %s", s.Name, strings.Join(s.Choices, ", "), message.Quote(text))
		}
		return text, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	within := err == nil && value >= float64(s.Min) && value <= float64(s.Max)
	switch {
	case s.Whole() && within && value == math.Trunc(value):
		return int(value), nil
	case s.Whole():
		return nil, message.Errorf("%s must be a whole number from %d to %d, not %s", s.Name, s.Min, s.Max, message.Quote(text))
	case within:
		return value, nil
	}
	return nil, message.Errorf("%s must be a number from %d to %d, not %s", s.Name, s.Min, s.Max, message.Quote(text))
}

// Whole reports whether the setting takes whole numbers only.
func (s Setting) Whole() bool {
	_, whole := s.Default.(int)
	return whole
}

// in, real and choice return the setting's value among checked settings.
func (s Setting) in(checked Settings) int        { return checked[s.Name].(int) }
func (s Setting) real(checked Settings) float64  { return checked[s.Name].(float64) }
func (s Setting) choice(checked Settings) string { return checked[s.Name].(string) }
