package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
)

const (
	// diameter is the longest distance on the sphere, and antipode is its square.
	diameter = 2
	antipode = diameter * diameter
)

// Samples is a radial profile at weighted points, to be matched by Gaussians.
type Samples struct {
	// Squares holds each point's r². The first point is the nearest, and the fit is scaled to it.
	Squares, Weights, Values []float64
}

func (s *Samples) add(sigmoid Radial, square, weight float64) {
	s.Squares = append(s.Squares, square)
	s.Weights = append(s.Weights, weight)
	s.Values = append(s.Values, sigmoid.ProfileAt(square))
}

// OnSphere is a unit's profile over the distances 0 ≤ r ≤ 2 that the sphere has.
func OnSphere(logC, lambda float64) Samples {
	const intervals = 7
	edges := floats.Span(make([]float64, intervals+1), 0, diameter)
	return quadrature(Radial{Lambda: lambda, LogC: logC}, edges)
}

// Unbounded is the profile 1/(1 + C·exp(r²)) over all r ≥ 0.
func Unbounded(logC float64) Samples {
	const (
		intervals = 8
		// The profile is flat up to r² = −ln C, and has fallen by exp(−decay) at the end of the even intervals.
		decay = 16
	)
	end := math.Sqrt(max(-logC, 0) + decay)
	edges := floats.Span(make([]float64, intervals+1), 0, end)
	edges = append(edges, 1.6*end, 3*end, 8*end) // These ever longer intervals hold the tails of wide Gaussians.
	return quadrature(Radial{Lambda: 1, LogC: logC}, edges)
}

// quadrature samples a profile at the Gauss-Legendre nodes between successive edges in r.
func quadrature(sigmoid Radial, edges []float64) Samples {
	var s Samples
	for i := 1; i < len(edges); i++ {
		from := edges[i-1]
		length := edges[i] - from
		for n, node := range legendreNodes {
			r := from + node*length
			s.add(sigmoid, r*r, legendreWeights[n]*length)
		}
	}
	return s
}

var legendreNodes, legendreWeights = legendreRule(16)

// legendreRule returns the Gauss-Legendre rule on [0, 1], with the nodes ascending.
func legendreRule(points int) (nodes, weights []float64) {
	nodes = make([]float64, points)
	weights = make([]float64, points)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	slices.Reverse(nodes)
	slices.Reverse(weights)
	return nodes, weights
}
