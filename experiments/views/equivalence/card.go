package equivalence

import (
	"math"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/match"
	"basislab/models/sphere"
)

// Card is the detail of an audited unit.
type Card struct {
	Verdict   string `json:"verdict"`
	LineError Float  `json:"line_error"`
	// Errors holds the error with at most 1, 2, 3… Gaussians.
	Errors []Float `json:"errors"`
	// These are over the distance from the centre. Of a gated unit they are its gate's.
	Distances  []Float `json:"distances"`
	Activation []Float `json:"activation"`
	Gaussian   []Float `json:"gaussian"`
	Several    []Float `json:"several"`
	// Span is where the rows lie. Rows marks some of them, with the unit's RowValues there, and is nil without the data.
	Span      [2]Float `json:"span"`
	Rows      []Float  `json:"rows,omitempty"`
	RowValues []Float  `json:"row_values,omitempty"`
	// Template is the centre in the user's units, one cell for each input; Leading lists the inputs that set it most.
	// Only a shallow model has them, and an image has a Picture in their place.
	Template []string `json:"template,omitempty"`
	Leading  []int    `json:"leading,omitempty"`
	Picture  string   `json:"picture,omitempty" doc:"The data URL of a PNG."`
	Outside  bool     `json:"outside" doc:"Whether the centre lies outside the data."`
	Nearest  []Row    `json:"nearest,omitempty"`
}

// Row is one that lies near a centre.
type Row struct {
	Line    int      `json:"line" doc:"Its line in the table's file, or its row in a block, from 0."`
	Label   string   `json:"label,omitempty" doc:"A block's label, or a table's target."`
	Cells   []string `json:"cells,omitempty" doc:"One for each input."`
	Picture string   `json:"picture,omitempty"`
}

const (
	// A card's plot has distancePoints across the rows, and reaches plotMargin of their span beyond them.
	distancePoints = 81
	plotMargin     = 0.08
	// leadingInputs is how many inputs a card's table has room for.
	leadingInputs = 6
	// A label has labelDigits, and a cell as many as give most back as they were typed.
	labelDigits, cellDigits = 4, 7
)

// Page returns those of the selected units that are on a page of some size, counting pages from 0.
func (a *Audit) Page(page, size int) []int {
	first := min(min(max(page, 0), len(a.Selected))*size, len(a.Selected))
	return a.Selected[first:min(first+size, len(a.Selected))]
}

// AddCards details the units at some places.
func (a *Audit) AddCards(places []int) {
	for _, place := range places {
		a.Units[place].Detail = a.layer.card(a.Units[place])
	}
}

// Picture returns that of a unit's centre, or "" if the layer reads no image.
func (a *Audit) Picture(u Unit) string { return a.layer.picture(u) }

// HasPictures reports whether the layer's centres are pictures.
func (a *Audit) HasPictures() bool { return a.layer.at == 0 && a.layer.stored.Centres != nil }

func (l *layer) picture(u Unit) string {
	if l.at != 0 || l.stored.Centres == nil {
		return ""
	}
	return plot.CentrePicture(*l.stored.Frame, l.stored.Centres[u.place])
}

func (l *layer) card(u Unit) *Card {
	found := l.Units[u.place]
	stored := l.stored.Cards[l.at][u.place]
	card := &Card{
		Verdict:   describeVerdict(found, u.Sigmoid),
		LineError: Float(found.LineError),
		Errors:    experiments.Cast[Float](found.Errors),
		Span:      [2]Float{Float(stored.Span[0]), Float(stored.Span[1])},
		Picture:   l.picture(u),
		Outside:   stored.Outside,
	}
	profile := match.Unit{Activation: l.activationAt(u.place), Alpha: stored.Alpha, Norm: found.Norm, Theta: found.Theta}
	zAt := func(distances []float64) (z []float64) {
		for _, distance := range distances {
			z = append(z, profile.ZAt(distance, found.Mirrored))
		}
		return z
	}
	low, high := stored.Span[0], stored.Span[1]
	margin := plotMargin * (high - low)
	distances := plot.Linspace(Float(max(low-margin, 0)), Float(min(high+margin, match.Diameter)), distancePoints)
	z := zAt(distances)
	card.Distances = plot.Rounded(distances)
	card.Activation = plot.Rounded(profile.Profile(z))
	card.Gaussian = valuesOf(stored.One, z)
	card.Several = valuesOf(stored.Several, z)

	if l.stored.Rows != nil {
		near := l.stored.Rows.Layers[l.at][u.place]
		var marks []float64
		for _, mark := range near.Marks {
			marks = append(marks, low+(high-low)*float64(mark)/math.MaxUint8)
		}
		card.Rows = plot.Rounded(marks)
		card.RowValues = plot.Rounded(profile.Profile(zAt(marks)))
		card.Nearest = nearestRows(l.result.Model, l.stored, near)
	}
	if l.result.Units != nil && l.stored.Frame == nil {
		card.Template, card.Leading = l.centreAsRow(found)
	}
	return card
}

func valuesOf(sum match.Sum, z []float64) []Float {
	values := make([]float64, len(z))
	sum.Write(values, z, nil)
	return plot.Rounded(values)
}

// nearestRows takes the model of a table, or nil for a block.
func nearestRows(m *models.Model, stored *inspect.Audit, near audit.Neighbours) []Row {
	var rows []Row
	for _, index := range near.Nearest {
		example := stored.Examples[index]
		row := Row{Line: int(example.Line), Label: labelOf(m, example)}
		for i, value := range example.Inputs {
			row.Cells = append(row.Cells, display.Cell(m.Inputs[i].Variable, float64(value), cellDigits))
		}
		if stored.Frame != nil {
			row.Picture = plot.RowPicture(*stored.Frame, example.Picture)
		}
		rows = append(rows, row)
	}
	return rows
}

func labelOf(m *models.Model, example inspect.Example) string {
	if example.Target == nil {
		return example.Label
	}
	return display.Cell(m.Target, float64(*example.Target), labelDigits)
}

// labelsNear returns those of the rows nearest to a unit's centre, and none without the data.
func (l *layer) labelsNear(u Unit) (labels []string) {
	if l.stored.Rows == nil {
		return nil
	}
	for _, index := range l.stored.Rows.Layers[l.at][u.place].Nearest {
		labels = append(labels, labelOf(l.result.Model, l.stored.Examples[index]))
	}
	return labels
}

// centreAsRow writes the centre of a shallow model's unit in the user's units, and lists the inputs on which it is most unusual.
func (l *layer) centreAsRow(found audit.Unit) (cells []string, leading []int) {
	m := l.result.Model
	block, at := m.Network.Unit(found.Index)
	ridges, _ := block.Select([]int{at}).Ridges() // Only ridges are audited.
	centre := inspect.Centre(sphere.RidgeAt(ridges.Gate, 0), found.Mirrored, l.Sphere.Radius)

	departures := make([]float64, len(m.Inputs))
	first := 0
	for i, in := range m.Inputs {
		features := centre[first : first+in.Width()]
		for j, value := range features {
			mean := float64(l.result.Features[first+j].Mean)
			departures[i] = max(departures[i], math.Abs(value-mean))
		}
		cells = append(cells, display.Cell(in.Variable, in.Nearest(features), 3))
		first += in.Width()
	}
	return cells, plot.Largest(departures, leadingInputs)
}
