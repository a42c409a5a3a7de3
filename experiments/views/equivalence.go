package views

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// EquivalenceTab answers which of a network's sigmoids are really Gaussians.
var EquivalenceTab = &Tab{
	Name:    "equivalence",
	Title:   "Equivalence",
	Chapter: 4,
	Needs:   (*Source).HasSigmoids,
	Views: []View{{
		Name:    "audit",
		Summary: "Audit the sigmoids: which are really Gaussians?",
		Numbers: byPage((*Source).Audit),
	}},
}

// Audit answers which of a network's sigmoids are really Gaussians.
type Audit struct {
	Verdict string        `json:"verdict"`
	Tally   sphere.Tally  `json:"tally"`
	Sphere  models.Sphere `json:"sphere"`
	// Units covers every sigmoid. Only those of the page asked for have a Detail.
	Units []AuditedUnit `json:"units"`
	Map   plot.GapMap   `json:"map"`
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
	// Error is that of one Gaussian on all the table's rows, over the unit's standard deviation.
	Error   Float        `json:"error"`
	Matched bool         `json:"matched"`
	Detail  *AuditDetail `json:"detail,omitempty"`
}

// AuditDetail is the card of an audited unit.
type AuditDetail struct {
	Verdict string `json:"verdict"`
	// Errors holds the error with at most 1, 2, 3… Gaussians.
	Errors []Float `json:"errors"`
	// These are over the distance from the centre.
	Distances []Float `json:"distances"`
	Sigmoid   []Float `json:"sigmoid"`
	Gaussian  []Float `json:"gaussian"`
	// Span is where the rows lie. Rows marks some of them, and is nil without the data.
	Span [2]Float `json:"span"`
	Rows []Float  `json:"rows,omitempty"`
	// Template is the centre in the user's units, one cell for each input; Leading lists the inputs that set it most.
	Template []string   `json:"template"`
	Leading  []int      `json:"leading"`
	Outside  bool       `json:"outside" doc:"Whether the centre lies outside the data."`
	Nearest  []plot.Row `json:"nearest,omitempty"`
}

const (
	// A card's plot has distancePoints from the centre to the far side of the unit sphere, and marks up to markedRows.
	distancePoints = 101
	markedRows     = 150
	// A card's table has room for so many rows and inputs beside the centre.
	nearestRows   = 3
	leadingInputs = 6

	// leastMapExtent, in |w| and θ, keeps the line C = 1 in view. The margins keep the outermost unit off the map's edge.
	leastMapExtent = 4.0
	mapNormMargin  = 1.1
	mapThetaMargin = 1.15
)

// HasSigmoids reports whether there is anything to audit.
func (s *Source) HasSigmoids() bool {
	return slices.ContainsFunc(s.result.Units, func(u plot.Unit) bool { return u.Kind.Family() == unit.SigmoidFamily })
}

// CheckConversion names at once a unit that a conversion cannot express.
func (s *Source) CheckConversion(ctx context.Context, to sphere.Conversion) error {
	return sphere.Check(ctx, sphere.Place(s.Model, s.result.Sphere), to, s.unitNumbers())
}

// Audit reports on the sigmoids, and details those on one page of cards.
func (s *Source) Audit(page int) Audit {
	placed := sphere.Place(s.Model, s.result.Sphere)
	tally := experiments.Tally(s.Model, s.result.Sphere, s.result.Audit)
	view := Audit{Verdict: describeTally(tally), Tally: tally, Sphere: *placed.Sphere, Units: []AuditedUnit{}}

	rows, hasRows := s.result.Rows()
	var onSphere dense.Matrix
	if hasRows {
		onSphere = placed.Features(rows.Sample.Raw)
	}
	numbers := s.unitNumbers()
	byNumber := func(a, b experiments.SigmoidAudit) int { return numbers[a.Unit] - numbers[b.Unit] }
	for _, audit := range slices.SortedFunc(slices.Values(s.result.Audit), byNumber) {
		number := numbers[audit.Unit]
		ridge, _ := sphere.SigmoidOf(placed.Network, audit.Unit) // only sigmoids are audited
		if audit.Mirrored {
			ridge = ridge.Mirror()
		}
		radial, err := ridge.Radial()
		if err != nil {
			view.Constant = append(view.Constant, number)
			continue
		}
		audited := newAuditedUnit(s.result.Units[number-1], audit, ridge, radial)
		if (number-1)/CardsPerPage == page {
			audited.Detail = s.auditDetail(audit, radial, placed.Sphere.Radius)
			if hasRows {
				s.addNearestRows(audited.Detail, radial.SquaresOf(onSphere), rows.Train)
			}
		}
		view.Units = append(view.Units, audited)
	}
	view.Map = mapAround(view.Units)
	return view
}

