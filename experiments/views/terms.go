package views

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/table"
)

// Term is a unit's response to one feature, in the user's units.
type Term struct {
	Input int    `json:"input"`
	Label string `json:"label"`
	// Strength is relative to the unit's strongest term, and signed for a ridge unit.
	Strength Float `json:"strength"`
	// A radial unit has a Centre, and a Reach within which it keeps 60% of its height.
	Centre string `json:"centre,omitempty"`
	Reach  string `json:"reach,omitempty"`
	// A ridge unit has a Slope: the change in its projection for one of the input's units.
	Slope string `json:"slope,omitempty"`
}

// negligibleStrength, as a share of a unit's strongest term, is too little to see as a bar.
const negligibleStrength = 0.01

// terms lists the features that a unit responds to, strongest first. sphere is nil unless the network's inputs lie on one.
// Its lifted coordinate is no input of the user's, and is left out.
func terms(u plot.Unit, features []feature, sphere *models.Sphere) []Term {
	radius := 1.0
	if sphere != nil {
		radius = sphere.Radius
	}
	strengths := termStrengths(u, features, sphere)
	order := plot.Largest(strengths, len(strengths))

	terms := []Term{}
	for _, j := range order {
		strongest := strengths[order[0]]
		if strengths[j] <= negligibleStrength*strongest {
			break
		}
		f := features[j]
		weight := u.Shape.Weights[j] / radius
		term := Term{Input: f.input, Label: f.label, Strength: Float(strengths[j] / strongest)}
		if u.Shape.Radial() {
			centre := radius * u.Shape.Centre[j]
			term.Centre = f.describeCentre(centre)
			if u.Kind.HasWidth() {
				term.Reach = f.describeReach(centre, 1/math.Abs(weight))
			}
		} else {
			term.Slope = f.describeSlope(weight)
			term.Strength = Float(math.Copysign(float64(term.Strength), weight))
		}
		terms = append(terms, term)
	}
	return terms
}

// termStrengths measures how far a typical change in each feature moves the unit's coordinate. A radial unit on a sphere
// may have one width for all of them. Then only its centre tells them apart, by its distance from each one's mean.
func termStrengths(u plot.Unit, features []feature, sphere *models.Sphere) []float64 {
	weights := u.Shape.Weights
	byCentre := sphere != nil && u.Shape.Radial() && floats.Min(weights) == floats.Max(weights)
	strengths := make([]float64, len(features))
	for j, f := range features {
		if byCentre {
			strengths[j] = math.Abs(sphere.Radius*u.Shape.Centre[j] - f.mean)
		} else {
			strengths[j] = math.Abs(weights[j]) * f.deviation
		}
	}
	return strengths
}

// describeCentre writes a value of the feature in the user's units.
func (f feature) describeCentre(centre float64) string {
	switch {
	case !f.indicator:
		return display.Cell(f.Variable, f.Restore(centre), 3)
	case f.zero+centre*f.step > 0.5:
		return "yes"
	}
	return "no"
}

// describeReach writes centre ± width in the user's units. A warp makes the two sides unequal, so then it gives the ends.
func (f feature) describeReach(centre, width float64) string {
	switch {
	case f.indicator:
		return ""
	case f.Warp != nil:
		low := display.Cell(f.Variable, f.Restore(centre-width), 2)
		high := display.Cell(f.Variable, f.Restore(centre+width), 2)
		return low + " to " + high
	case f.Type == table.Date:
		return "± " + display.Number(width*f.Scale, 2) + " days"
	}
	return "± " + display.Number(width*f.Scale, 2)
}

// describeSlope writes a weight on the feature as a slope along the user's column.
func (f feature) describeSlope(weight float64) string {
	switch {
	case f.indicator:
		return signed(weight / f.step)
	case f.Warp != nil:
		// The slope varies, so this is a central difference at the typical value, where the feature is zero.
		const step = 0.01
		slope := weight * (2 * step) / (f.Restore(step) - f.Restore(-step))
		return signed(slope) + " near " + display.Cell(f.Variable, f.Restore(0), 2)
	case f.Type == table.Date:
		return signed(weight/f.Scale) + " a day"
	}
	return signed(weight / f.Scale)
}

func signed(v float64) string {
	if v < 0 {
		return "−" + display.Number(-v, 3)
	}
	return "+" + display.Number(v, 3)
}
