package views

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

// UnitsTab has a card for each hidden unit. A report puts it after the regions, whose plots introduce the units.
var UnitsTab = &Tab{
	Name:    "units",
	Title:   "Units",
	Chapter: 3,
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
}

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

// UnitProfile is a unit's output over its distance or projection.
type UnitProfile struct {
	XLabel string  `json:"x_label"`
	YLabel string  `json:"y_label"`
	X      []Float `json:"x"`
	Y      []Float `json:"y"`
	// Points lays the data on it: what the other units leave unexplained or,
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
	// usageInputs is how many inputs the heat map has, and profileRows how many rows lie on a profile.
	usageInputs = 30
	profileRows = 250
)

// shownRows is the rows that the cards show.
type shownRows struct {
	// x, scores and y are of the rows that lie on the profiles.
	x, scores dense.Matrix
	y         []float64
	// strongest holds each unit's value on the rows that excite some unit most.
	strongest dense.Matrix
}

func (s *Source) showRows() *shownRows {
	m := s.Model
	rows := dense.Spaced(len(s.sample.y), profileRows)
	return &shownRows{
		x:         s.sample.x.PickCols(rows),
		scores:    m.Network.Weigh(s.sample.values.PickCols(rows)),
		y:         dense.Pick(s.sample.y, rows),
		strongest: m.Network.Values(m.Features(s.detail.Strongest.Raw())),
	}
}

// Units returns one page of cards, counting pages from 0.
func (s *Source) Units(page int) Units {
	first := min(min(max(page, 0), len(s.units))*CardsPerPage, len(s.units))
	units := s.units[first:min(first+CardsPerPage, len(s.units))]
	m, features := s.Model, s.describeFeatures()
	inputs := s.ByRelevance()[:min(len(m.Inputs), usageInputs)]
	var shown *shownRows
	if s.WithData {
		shown = s.showRows()
	}
	view := Units{Cards: []Card{}}
	for _, i := range inputs {
		view.Usage.Inputs = append(view.Usage.Inputs, m.Inputs[i].Name)
	}
	for _, u := range units {
		card := Card{UnitRef: u.UnitRef, Effect: s.describeEffect(u), Terms: terms(u, features, m.Sphere), Profile: s.profile(u, shown)}
		if shown != nil {
			for _, r := range plot.Largest(shown.strongest.Row(u.index), experiments.StrongestRows) {
				card.Strongest = append(card.Strongest, plot.NewRow(s.Model, s.detail.Strongest, r))
			}
		}
		parts := make([]float64, len(m.Inputs))
		for _, t := range card.Terms {
			parts[t.Input] = max(parts[t.Input], math.Abs(float64(t.Strength)))
		}
		view.Cards, view.Usage.Units = append(view.Cards, card), append(view.Usage.Units, u.UnitRef)
		view.Usage.Parts = append(view.Usage.Parts, plot.Rounded(dense.Pick(parts, inputs)))
	}
	return view
}

// favoured returns the class whose score the unit raises most.
func favoured(u rankedUnit) int {
	if len(u.weights) == 1 && u.weights[0] > 0 {
		return 1
	}
	return floats.MaxIdx(u.weights)
}

func (s *Source) describeEffect(u rankedUnit) string {
	target := s.Model.Target
	if s.Model.Classifies() {
		return "Speaks for " + target.Levels[favoured(u)]
	}
	verb := "Raises"
	if u.weights[0] < 0 {
		verb = "Lowers"
	}
	return fmt.Sprintf("%s %s by up to %s", verb, target.Name, display.Amount(target, Float(u.size*target.Scale)*u.onRows.Swing))
}

// profile lays the shown rows, which may be nil, on the unit's curve.
func (s *Source) profile(u rankedUnit, shown *shownRows) UnitProfile {
	target := s.Model.Target
	low, high := float64(u.onRows.Span[0]), float64(u.onRows.Span[1])
	p := UnitProfile{XLabel: "projection", YLabel: "adds to " + target.Label()}
	if u.Radial {
		p.XLabel = "distance, in widths"
	}
	if u.Radial && s.Model.Sphere == nil { // start at the centre; beyond a few widths there is only flat tail
		low, high = 0, min(high, max(low+3, 5))
	}
	height := u.weights[0] * target.Scale
	if u.shape.Relative {
		height, p.YLabel = 1, "nearness"
	} else if s.Model.Classifies() {
		height, p.YLabel = 1, "activation"
	}
	grid := plot.Linspace(Float(low), Float(high), 61)
	curve := make([]float64, len(grid))
	for i, coordinate := range grid {
		curve[i] = height * u.shape.Profile(coordinate)
	}
	p.X, p.Y = plot.Rounded(grid), plot.Rounded(curve)
	if shown == nil || u.shape.Relative {
		return p
	}
	var pointX, pointY []float64
	for r, coordinate := range u.shape.Coordinates(shown.x) {
		laid := 0.0
		if !s.Model.Classifies() {
			laid = height*u.shape.Profile(coordinate) + shown.y[r] - target.Restore(shown.scores.At(0, r))
		} else if int(shown.y[r]) == favoured(u) {
			laid = 1
		}
		if low <= coordinate && coordinate <= high {
			pointX, pointY = append(pointX, coordinate), append(pointY, laid)
		}
	}
	p.PointX, p.PointY = plot.Rounded(pointX), plot.Rounded(pointY)
	return p
}