func newAuditedUnit(u plot.Unit, audit experiments.SigmoidAudit, ridge sphere.Ridge, radial sphere.Radial) AuditedUnit {
	return AuditedUnit{
		UnitRef:   refOf(u),
		Norm:      Float(ridge.Norm()),
		Theta:     Float(ridge.Theta),
		LogC:      Float(radial.LogC),
		OtherLogC: Float(ridge.Theta - ridge.Norm()),
		Mirrored:  audit.Mirrored,
		Gap:       Float(sphere.Gap(radial.LogC)),
		Error:     audit.Errors[0],
		Matched:   audit.Errors[0] <= sphere.Close,
	}
}

// mapAround returns the part of the (|w|, θ) plane that holds the units.
func mapAround(units []AuditedUnit) plot.GapMap {
	norm, theta := leastMapExtent, leastMapExtent
	for _, u := range units {
		norm = max(norm, float64(u.Norm))
		theta = max(theta, math.Abs(float64(u.Theta)))
	}
	height := mapThetaMargin * max(theta, norm/2)
	return plot.NewGapMap(mapNormMargin*norm, -height, height)
}

func describeTally(t sphere.Tally) string {
	return fmt.Sprintf("One Gaussian matches %d of %s within %s where the rows lie; "+
		"%d meet the memo’s condition C ≥ 1 on the whole sphere.",
		t.Matched, message.Count(t.Sigmoids, "sigmoid"), display.Percent(sphere.Close), t.AboveOne)
}

func describeMatch(errors []Float, logC float64) string {
	needed := 1 + slices.IndexFunc(errors, func(e Float) bool { return e <= sphere.Close })
	switch {
	case needed == 1 && logC >= 0:
		return "A Gaussian, on the whole sphere"
	case needed == 1:
		return "A Gaussian where the rows lie"
	case needed > 0:
		return fmt.Sprintf("Not one Gaussian, but %d will do", needed)
	}
	return fmt.Sprintf("A true ridge: even %d Gaussians miss it", len(errors))
}

// auditDetail sets a sigmoid's radial form beside its best Gaussian. radius is that of the sphere, in features.
func (s *Source) auditDetail(audit experiments.SigmoidAudit, radial sphere.Radial, radius float64) *AuditDetail {
	// A Gaussian that matches only a far tail can be huge at the centre, and would flatten the sigmoid in the plot.
	ceiling := 2 * radial.ProfileAt(0)
	sigmoid := func(r float64) float64 { return radial.ProfileAt(r * r) }
	gaussian := func(r float64) float64 {
		return min(float64(audit.Height)*math.Exp(-float64(audit.Scale)*r*r), ceiling)
	}
	distances := plot.Linspace(0, sphere.Diameter, distancePoints)
	detail := &AuditDetail{
		Verdict:   describeMatch(audit.Errors, radial.LogC),
		Errors:    audit.Errors,
		Distances: plot.Rounded(distances),
		Sigmoid:   plot.Tabulate(distances, sigmoid),
		Gaussian:  plot.Tabulate(distances, gaussian),
		Span:      audit.Span,
		Outside:   audit.Outside,
	}
	detail.Template, detail.Leading = s.centreAsRow(radial.Centre, radius)
	return detail
}

// addNearestRows marks some rows on a card's plot, and lists the nearest. squares holds each row's squared distance from
// the unit's centre.
func (s *Source) addNearestRows(detail *AuditDetail, squares []float64, rows experiments.Rows) {
	distances := make([]float64, len(squares))
	for r, square := range squares {
		distances[r] = math.Sqrt(max(square, 0))
	}
	marked := dense.Spaced(len(distances), markedRows)
	detail.Rows = plot.Rounded(dense.Pick(distances, marked))

	nearness := floats.ScaleTo(distances, -1, distances)
	for _, r := range plot.Largest(nearness, nearestRows) {
		detail.Nearest = append(detail.Nearest, plot.NewRow(s.Model, rows, r))
	}
}

// centreAsRow writes a point of the unit sphere in the user's units, and lists the inputs on which it is most unusual.
func (s *Source) centreAsRow(centre []float64, radius float64) (cells []string, leading []int) {
	departures := make([]float64, len(s.Model.Inputs))
	first := 0
	for i, in := range s.Model.Inputs {
		features := floats.ScaleTo(make([]float64, in.Width()), radius, centre[first:first+in.Width()])
		for j, value := range features {
			mean := float64(s.result.Features[first+j].Mean)
			departures[i] = max(departures[i], math.Abs(value-mean))
		}
		cells = append(cells, display.Cell(in.Variable, in.Nearest(features), 3))
		first += in.Width()
	}
	return cells, plot.Largest(departures, leadingInputs)
}
