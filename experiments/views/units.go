package views

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/experiments/views/plot"
	"basislab/experiments/views/redact"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/sphere"
)

// UnitsTab has a card for each hidden unit. A report puts it after the regions, whose plots introduce the units.
var UnitsTab = &Tab{
	Name:    "units",
	Title:   "Units",
	Chapter: 3,
	Needs:   (*Source).HasShallowModel,
	Views: []View{{
		Name:    "units",
		Summary: "Describe the units",
		Numbers: byPage((*Source).Units),
	}},
}

// Units describes some of the hidden units.
type Units struct {
	Cards []Card `json:"cards"`
	Usage Usage  `json:"usage"`
}

// Card describes one unit.
type Card struct {
	UnitRef
	// Effect says in words what the unit does to the target.
	Effect string `json:"effect"`
	// Terms are the features that it responds to, strongest first.
	Terms   []Term      `json:"terms"`
	Profile UnitProfile `json:"profile"`
	// Strongest holds the training rows that excite it most. It is nil without the data.
	Strongest []plot.Row `json:"strongest,omitempty"`
	// Picture is its centre, and Pictures are those rows, if the inputs are an image.
	Picture  string   `json:"picture,omitempty" doc:"The data URL of a PNG."`
	Pictures []string `json:"pictures,omitempty"`
}

// UnitProfile is a unit's output over its distance or projection.
type UnitProfile struct {
	XLabel string  `json:"x_label"`
	YLabel string  `json:"y_label"`
	X      []Float `json:"x"`
	Y      []Float `json:"y"`
	// Points lays the data on it: what the other units leave unexplained, on the scale of any link, or,
	// for classes, whether a row is of the class that the unit favours.
	PointX []Float `json:"point_x,omitempty"`
	PointY []Float `json:"point_y,omitempty"`
}

// Usage is the unit-by-input heat map: each input's part in each unit.
type Usage struct {
	Units  []UnitRef `json:"units"`
	Inputs []string  `json:"inputs"`
	Parts  [][]Float `json:"parts" doc:"By unit, then input; a unit's strongest input has 1."`
}

// CardsPerPage is how many units one request describes.
const CardsPerPage = 24

const (
	// usageInputs is how many inputs the heat map has room for.
	usageInputs = 30
	// A card's small plot has a curve of profilePoints, with up to profileRows laid on it.
	profilePoints = 61
	profileRows   = 250
	// A radial unit's plot ends at tailWidths from its centre, or marginWidths past the nearest rows if that is further.
	// Beyond, there is only flat tail.
	tailWidths   = 5
	marginWidths = 3
)

// Units returns one page of cards, counting pages from 0.
func (s *Source) Units(page int) Units {
	units := unitsOnPage(s.result.Units, page)
	features := s.features()
	cards := make([]Card, len(units))
	for i, u := range units {
		cards[i] = Card{
			UnitRef: u.Ref(),
			Effect:  s.describeEffect(u),
			Terms:   terms(u, features, s.Model.Sphere),
			Profile: s.unitProfile(u),
			Picture: s.centrePicture(u),
		}
	}
	rows, ok := s.result.Rows()
	if ok && len(units) > 0 {
		s.addProfilePoints(cards, units, rows.Sample)
		s.addStrongestRows(cards, units, rows.Strongest)
	}
	return Units{Cards: cards, Usage: s.usage(cards)}
}

func unitsOnPage(units []plot.Unit, page int) []plot.Unit {
	page = min(max(page, 0), len(units)) // so that the product cannot overflow
	first := min(page*CardsPerPage, len(units))
	end := min(first+CardsPerPage, len(units))
	return units[first:end]
}

// usage gives each card's strongest term in each of the most relevant inputs.
func (s *Source) usage(cards []Card) Usage {
	var usage Usage
	inputs := plot.Largest(s.result.Relevance, usageInputs)
	for _, i := range inputs {
		usage.Inputs = append(usage.Inputs, s.Model.Inputs[i].Name)
	}
	for _, card := range cards {
		parts := make([]float64, len(s.Model.Inputs))
		for _, term := range card.Terms {
			parts[term.Input] = max(parts[term.Input], math.Abs(float64(term.Strength)))
		}
		usage.Units = append(usage.Units, card.UnitRef)
		usage.Parts = append(usage.Parts, plot.Rounded(dense.Pick(parts, inputs)))
	}
	return usage
}

// favouredClass returns the class whose score the unit raises most. Two classes share one score, which is the second's.
func favouredClass(u plot.Unit) int {
	if len(u.Weights) == 1 && u.Weights[0] > 0 {
		return 1
	}
	return floats.MaxIdx(u.Weights)
}

