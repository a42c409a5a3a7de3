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

// NewGapMap maps |w| from 0 to norm, and θ from low to high.
func NewGapMap(norm, low, high float64) GapMap {
	norms := Linspace(0, 1, 41)
	for i, share := range norms { // closer together near 0, where the parabolas are
		norms[i] = norm * share * share
	}
	curve := func(theta func(norm float64) float64) []Float { return Tabulate(norms, theta) }
	m := GapMap{
		Norms: Rounded(norms), Theta: [2]Float{Float(low), Float(high)},
		COne: curve(func(w float64) float64 { return -w }), Constrained: curve(sphere.ConstrainedTheta),
		Dummy: curve(func(w float64) float64 { return sphere.DistanceAsRidge([]float64{w}).Theta }),
	}
	for _, gap := range []float64{0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95} {
		m.Levels = append(m.Levels, GapLevel{Float(gap), curve(func(w float64) float64 { return -w - sphere.LogCFor(gap) })})
	}
	return m
}
