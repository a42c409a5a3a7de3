package explorer

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models/sphere"
)

// Surface is log₁₀ ε with some constant scales. Its grid runs along log₁₀ C first, then |w|.
type Surface struct {
	Count  int     `json:"count"`
	LogCs  []Float `json:"log10_c"`
	Norms  []Float `json:"norms"`
	Errors []Float `json:"log10_epsilon"`
}

// surfaces maps the error with 3, 4 and 5 constant scales, as the memo's figures 5 to 7 do. No control changes them.
func surfaces(context.Context, State) (*Part, error) { return &Part{Surfaces: allSurfaces()}, nil }

var allSurfaces = sync.OnceValue(func() []Surface {
	return []Surface{newSurface(3), newSurface(4), newSurface(5)}
})

// The grid has a point at every quarter of a decade of C, and at steps of 0.3 in |w|.
const (
	leastDecade, mostDecade = -8, 2
	decadePoints            = 41
	normPoints              = 34
)

func newSurface(gaussians int) Surface {
	decades := floats.Span(make([]float64, decadePoints), leastDecade, mostDecade)
	norms := floats.Span(make([]float64, normPoints), leastNorm, mostNorm)
	surface := Surface{Count: gaussians, LogCs: experiments.Cast[Float](decades), Norms: experiments.Cast[Float](norms)}
	for _, norm := range norms {
		for _, decade := range decades {
			sum := sphere.OnSphere(decade*math.Ln10, norm/2).WithScales(sphere.ConstantScales(gaussians))
			hundredths := math.Round(100 * math.Log10(sum.Epsilon)) // Two decimals keep the JSON short.
			surface.Errors = append(surface.Errors, Float(hundredths/100))
		}
	}
	return surface
}
