package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
)

// Samples is a radial profile at weighted points, to be matched by Gaussians.
type Samples struct {
	// Squares holds each point's r². The first point is the nearest that has a
	// row, or a weight like a row's, and the fit is scaled to it.
	Squares, Weights, Values []float64

	// exact marks quadrature, on which the error can fall far enough to have narrow minima.
	exact bool
}

var legendreNodes, legendreWeights = func() (x, w []float64) {
	x, w = make([]float64, 16), make([]float64, 16)
	quad.Legendre{}.FixedLocations(x, w, 0, 1)
	slices.Reverse(x)
	slices.Reverse(w)
	return x, w
}()

func (s *Samples) add(unit Radial, square, weight float64) {
	s.Squares = append(s.Squares, square)
	s.Weights = append(s.Weights, weight)
	s.Values = append(s.Values, unit.ProfileAt(square))
}

// integrate samples 1/(1 + C·exp(λr²)) for Gauss-Legendre quadrature between successive edges.
func integrate(logC, lambda float64, edges []float64) Samples {
	s := Samples{exact: true}
	for i, to := range edges[1:] {
		for n, x := range legendreNodes {
			r := edges[i] + x*(to-edges[i])
			s.add(Radial{Lambda: lambda, LogC: logC}, r*r, legendreWeights[n]*(to-edges[i]))
		}
	}
	return s
}

// OnSphere is a unit's profile over the distances 0 ≤ r ≤ 2 that the sphere has.
func OnSphere(logC, lambda float64) Samples {
	return integrate(logC, lambda, floats.Span(make([]float64, 8), 0, 2))
}

// Unbounded is the profile 1/(1 + C·exp(r²)) over all r ≥ 0.
func Unbounded(logC float64) Samples {
	end := math.Sqrt(max(-logC, 0) + 16)
	return integrate(logC, 1, append(floats.Span(make([]float64, 9), 0, end), 1.6*end, 3*end, 8*end))
}
