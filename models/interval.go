package models

import (
	"math"

	"basislab/models/dense"
	"basislab/models/table"
)

// Coverage is the share of new rows that an interval is meant to hold.
const Coverage = 0.9

// Interval gives a regression's prediction interval, in standardised units:
//
//	half-width² = exp(LogWidth + Slope·score)² + Σ_i Reach_i·excess_i²
//
// The first term is the error on rows like the training rows, with the score
// held to the target's range. excess_i is how far input i lies outside its
// training range, or 1 for a new category or a gap that training never met.
type Interval struct {
	LogWidth float64   `json:"log_width"`
	Slope    float64   `json:"slope"`
	Reach    []float64 `json:"reach"`
}

// Bounds returns the interval around each score, in the target's units.
func (m *Model) Bounds(raw dense.Matrix, scores []float64) (lower, upper []float64) {
	squares := make([]float64, len(scores))
	for i, in := range m.Inputs {
		for r, v := range raw.Row(i) {
			excess := min(in.excess(v), 1e6)
			squares[r] += m.Interval.Reach[i] * excess * excess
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
