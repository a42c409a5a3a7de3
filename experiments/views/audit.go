package views

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Audit answers which of a network's sigmoids are really Gaussians.
type Audit struct {
	Verdict string        `json:"verdict"`
	Tally   sphere.Tally  `json:"tally"`
	Sphere  models.Sphere `json:"sphere"`
	// Units covers every sigmoid. Only those of the page asked for have a Detail.
	Units []AuditedUnit `json:"units"`
	Map   GapMap        `json:"map"`
	// Constant lists the sigmoids whose w is zero, and so have no centre.
	Constant []int `json:"constant,omitempty"`
}

// AuditedUnit is a sigmoid, seen from the centre from which one Gaussian matches it better.
type AuditedUnit struct {
	UnitRef
	Norm      Float `json:"norm"`
	Theta     Float `json:"theta"`
	LogC      Float `json:"log_c"`
	OtherLogC Float `json:"other_log_c" doc:"ln C from the opposite centre."`
	Mirrored  bool  `json:"mirrored" doc:"Whether the centre is that of 1 − σ."`
	Gap       Float `json:"gap"`
	// Error is that of one Gaussian on the data, over the unit's standard deviation.
	Error   Float        `json:"error"`
	Matched bool         `json:"matched"`
	Detail  *AuditDetail `json:"detail,omitempty"`
}

// AuditDetail is the card of an audited unit.
type AuditDetail struct {
	Verdict string `json:"verdict"`
	// Errors holds the error with 1, 2, 3… Gaussians.
	Errors []Float `json:"errors"`
	// These are over the distance from the centre.
	Distances []Float `json:"distances"`
	Sigmoid   []Float `json:"sigmoid"`
	Gaussian  []Float `json:"gaussian"`
	// Span is where the rows lie. Rows marks some of them, and is nil without the data.
	Span [2]Float `json:"span"`
	Rows []Float  `json:"rows,omitempty"`
	// Template is the centre in the user's units, one cell for each input; Leading lists the inputs that set it most.
	Template []string `json:"template"`
	Leading  []int    `json:"leading"`
	Outside  bool     `json:"outside" doc:"Whether the centre lies outside the data."`
	Nearest  []Row    `json:"nearest,omitempty"`
}

const auditedGaussians = 4

// HasSigmoids reports whether there is anything to audit.
func (s *Source) HasSigmoids() bool {
	return slices.ContainsFunc(s.units, func(u unit) bool { return u.Family == "sigmoid" })
}

// Audit audits the sigmoids, and details those on one page of cards.
func (s *Source) Audit(page int) Audit {
	placed := sphere.Place(s.Model, s.detail.Sphere)
	x := placed.Features(s.raw)
	view, spacing := Audit{Sphere: *placed.Sphere, Units: []AuditedUnit{}}, rowSpacing(x)
	norm, theta := 4.0, 4.0
	for _, u := range s.units {
		ridge, isSigmoid := sphere.SigmoidOf(placed.Network, u.index)
		if !isSigmoid {
			continue
		}
		sides, err := sphere.Sides(ridge, x)
		if err != nil {
			view.Constant = append(view.Constant, u.Number)
			continue
		}
		single := sphere.BestMatch(sides, 1)
		view.Tally.Add(sides, single)
		seen := single.Ridge()
		audited := AuditedUnit{
			UnitRef: u.UnitRef, Norm: Float(ridge.Norm()), Theta: Float(seen.Theta), LogC: Float(single.LogC), OtherLogC: Float(seen.Theta - ridge.Norm()),
			Mirrored: single.Mirrored, Gap: Float(sphere.Gap(single.LogC)), Error: Float(single.Error), Matched: single.Error <= sphere.Close,
		}
		if (u.Number-1)/CardsPerPage == page {
			audited.Detail = s.auditDetail(placed, sides, single, spacing)
		}
		view.Units, norm, theta = append(view.Units, audited), max(norm, ridge.Norm()), max(theta, math.Abs(seen.Theta))
	}
	view.Verdict, view.Map = describeTally(view.Tally), NewGapMap(1.1*norm, -1.15*max(theta, norm/2), 1.15*max(theta, norm/2))
	return view
}

