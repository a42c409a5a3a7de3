package models

import (
	"math"
	"slices"

	"basislab/models/dense"
	"basislab/models/table"
)

// Coverage is the share of new rows that an interval is meant to hold.
const Coverage = 0.9

// Interval gives a regression's prediction interval, in standardised units:
//
//	half-width² = exp(LogWidth + Slope·score)² + Σ_i Reach_i·excess_i² + remoteness²
//
// The first term is the error on rows like the training rows, with the score
// held to the target's range. excess_i is how far input i lies outside its
// training range, or 1 for a new category or a gap that training never met.
type Interval struct {
	LogWidth float64   `json:"log_width"`
	Slope    float64   `json:"slope"`
	Reach    []float64 `json:"reach"`
	// Cover, if not nil, gives the remoteness of a row that lies in a hole among the training rows.
	Cover *Cover `json:"cover,omitempty"`
}

// Cover is some balls that together hold the training rows. Its distance |Metric ⊙ Δx|,
// over the listed features, is about as far as the answer could move.
type Cover struct {
	Features []int       `json:"features"`
	Metric   []float64   `json:"metric"`
	Centres  [][]float64 `json:"centres"`
	Radii    []float64   `json:"radii"`
}

// addRemoteness adds to squares how far each column of features lies outside every ball, squared.
func (c *Cover) addRemoteness(squares []float64, features dense.Matrix) {
	x, distances := features.PickRows(c.Features), make([]float64, features.Cols)
	least := slices.Repeat([]float64{farthest}, x.Cols)
	for k, centre := range c.Centres {
		x.SquaredDistances(distances, c.Metric, centre)
		for r, square := range distances {
			if reach := least[r] + c.Radii[k]; least[r] > 0 && square < reach*reach {
				least[r] = max(math.Sqrt(square)-c.Radii[k], 0)
			}
		}
	}
	for r, remoteness := range least {
		squares[r] += remoteness * remoteness
	}
}

func (c *Cover) fits(features int) bool {
	return c == nil || len(c.Metric) == len(c.Features) && hasShape(c.Centres, len(c.Radii), len(c.Features)) &&
		!slices.ContainsFunc(c.Features, func(f int) bool { return f < 0 || f >= features })
}

// farthest keeps the square of a distance finite.
const farthest = 1e6

// Bounds returns the interval around each score, in the target's units.
func (m *Model) Bounds(raw dense.Matrix, scores []float64) (lower, upper []float64) {
	squares := make([]float64, len(scores))
	for i, in := range m.Inputs {
		for r, v := range raw.Row(i) {
			excess := min(in.excess(v), farthest)
			squares[r] += m.Interval.Reach[i] * excess * excess
		}
	}
	var features dense.Matrix
	for from, to := range dense.Blocks(raw.Cols) {
		if m.Interval.Cover != nil {
			m.Inputs.Encode(&features, raw.ColRange(from, to))
			m.Interval.Cover.addRemoteness(squares[from:to], features)
		}
	}
	low, high := m.Target.Standardise(m.Target.Low), m.Target.Standardise(m.Target.High)
	lower, upper = make([]float64, len(scores)), make([]float64, len(scores))
	for r, score := range scores {
		half := math.Sqrt(squares[r] + math.Exp(2*(m.Interval.LogWidth+m.Interval.Slope*min(max(score, low), high))))
		lower[r], upper[r] = m.Target.Restore(score-half), m.Target.Restore(score+half)
	}
	return lower, upper
}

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
