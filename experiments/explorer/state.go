package explorer

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments"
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

// These bound the sigmoid's controls, and so the plots that show where it stands.
const (
	leastNorm, mostNorm     = 0.1, 10
	leastTheta, mostTheta   = -14, 8
	leastLambda, mostLambda = 0.25, 3
)

// Controls lists the numbers, which the page, its address and the API all take from here.
var Controls = []Control{
	{Name: "norm", Label: "Steepness |w|", Default: 4, Min: leastNorm, Max: mostNorm, Step: 0.01},
	{Name: "theta", Label: "Threshold θ", Default: -2, Min: leastTheta, Max: mostTheta, Step: 0.01},
	{Name: "angle", Label: "Direction of w, in degrees", Default: 35, Min: -180, Max: 180, Step: 1},
	{Name: "tilt", Label: "Elevation of w, in degrees", Default: 25, Min: -89, Max: 89, Step: 1},
	{Name: "spin", Label: "Turn of the view, in degrees", Default: 10, Min: -180, Max: 180, Step: 1},
	{Name: "pitch", Label: "Pitch of the view, in degrees", Default: 15, Min: -89, Max: 89, Step: 1},
	{Name: "radius", Label: "Length of the inputs |x|", Default: 1, Min: 0.4, Max: 1.6, Step: 0.01},
	{Name: "lambda", Label: "λ, over its best value", Default: 1, Min: leastLambda, Max: mostLambda, Step: 0.01},
	{Name: "count", Label: "Gaussians", Default: 3, Min: 1, Max: sphere.MaxGaussians, Step: 1},
	{Name: "scale", Label: "The Gaussian’s scale μ²", Default: 2, Min: 0.2, Max: 8, Step: 0.1},
	{Name: "offset", Label: "Length of its centre |t|", Default: 1, Min: 0.3, Max: 1.5, Step: 0.01},
	{Name: "digits", Label: "Digits of accuracy", Default: 1, Min: 0.5, Max: 9, Step: 0.1},
	{Name: "spare", Label: "The spare parameter λ", Default: 0.7, Min: 0.5, Max: 2, Step: 0.01},
	{Name: "epsilon", Label: "The normalisation’s ε", Default: 0, Min: 0, Max: 0.3, Step: 0.001},
	{Name: "features", Label: "Features d", Default: cloudFeatures, Min: 2, Max: 1024, Step: 1},
	{Name: "gain", Label: "Gain γ₁", Default: 1, Min: -2, Max: 2, Step: 0.01},
	{Name: "bias", Label: "Bias β₁", Default: 0, Min: -2, Max: 2, Step: 0.01},
	{Name: "azimuth", Label: "Turn of the cloud, in degrees", Default: -25, Min: -180, Max: 180, Step: 1},
	{Name: "elevation", Label: "Pitch of the cloud, in degrees", Default: 28, Min: -89, Max: 89, Step: 1},
}

// Schemes lists the ways to choose the Gaussians' scales. The first is the default.
var Schemes = []string{"ratio", "free", "constant"}

// Normalisations lists LayerNorm and RMSNorm. The first is the default.
var Normalisations = []string{"layer", "rms"}

// State is all that the explorer shows.
type State struct {
	Numbers       map[string]float64
	Scheme        string
	Activation    Activation
	Normalisation string
}

// ParseState reads a query string. What it leaves out takes its default.
func ParseState(query url.Values) (State, error) {
	s := State{Numbers: map[string]float64{}}
	for _, c := range Controls {
		value, err := c.parse(query.Get(c.Name))
		if err != nil {
			return s, err
		}
		s.Numbers[c.Name] = value
	}
	scheme, err := choose(query, "scheme", Schemes)
	if err != nil {
		return s, err
	}
	activation, err := choose(query, "activation", ActivationNames())
	if err != nil {
		return s, err
	}
	normalisation, err := choose(query, "normalisation", Normalisations)
	if err != nil {
		return s, err
	}
	s.Scheme = Schemes[scheme]
	s.Activation = Activations[activation]
	s.Normalisation = Normalisations[normalisation]
	return s, nil
}

// choose returns the place among some choices of the one that a query names, or 0 if it names none.
func choose(query url.Values, name string, choices []string) (int, error) {
	if !query.Has(name) {
		return 0, nil
	}
	at := slices.Index(choices, query.Get(name))
	if at < 0 {
		return 0, message.Errorf("%s must be one of %s", name, strings.Join(choices, ", "))
	}
	return at, nil
}

func (c Control) parse(text string) (float64, error) {
	if text == "" {
		return c.Default, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	inRange := value >= c.Min && value <= c.Max
	if err != nil || !inRange {
		return 0, message.Errorf("%s must be a number from %v to %v, not %s", c.Name, c.Min, c.Max, message.Quote(text))
	}
	return value, nil
}

// onCircle returns the point at an angle, in degrees, and a distance from the origin.
func onCircle(degrees, length float64) []float64 {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return []float64{length * cos, length * sin}
}

// radialUnit returns the unit, with the chosen activation, in its radial form on the unit circle.
func (s State) radialUnit() radialUnit {
	ridge, _ := s.unit()
	return s.Activation.radialForm(ridge, 1)
}

// unit returns w and θ, in the plane, and the radial form of their sigmoid.
func (s State) unit() (sphere.Ridge, sphere.Radial) {
	ridge := sphere.Ridge{W: onCircle(s.Numbers["angle"], s.Numbers["norm"]), Theta: s.Numbers["theta"]}
	radial, _ := ridge.Radial() // The control keeps |w| above 0.
	return ridge, radial
}