func describeTally(t sphere.Tally) string {
	return fmt.Sprintf("One Gaussian matches %d of %s within %s where the rows lie; %d meet the memo’s condition C ≥ 1 on the whole sphere.",
		t.Matched, table.Count(t.Sigmoids, "sigmoid"), Percent(sphere.Close), t.AboveOne)
}

// rowSpacing is the squared distance within which nine in ten rows have a neighbour.
func rowSpacing(x dense.Matrix) float64 {
	var nearest []float64
	for _, r := range thin(x.Cols, 60) {
		distances := models.Shape{Centre: x.Col(r), Weights: slices.Repeat([]float64{1}, x.Rows)}.Coordinates(x)
		if distances = slices.DeleteFunc(distances, func(d float64) bool { return d < 1e-9 }); len(distances) > 0 {
			nearest = append(nearest, floats.Min(distances)*floats.Min(distances))
		}
	}
	return quantile(append(nearest, 0), 0.9)
}

func (s *Source) auditDetail(placed *models.Model, sides [2]*sphere.Side, single sphere.Match, spacing float64) *AuditDetail {
	d, needed, least := &AuditDetail{}, 0, single.Error
	for count := 1; count <= auditedGaussians; count++ {
		if count > 1 {
			least = min(least, sphere.BestMatch(sides, count).Error)
		}
		if d.Errors = append(d.Errors, Float(least)); needed == 0 && least <= sphere.Close {
			needed = count
		}
	}
	switch {
	case needed == 1 && single.LogC >= 0:
		d.Verdict = "A Gaussian, on the whole sphere"
	case needed == 1:
		d.Verdict = "A Gaussian where the rows lie"
	case needed > 0:
		d.Verdict = fmt.Sprintf("Not one Gaussian, but %d will do", needed)
	default:
		d.Verdict = fmt.Sprintf("A true ridge: even %d Gaussians miss it", auditedGaussians)
	}
	var sigmoid, gaussian, rows []float64
	grid := linspace(0, 2, 101)
	for _, r := range grid {
		sigmoid = append(sigmoid, sphere.Logistic(-single.LogC-single.Lambda*r*r))
		gaussian = append(gaussian, min(single.At(r*r), 2*sigmoid[0]))
	}
	for _, square := range single.Squares {
		rows = append(rows, math.Sqrt(max(square, 0)))
	}
	low, high := privacy.RoundOutwards(floats.Min(rows), floats.Max(rows))
	d.Distances, d.Sigmoid, d.Gaussian, d.Span = rounded(grid), rounded(sigmoid), rounded(gaussian), [2]Float{Float(low), Float(min(high, 2))}
	d.Template, d.Leading = s.template(single.Centre, placed.Sphere.Radius)
	if d.Outside = floats.Min(single.Squares) > 1.5*spacing; s.WithData {
		d.Rows = rounded(dense.Pick(rows, thin(len(rows), 150)))
		floats.Scale(-1, rows)
		for _, r := range Largest(rows, 3) {
			d.Nearest = append(d.Nearest, s.row(s.detail.Train, r))
		}
	}
	return d
}

// template writes a point of the sphere as a row, and lists the inputs on which it is most unusual.
func (s *Source) template(centre []float64, radius float64) (cells []string, leading []int) {
	first, departures := 0, make([]float64, len(s.Model.Inputs))
	for i, in := range s.Model.Inputs {
		features := floats.ScaleTo(make([]float64, in.Width()), radius, centre[first:first+in.Width()])
		for j, v := range features {
			departures[i] = max(departures[i], math.Abs(v-stat.Mean(s.features.Row(first+j), nil)))
		}
		cells, first = append(cells, Cell(in.Variable, in.Nearest(features), 3)), first+in.Width()
	}
	return cells, Largest(departures, 6)
}

// CheckConversion tries a conversion on the sample, so that a unit that it
// cannot express is named at once.
func (s *Source) CheckConversion(ctx context.Context, to sphere.Conversion) error {
	if _, err := to.Form(); err != nil {
		return err
	}
	if to.To == "multiscale" { // it takes the same units, and is quicker
		to.To = "gaussian"
	}
	_, err := sphere.Convert(ctx, sphere.Place(s.Model, s.detail.Sphere), s.raw, to, s.Model.Ranks(s.raw))
	return err
}