func (s *Source) describeEffect(u plot.Unit) string {
	target := s.Model.Target
	if s.Model.Classifies() {
		return "Speaks for " + target.Levels[favouredClass(u)]
	}
	verb := "Raises"
	if u.Weights[0] < 0 {
		verb = "Lowers"
	}
	subject := target.Name
	if target.Link == models.LogitLink {
		subject = "the odds of " + subject
	}
	largestChange := Float(u.WeightNorm*target.Scale) * u.Swing
	return fmt.Sprintf("%s %s by up to %s", verb, subject, describeChange(target, largestChange))
}

// unitProfile draws the unit's output over the coordinates at which the rows lie.
func (s *Source) unitProfile(u plot.Unit) UnitProfile {
	height, yLabel := s.profileHeight(u)
	low, high := s.profileSpan(u)
	coordinates := plot.Linspace(low, high, profilePoints)
	profile := UnitProfile{
		XLabel: "projection",
		YLabel: yLabel,
		X:      plot.Rounded(coordinates),
		Y:      plot.Tabulate(coordinates, func(z float64) float64 { return height * u.Shape.Profile(z) }),
	}
	if u.Shape.Radial() {
		profile.XLabel = "distance, in widths"
	}
	return profile
}

// profileHeight returns the factor on a unit's profile, and what the product is. In a regression it is the unit's
// own term, in the target's units or on the scale of its link.
func (s *Source) profileHeight(u plot.Unit) (height float64, label string) {
	switch {
	case u.Shape.Relative:
		return 1, "nearness"
	case s.Model.Classifies():
		return 1, "activation"
	}
	return u.Weights[0] * s.Model.Target.Scale, "adds to " + plot.LinkedName(s.Model.Target)
}

// profileSpan starts a radial unit's plot at its centre, unless the rows lie on a sphere and so may never come near it.
func (s *Source) profileSpan(u plot.Unit) (low, high Float) {
	low, high = u.Span[0], u.Span[1]
	if !u.Shape.Radial() || s.Model.Sphere != nil {
		return low, high
	}
	return 0, min(high, max(low+marginWidths, tailWidths))
}

// addProfilePoints lays some rows on each card's profile. A regression's are partial residuals: the unit's own term plus
// what the whole model leaves unexplained.
func (s *Source) addProfilePoints(cards []Card, units []plot.Unit, sample *redact.Sample) {
	m := s.Model
	shown := dense.Spaced(len(sample.Y), profileRows)
	x := sample.X.PickCols(shown)
	y := dense.Pick(sample.Y, shown)
	var residuals []float64
	if !m.Classifies() {
		scores := m.Network.OutputsFrom(sample.Values.PickCols(shown))
		residuals = plot.Residuals(m.Target, y, scores.Row(0))
	}

	for i, u := range units {
		if u.Shape.Relative { // its value depends on the other units, so no row lies on its curve
			continue
		}
		height, _ := s.profileHeight(u)
		low, high := s.profileSpan(u)
		var pointX, pointY []float64
		for r, z := range u.Shape.Coordinates(x) {
			inPlot := float64(low) <= z && z <= float64(high)
			if !inPlot {
				continue
			}
			value := 0.0
			if !m.Classifies() {
				value = height*u.Shape.Profile(z) + residuals[r]
			} else if int(y[r]) == favouredClass(u) {
				value = 1
			}
			pointX = append(pointX, z)
			pointY = append(pointY, value)
		}
		cards[i].Profile.PointX = plot.Rounded(pointX)
		cards[i].Profile.PointY = plot.Rounded(pointY)
	}
}

// addStrongestRows gives each card the candidates on which its unit's value is highest.
func (s *Source) addStrongestRows(cards []Card, units []plot.Unit, candidates experiments.Rows) {
	m := s.Model
	raw := candidates.Raw()
	values := m.Network.Values(m.Features(raw))
	var draw func(values []float64) []byte
	if m.Image != nil {
		draw = inspect.RowPictures(m.Image, raw)
	}
	for i, u := range units {
		for _, r := range plot.Largest(values.Row(u.Index), experiments.StrongestRows) {
			cards[i].Strongest = append(cards[i].Strongest, plot.NewRow(m, candidates, r))
			if draw != nil {
				cards[i].Pictures = append(cards[i].Pictures, plot.RowPicture(*inspect.FrameOf(m.Image), draw(raw.Col(r))))
			}
		}
	}
}

// centrePicture draws a ridge unit's centre on the sphere, or a radial unit's on the pixels to which it responds.
// It is empty unless the inputs are an image.
func (s *Source) centrePicture(u plot.Unit) string {
	if s.Model.Image == nil {
		return ""
	}
	centre := inspect.Centre(sphere.Ridge{W: u.Shape.Weights}, false, s.result.Sphere.Radius)
	if u.Shape.Radial() {
		for j, weight := range u.Shape.Weights {
			centre[j] = 0
			if weight != 0 {
				centre[j] = u.Shape.Centre[j]
			}
		}
	}
	return plot.CentrePicture(*inspect.FrameOf(s.Model.Image), inspect.CentrePicture(s.Model, centre))
}
