// Package explorer computes the numbers behind the equivalence explorer, the article on when a sigmoid is a Gaussian.
//
// state.go reads its controls from a query. parts.go lists its sections, each of which has a file of its name.
// equivalence.go puts one typed unit in its radial form. The identities themselves are in package sphere.
package explorer

import (
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
)

// Part is one section of the explorer. Each sets the fields that it draws.
type Part struct {
	Facts Facts                  `json:"facts"`
	Lines map[string]*plot.Lines `json:"lines"`
	// Levels runs from the sigmoid's low values to its high ones.
	Levels   []Level      `json:"levels,omitempty"`
	Rings    []Ring       `json:"rings,omitempty"`
	Map      *plot.GapMap `json:"map,omitempty"`
	Surfaces []Surface    `json:"surfaces,omitempty"`
	LogC     Float        `json:"log_c"`
}

// Parts computes each section, by its name.
var Parts = map[string]func(context.Context, State) (*Part, error){
	"cut":      cut,
	"profiles": profiles,
	"scales":   scales,
	"surfaces": surfaces,
	"reverse":  reverse,
}

// Facts are figures that the article's text quotes, by name.
type Facts map[string]string

// These label the axes of a sigmoid's radial profile.
const (
	scaledDistanceLabel = "r, the distance from t times √λ"
	scaledHeightLabel   = "height, scaled to start at 1"
)

// figure writes a number for the text, with a true minus sign.
func figure(v float64) string {
	const roundingError = 1e-13 // An identity that holds exactly leaves less than this.
	if math.Abs(v) < roundingError {
		return "0"
	}
	return strings.Replace(display.Number(v, 3), "-", "−", 1)
}

// largestDifference compares the first two curves.
func largestDifference(l *plot.Lines) float64 {
	first := experiments.Cast[float64](l.Series[0].Y)
	second := experiments.Cast[float64](l.Series[1].Y)
	return floats.Distance(first, second, math.Inf(1))
}
