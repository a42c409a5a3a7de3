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

// The settings that recipes of several families take.
var (
	// Units is the size of the network.
	Units = Setting{Name: "units", Default: 0, Max: 500, Help: "How many units to keep. 0 lets the fit choose."}
	// Starts needs no code in a recipe that lists it: [Recipe.Fit] runs the recipe so many times.
	Starts = Setting{
		Name: "starts", Default: 1, Min: 1, Max: 32,
		Help: "Average this many networks, each from its own random start.",
	}
)

// Check returns every setting of the recipe, typed, or names the one at fault.
func (r *Recipe) Check(given Settings) (Settings, error) {
	checked := Settings{}
	for _, s := range r.Settings {
		checked[s.Name] = s.Default
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(r.Settings, func(s Setting) bool { return s.Name == name })
		if at < 0 {
			return nil, message.Errorf("the model %s has no setting %s", r.Name, message.Quote(name))
		}
		text := strings.TrimSpace(fmt.Sprint(given[name]))
		if text == "" {
			continue
		}
		value, err := r.Settings[at].parse(text)
		if err != nil {
			return nil, err
		}
		checked[name] = value
	}
	return checked, nil
}

func (s Setting) parse(text string) (any, error) {
	if s.Choices != nil {
		if !slices.Contains(s.Choices, text) {
			choices := strings.Join(s.Choices, ", ")
			return nil, message.Errorf("%s must be one of %s, not %s", s.Name, choices, message.Quote(text))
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

// Int returns the job's value of a setting that takes whole numbers.
func (s Setting) Int(job *Job) int { return s.valueIn(job).(int) }

// Float returns the job's value of a setting that takes any number.
func (s Setting) Float(job *Job) float64 { return s.valueIn(job).(float64) }

// Choice returns the job's value of a setting that has choices.
func (s Setting) Choice(job *Job) string { return s.valueIn(job).(string) }

// valueIn returns the default if the job's recipe does not offer the setting.
func (s Setting) valueIn(job *Job) any {
	if value, ok := job.settings[s.Name]; ok {
		return value
	}
	return s.Default
}
