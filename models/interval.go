package models

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/table"
)

// Coverage is the share of new rows that an interval is meant to hold.
const Coverage = 0.9

// Interval gives a regression's prediction interval, on the scale of its scores:
//
//	half-width² = exp(LogWidth + Slope·score + Σ Terms)² + Σ_i Reach_i·excess_i² + remoteness²
//
// The first term is the error on rows like the training rows, with the score
// held to the target's range. excess_i is how far input i lies outside its
// training range, or 1 for a new category or a gap that training never met.
//
// For a target with a Family the first term is a Pearson residual, which the
// likelihood turns into a distance in scores for each side.
type Interval struct {
	LogWidth float64   `json:"log_width"`
	Slope    float64   `json:"slope"`
	Reach    []float64 `json:"reach"`
	// Cover, if not nil, gives the remoteness of a row that lies in a hole among the training rows.
	Cover *Cover `json:"cover,omitempty"`
	// Terms let the width follow some of the inputs.
	Terms []WidthTerm `json:"terms,omitempty"`
	// Scores, if not nil, stands in for the target's range, which a link can make infinite.
	Scores *Span `json:"scores,omitempty"`
	// Median is for a model that was fitted to a logarithm. Its bounds lie about the median, and it predicts the mean.
	Median *Median `json:"median,omitempty"`
	// ZeroBelow is for a count. A prediction below it has the lower bound 0, and not a fraction that would leave 0 out.
	ZeroBelow float64 `json:"zero_below,omitempty"`
}

// Median stands in for the target's Mean and Scale.
type Median struct {
	Mean  float64 `json:"mean"`
	Scale float64 `json:"scale"`
	// KnownShift is added to the score of a known group, whose offset is for its mean.
	KnownShift float64 `json:"known_shift,omitempty"`
}

// fits reports whether the interval's parts agree with the inputs.
func (i *Interval) fits(inputs Inputs) bool {
	for _, term := range i.Terms {
		if !term.fits(inputs) {
			return false
		}
	}
	if i.Median != nil && i.Median.Scale <= 0 {
		return false
	}
	return len(i.Reach) == len(inputs) && slices.Min(i.Reach) >= 0 && i.Cover.fits(len(inputs.Owners()))
}

// Widen multiplies the half-width, with all its terms, by a positive factor.
func (i *Interval) Widen(factor float64) {
	i.LogWidth += math.Log(factor)
	floats.Scale(factor*factor, i.Reach)
	if i.Cover != nil {
		floats.Scale(factor, i.Cover.Metric)
		floats.Scale(factor, i.Cover.Radii)
	}
}

// Widened returns a copy that [Interval.Widen] has changed, and leaves i as it is.
func (i *Interval) Widened(factor float64) *Interval {
	wide := *i
	wide.Reach = slices.Clone(i.Reach)
	if i.Cover != nil {
		wide.Cover = new(*i.Cover)
		wide.Cover.Metric = slices.Clone(i.Cover.Metric)
		wide.Cover.Radii = slices.Clone(i.Cover.Radii)
	}
	wide.Widen(factor)
	return &wide
}

// Cover is some balls that together hold the training rows. Its distance |Metric ⊙ Δx|,
// over the listed features, is about as far as the answer could move.
type Cover struct {
	Features []int       `json:"features"`
	Metric   []float64   `json:"metric"`
	Centres  [][]float64 `json:"centres"`
	Radii    []float64   `json:"radii"`
}

// farthest keeps the square of a distance finite.
const farthest = 1e6

// addRemoteness adds to squares how far each column of features lies outside every ball, squared.
func (c *Cover) addRemoteness(squares []float64, features dense.Matrix) {
	x := features.PickRows(c.Features)
	squaredDistances := make([]float64, x.Cols)
	remoteness := slices.Repeat([]float64{farthest}, x.Cols)
	for k, centre := range c.Centres {
		x.SquaredDistances(squaredDistances, c.Metric, centre)
		for r, square := range squaredDistances {
			nearerWithin := remoteness[r] + c.Radii[k] // comparing squares spares most of the roots
			if remoteness[r] > 0 && square < nearerWithin*nearerWithin {
				remoteness[r] = max(math.Sqrt(square)-c.Radii[k], 0)
			}
		}
	}
	for r, distance := range remoteness {
		squares[r] += distance * distance
	}
}

