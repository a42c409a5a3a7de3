package plot

import (
	"basislab/models/sphere"
)

// GapMap is the (|w|, θ) plane, coloured by the gap from a Gaussian. Its
// curves give θ at each of Norms.
type GapMap struct {
	Norms []Float  `json:"norms"`
	Theta [2]Float `json:"theta"`
	// Levels are the curves of equal gap. The gap is larger above each.
	Levels      []GapLevel `json:"levels"`
	COne        []Float    `json:"c_one"`
	Constrained []Float    `json:"constrained" doc:"The constrained MLP."`
	Dummy       []Float    `json:"dummy" doc:"A dummy input exists at or below this."`
}

// GapLevel is a curve of equal gap.
type GapLevel struct {
	Gap   Float   `json:"gap"`
	Theta []Float `json:"theta"`
}

// gapMapPoints is how many points each curve of the map has.
const gapMapPoints = 41

// drawnGaps run from a gap that no plot would show to a unit that is nothing like a Gaussian.
var drawnGaps = []float64{0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95}

// NewGapMap maps |w| from 0 to norm, and θ from low to high. Since ln C = −(θ + |w|), a curve of equal gap is the line
// θ = −|w| − ln C.
func NewGapMap(norm, low, high float64) GapMap {
	norms := Linspace(0, 1, gapMapPoints)
	for i, share := range norms { // closer together near 0, where the parabolas are
		norms[i] = norm * share * share
	}
	dummyTheta := func(w float64) float64 { return sphere.DistanceAsRidge([]float64{w}).Theta }
	m := GapMap{
		Norms:       Rounded(norms),
		Theta:       [2]Float{Float(low), Float(high)},
		COne:        Tabulate(norms, func(w float64) float64 { return -w }),
		Constrained: Tabulate(norms, sphere.ConstrainedTheta),
		Dummy:       Tabulate(norms, dummyTheta),
	}
	for _, gap := range drawnGaps {
		logC := sphere.LogCFor(gap)
		theta := Tabulate(norms, func(w float64) float64 { return -w - logC })
		m.Levels = append(m.Levels, GapLevel{Gap: Float(gap), Theta: theta})
	}
	return m
}