// feature is one of the network's inputs, traced back to its column.
type feature struct {
	models.Input
	input int
	label string
	// An indicator is 1 for a level or a gap; its feature is (indicator − zero)/step.
	indicator       bool
	zero, step      float64
	mean, deviation float64
}

func (s *Source) describeFeatures() (features []feature) {
	for i, in := range s.Model.Inputs {
		if in.Type != table.Category {
			features = append(features, feature{Input: in, input: i, label: in.Label()})
		}
		for _, level := range in.FeatureLevels() {
			features = append(features, feature{in, i, in.Name + " = " + in.Levels[level], true, in.Shares[level], in.Scale, 0, 0})
		}
		if in.FlagsGaps {
			features = append(features, feature{in, i, in.Name + " is missing", true, 0, 1, 0, 0})
		}
	}
	for j, onRows := range s.digest.Features {
		features[j].mean, features[j].deviation = float64(onRows.Mean), float64(onRows.Deviation)
	}
	return features
}

// terms leaves out a sphere's lifted coordinate, which is no input of the user's.
func terms(u rankedUnit, features []feature, on *models.Sphere) []Term {
	strengths, radius := make([]float64, len(features)), 1.0
	if on != nil {
		radius = on.Radius
	}
	for j, w := range u.shape.Weights[:len(features)] {
		strengths[j] = math.Abs(w) * features[j].deviation
		if u.Radial && floats.Min(u.shape.Weights) == floats.Max(u.shape.Weights) && on != nil { // one width, so only its centre tells inputs apart
			strengths[j] = math.Abs(radius*u.shape.Centre[j] - features[j].mean)
		}
	}
	const negligible = 0.01
	terms, order := []Term{}, plot.Largest(strengths, len(strengths))
	for _, j := range order {
		if strengths[j] <= negligible*strengths[order[0]] {
			break
		}
		f, w := features[j], u.shape.Weights[j]/radius
		t := Term{Input: f.input, Label: f.label, Strength: Float(strengths[j] / strengths[order[0]])}
		if u.Radial {
			t.Centre, t.Reach = f.position(radius*u.shape.Centre[j], 1/math.Abs(w))
			if u.Kind == unit.Neighbour.Name() || u.Kind == unit.ThinPlate.Name() { // these have no width
				t.Reach = ""
			}
		} else {
			t.Slope, t.Strength = f.slope(w), Float(math.Copysign(float64(t.Strength), w))
		}
		terms = append(terms, t)
	}
	return terms
}

func (f feature) position(centre, width float64) (text, reach string) {
	switch {
	case f.indicator && f.zero+centre*f.step > 0.5:
		return "yes", ""
	case f.indicator:
		return "no", ""
	case f.Warp != nil:
		reach = display.Cell(f.Variable, f.Restore(centre-width), 2) + " to " + display.Cell(f.Variable, f.Restore(centre+width), 2)
	case f.Type == table.Date:
		reach = "± " + display.Number(width*f.Scale, 2) + " days"
	default:
		reach = "± " + display.Number(width*f.Scale, 2)
	}
	return display.Cell(f.Variable, f.Restore(centre), 3), reach
}

func (f feature) slope(w float64) string {
	switch {
	case f.indicator:
		return signed(w / f.step)
	case f.Warp != nil: // the slope varies, so give it at the typical value
		return signed(w*0.02/(f.Restore(0.01)-f.Restore(-0.01))) + " near " + display.Cell(f.Variable, f.Restore(0), 2)
	case f.Type == table.Date:
		return signed(w/f.Scale) + " a day"
	}
	return signed(w / f.Scale)
}

func signed(v float64) string {
	if v < 0 {
		return "−" + display.Number(-v, 3)
	}
	return "+" + display.Number(v, 3)
}