// fits reports whether the cover's parts agree in size, and name only features that a model of so many has.
func (c *Cover) fits(features int) bool {
	if c == nil {
		return true
	}
	unknown := func(feature int) bool { return feature < 0 || feature >= features }
	if slices.ContainsFunc(c.Features, unknown) {
		return false
	}
	return len(c.Metric) == len(c.Features) && hasShape(c.Centres, len(c.Radii), len(c.Features))
}

// Bounds returns the interval around each score, in the target's units. The model must have an Interval.
// known is as [Groups.Read] gives it, and the scores include those groups' offsets.
func (m *Model) Bounds(raw dense.Matrix, scores, known []float64) (lower, upper []float64) {
	distribution := m.Target.Likelihood().(likelihood.WithInterval)
	logWidths := m.logWidths(raw, scores, known)
	widening := m.squaredWidening(raw)
	centred := m.TrainedTarget()
	mostWidening := math.Inf(1)
	if centred.Link != "" {
		mostWidening = mostLinkedWidening * mostLinkedWidening / (centred.Scale * centred.Scale)
	}

	lower = make([]float64, len(scores))
	upper = make([]float64, len(scores))
	for r, score := range scores {
		prediction := m.Target.Prediction(score)
		if m.Interval.Median != nil && known != nil && known[r] >= 0 {
			score += m.Interval.Median.KnownShift
		}
		down, up := distribution.Reach(score, math.Exp(logWidths[r]))
		further := min(widening[r], mostWidening)
		lower[r] = min(centred.Prediction(score-math.Sqrt(further+down*down)), prediction)
		upper[r] = max(centred.Prediction(score+math.Sqrt(further+up*up)), prediction)
		if 0 < prediction && prediction < m.Interval.ZeroBelow {
			lower[r] = 0
		}
	}
	return lower, upper
}

// TrainedTarget returns the target with the scaling under which the network was trained. The model must have an Interval.
func (m *Model) TrainedTarget() Variable {
	target := m.Target
	if m.Interval.Median != nil {
		target.Mean, target.Scale = m.Interval.Median.Mean, m.Interval.Median.Scale
	}
	return target
}

// mostLinkedWidening, on a link's scale, is a factor of about a thousand. More would say no more, and soon overflow.
const mostLinkedWidening = 7

// logWidths returns the logarithm of the half-width's first term for each row.
func (m *Model) logWidths(raw dense.Matrix, scores, known []float64) []float64 {
	usualScores := Span{Low: m.Target.Standardise(m.Target.Low), High: m.Target.Standardise(m.Target.High)}
	if m.Interval.Scores != nil {
		usualScores = *m.Interval.Scores
	}
	logWidths := make([]float64, len(scores))
	for r, score := range scores {
		logWidths[r] = m.Interval.LogWidth + m.Interval.Slope*usualScores.Hold(score)
		for _, term := range m.Interval.Terms {
			logWidths[r] += term.At(&m.Inputs[term.Input], raw.At(term.Input, r))
		}
		if known != nil && known[r] >= 0 {
			logWidths[r] += math.Log(m.Groups.Narrowing)
		}
	}
	return logWidths
}

// squaredWidening returns Σ_i Reach_i·excess_i² + remoteness² for each row.
func (m *Model) squaredWidening(raw dense.Matrix) []float64 {
	squares := make([]float64, raw.Cols)
	for i, in := range m.Inputs {
		for r, v := range raw.Row(i) {
			excess := min(in.excess(v), farthest)
			squares[r] += m.Interval.Reach[i] * excess * excess
		}
	}
	if m.Interval.Cover == nil {
		return squares
	}
	var features dense.Matrix
	for from, to := range dense.Blocks(raw.Cols) {
		m.Inputs.Encode(&features, raw.ColRange(from, to))
		m.Interval.Cover.addRemoteness(squares[from:to], features)
	}
	return squares
}

// excess is how far a raw value lies outside what training met, in standardised units.
func (in *Input) excess(v float64) float64 {
	switch {
	case math.IsNaN(v) && !in.FlagsGaps, in.Type == table.Category && v == NewLevel:
		return 1
	case !in.HasRange():
		return 0
	case v < in.Low:
		return in.Standardise(in.Low) - in.Standardise(v)
	case v > in.High:
		return in.Standardise(v) - in.Standardise(in.High)
	}
	return 0
}
