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

// HasSigmoids reports whether there is anything to audit.
func (s *Source) HasSigmoids() bool {
	return slices.ContainsFunc(s.units, func(u rankedUnit) bool { return u.Family == "sigmoid" })
}

// Audit reports on the sigmoids, and details those on one page of cards.
func (s *Source) Audit(page int) Audit {
	placed := sphere.Place(s.Model, s.detail.Sphere)
	view := Audit{Sphere: *placed.Sphere, Tally: experiments.Tally(s.Model, s.detail.Sphere, s.detail.Audit), Units: []AuditedUnit{}}
	var rows dense.Matrix
	if s.WithData {
		rows = placed.Features(s.sample.raw)
	}
	numbers := s.unitNumbers()
	audits := slices.SortedFunc(slices.Values(s.detail.Audit), func(a, b experiments.SigmoidAudit) int {
		return numbers[a.Unit] - numbers[b.Unit]
	})
	norm, theta := leastMapExtent, leastMapExtent
	for _, a := range audits {
		u := s.units[numbers[a.Unit]-1]
		ridge, _ := sphere.SigmoidOf(placed.Network, a.Unit)
		if a.Mirrored {
			ridge = ridge.Mirror()
		}
		radial, err := ridge.Radial()
		if err != nil {
			view.Constant = append(view.Constant, u.Number)
			continue
		}
		audited := AuditedUnit{
			UnitRef: u.UnitRef, Norm: Float(ridge.Norm()), Theta: Float(ridge.Theta), Mirrored: a.Mirrored,
			LogC: Float(radial.LogC), OtherLogC: Float(ridge.Theta - ridge.Norm()), Gap: Float(sphere.Gap(radial.LogC)),
			Error: a.Errors[0], Matched: a.Errors[0] <= sphere.Close,
		}
		if (u.Number-1)/CardsPerPage == page {
			audited.Detail = s.auditDetail(a, radial, placed.Sphere.Radius, rows)
		}
		view.Units = append(view.Units, audited)
		norm = max(norm, ridge.Norm())
		theta = max(theta, math.Abs(ridge.Theta))
	}
	height := 1.15 * max(theta, norm/2)
	view.Verdict = describeTally(view.Tally)
	view.Map = plot.NewGapMap(1.1*norm, -height, height)
	return view
}

// leastMapExtent, in |w| and θ, keeps the line C = 1 in view.
const leastMapExtent = 4.0

func describeTally(t sphere.Tally) string {
	return fmt.Sprintf("One Gaussian matches %d of %s within %s where the rows lie; %d meet the memo’s condition C ≥ 1 on the whole sphere.",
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

// auditDetail marks some of the rows, which are on the sphere, if the reader may see them.
func (s *Source) auditDetail(a experiments.SigmoidAudit, unit sphere.Radial, radius float64, rows dense.Matrix) *AuditDetail {
	const gridPoints, markedRows, nearestRows = 101, 150, 3
	d := &AuditDetail{Verdict: describeMatch(a.Errors, unit.LogC), Errors: a.Errors, Span: a.Span, Outside: a.Outside}
	d.Template, d.Leading = s.template(unit.Centre, radius)

	var sigmoid, gaussian []float64
	grid := plot.Linspace(0, 2, gridPoints)
	ceiling := 2 * unit.ProfileAt(0) // of the plot
	for _, r := range grid {
		sigmoid = append(sigmoid, unit.ProfileAt(r*r))
		gaussian = append(gaussian, min(float64(a.Height)*math.Exp(-float64(a.Scale)*r*r), ceiling))
	}
	d.Distances, d.Sigmoid, d.Gaussian = plot.Rounded(grid), plot.Rounded(sigmoid), plot.Rounded(gaussian)
	if !s.WithData {
		return d
	}

	distances := unit.SquaresOf(rows)
	for r, square := range distances {
		distances[r] = math.Sqrt(max(square, 0))
	}
	d.Rows = plot.Rounded(dense.Pick(distances, dense.Spaced(len(distances), markedRows)))
	floats.Scale(-1, distances)
	for _, r := range plot.Largest(distances, nearestRows) {
		d.Nearest = append(d.Nearest, plot.NewRow(s.Model, s.detail.Train, r))
	}
	return d
}

// template writes a point of the sphere as a row, and lists the inputs on which it is most unusual.
func (s *Source) template(centre []float64, radius float64) (cells []string, leading []int) {
	first, departures := 0, make([]float64, len(s.Model.Inputs))
	for i, in := range s.Model.Inputs {
		features := floats.ScaleTo(make([]float64, in.Width()), radius, centre[first:first+in.Width()])
		for j, v := range features {
			departures[i] = max(departures[i], math.Abs(v-float64(s.digest.Features[first+j].Mean)))
		}
		cells, first = append(cells, display.Cell(in.Variable, in.Nearest(features), 3)), first+in.Width()
	}
	return cells, plot.Largest(departures, 6)
}

// CheckConversion names at once a unit that a conversion cannot express.
func (s *Source) CheckConversion(ctx context.Context, to sphere.Conversion) error {
	return sphere.Check(ctx, sphere.Place(s.Model, s.detail.Sphere), to, s.unitNumbers())
}
