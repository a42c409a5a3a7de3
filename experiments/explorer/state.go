// Package explorer computes the numbers behind the equivalence explorer.
package explorer

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models/sphere"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Control is one number of the explorer's state.
type Control struct {
	Name, Label             string
	Default, Min, Max, Step float64
}

// Controls lists the numbers, which the page, its address and the API all take from here.
var Controls = []Control{
	{"norm", "Steepness |w|", 4, 0.1, 10, 0.01},
	{"theta", "Threshold θ", -2, -14, 8, 0.01},
	{"angle", "Direction of w, in degrees", 35, -180, 180, 1},
	{"tilt", "Elevation of w, in degrees", 25, -89, 89, 1},
	{"spin", "Turn of the view, in degrees", 10, -180, 180, 1},
	{"pitch", "Pitch of the view, in degrees", 15, -89, 89, 1},
	{"radius", "Length of the inputs |x|", 1, 0.4, 1.6, 0.01},
	{"lambda", "λ, over its best value", 1, 0.25, 3, 0.01},
	{"count", "Gaussians", 3, 1, sphere.MaxGaussians, 1},
	{"scale", "The Gaussian’s scale μ²", 2, 0.2, 8, 0.1},
	{"offset", "Length of its centre |t|", 1, 0.3, 1.5, 0.01},
	{"digits", "Digits of accuracy", 1, 0.5, 9, 0.1},
	{"spare", "The spare parameter λ", 0.7, 0.5, 2, 0.01},
}

// Schemes lists the ways to choose the Gaussians' scales. The first is the default.
var Schemes = []string{"ratio", "free", "constant"}

// State is all that the explorer shows.
type State struct {
	Numbers map[string]float64
	Scheme  string
}

// ParseState reads a query string. What it leaves out takes its default.
func ParseState(query url.Values) (State, error) {
	s := State{map[string]float64{}, Schemes[0]}
	for _, c := range Controls {
		s.Numbers[c.Name] = c.Default
		if text := query.Get(c.Name); text != "" {
			value, err := strconv.ParseFloat(text, 64)
			if s.Numbers[c.Name] = value; err != nil || !(value >= c.Min && value <= c.Max) {
				return s, message.Errorf("%s must be a number from %v to %v, not %s", c.Name, c.Min, c.Max, message.Quote(text))
			}
		}
	}
	if query.Has("scheme") {
		if s.Scheme = query.Get("scheme"); !slices.Contains(Schemes, s.Scheme) {
			return s, message.Errorf("scheme must be one of %s", strings.Join(Schemes, ", "))
		}
	}
	return s, nil
}

// onCircle returns the point at an angle, in degrees, and a distance from the origin.
func onCircle(degrees, length float64) []float64 {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return []float64{length * cos, length * sin}
}

// unit returns the sigmoid, in the plane, and its radial form.
func (s State) unit() (sphere.Ridge, sphere.Radial) {
	ridge := sphere.Ridge{W: onCircle(s.Numbers["angle"], s.Numbers["norm"]), Theta: s.Numbers["theta"]}
	radial, _ := ridge.Radial() // the control keeps |w| above 0
	return ridge, radial
}

// Facts are figures that the article's text quotes, by name.
type Facts map[string]string

func figure(v float64) string {
	if math.Abs(v) < 1e-13 {
		return "0"
	}
	return strings.Replace(display.Number(v, 3), "-", "−", 1)
}

// largestDifference compares the first two curves.
func largestDifference(l *plot.Lines) float64 {
	return floats.Distance(experiments.Cast[float64](l.Series[0].Y), experiments.Cast[float64](l.Series[1].Y), math.Inf(1))
}
