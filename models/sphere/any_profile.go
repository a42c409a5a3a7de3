package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ProfileOnSphere is [OnSphere] for any profile, which is given as a function of r². The profile may
// have a corner at one distance, as a ReLU's has. A corner that is not between 0 and 2 is ignored.
func ProfileOnSphere(profile func(square float64) float64, corner float64) Samples {
	// A fit is scaled to its first point. A profile need not peak there, or even
	// be positive, so that point has no weight and carries the profile's largest size.
	s := Samples{Squares: []float64{0}, Weights: []float64{0}, Values: []float64{0}}
	edges := edgesAround(corner)
	for i := 1; i < len(edges); i++ {
		length := edges[i] - edges[i-1]
		for n, node := range legendreNodes {
			r := edges[i-1] + node*length
			s.Squares = append(s.Squares, r*r)
			s.Weights = append(s.Weights, legendreWeights[n]*length)
			s.Values = append(s.Values, profile(r*r))
		}
	}
	s.Values[0] = floats.Norm(s.Values, math.Inf(1))
	return s
}

// edgesAround cuts the sphere's distances into intervals on each of which the profile is smooth.
func edgesAround(corner float64) []float64 {
	const evenIntervals = 5
	edges := floats.Span(make([]float64, evenIntervals+1), 0, Diameter)
	// Gaussians that match a narrow bump have their tails within a few of its radii.
	for _, edge := range []float64{corner, 3 * corner} {
		if edge > 0 && edge < Diameter {
			edges = append(edges, edge)
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}
