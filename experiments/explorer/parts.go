// Package explorer computes the numbers behind the equivalence explorer, the article on when a ridge unit is a radial one.
//
// state.go reads its controls from a query. parts.go lists its sections, each of which has a file of its name.
// activation.go has the radial form for any activation, and kernels.go the profiles of those other than the sigmoid.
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
	// Levels runs from the unit's low arguments to its high ones.
	Levels   []Level      `json:"levels,omitempty"`
	Shades   []Float      `json:"shades,omitempty" doc:"The unit's value below the first level and beyond each, on a scale of colour from −1 to 1."`
	Matches  []Match      `json:"matches,omitempty"`
	Cloud    *Cloud       `json:"cloud,omitempty"`
	Rings    []Ring       `json:"rings,omitempty"`
	Map      *plot.GapMap `json:"map,omitempty"`
	Surfaces []Surface    `json:"surfaces,omitempty"`
	LogC     Float        `json:"log_c" doc:"Null for another activation than the sigmoid."`
}

// noLogC is for a part that has no sigmoid.
var noLogC = Float(math.NaN())

// Parts computes each section, by its name.
var Parts = map[string]func(context.Context, State) (*Part, error){
	"cut":           cut,
	"profiles":      profiles,
	"scales":        scales,
	"surfaces":      surfaces,
	"reverse":       reverse,
	"normalisation": normalisation,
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

// shadesOf puts values on a scale of colour from −1 to 1. It takes a root, so that a GELU's shallow ring can be seen.
func shadesOf(values []float64) []Float {
	const leastLargest = 1 // A unit that is all but off is not painted as if it were on.
	largest := max(floats.Norm(values, math.Inf(1)), leastLargest)
	shades := make([]Float, len(values))
	for i, v := range values {
		shades[i] = Float(math.Copysign(math.Sqrt(math.Abs(v)/largest), v))
	}
	return shades
}

// largestDifference compares the first two curves.
func largestDifference(l *plot.Lines) float64 {
	first := experiments.Cast[float64](l.Series[0].Y)
	second := experiments.Cast[float64](l.Series[1].Y)
	return floats.Distance(first, second, math.Inf(1))
}
