package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
)

// Samples is a radial profile at weighted points, to be matched by Gaussians.
type Samples struct {
	// Squares holds each point's r², in ascending order.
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

// integrate samples 1/(1 + C·exp(λr²)) for Gauss-Legendre quadrature between successive edges.
func integrate(logC, lambda float64, edges []float64) Samples {
	s := Samples{exact: true}
	for i, to := range edges[1:] {
		for n, x := range legendreNodes {
			r := edges[i] + x*(to-edges[i])
			s.Squares, s.Weights = append(s.Squares, r*r), append(s.Weights, legendreWeights[n]*(to-edges[i]))
			s.Values = append(s.Values, Logistic(-logC-lambda*r*r))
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

// OnData is a unit's profile at some quantiles of the rows' squared distances
// from its centre, the nearest and the farthest among them.
func OnData(unit Radial, squares []float64) (s Samples) {
	sorted := slices.Sorted(slices.Values(squares))
	count := min(len(sorted), 64)
	for i := range count {
		square := sorted[i*(len(sorted)-1)/max(count-1, 1)]
		s.Squares, s.Weights = append(s.Squares, square), append(s.Weights, 1/float64(count))
		s.Values = append(s.Values, Logistic(-unit.LogC-unit.Lambda*square))
	}
	return s
}

// spread returns Σ weight·(value − mean)².
func (s Samples) spread() (centred float64) {
	mean := floats.Dot(s.Weights, s.Values) / floats.Sum(s.Weights)
	for i, v := range s.Values {
		centred += s.Weights[i] * (v - mean) * (v - mean)
	}
	return centred
}
