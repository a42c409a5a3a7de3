package unit

import (
	"math"

	"basislab/models/internal/simd"
)

// activation is the function g that a unit applies last.
type activation struct {
	at       func(z float64) float64
	activate func(z []float64)             // g, in place
	chain    func(scale, values []float64) // multiplies scale by g′, given g
}

var (
	logistic = activation{
		at:       func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
		activate: simd.Logistic,
		chain: func(scale, values []float64) { // σ′ = σ(1 − σ)
			simd.MulAffine(scale, scale, values, 1, 0)
			simd.MulAffine(scale, scale, values, -1, 1)
		},
	}
	exponential = activation{
		at:       math.Exp,
		activate: func(z []float64) { simd.Exp(z, 1) },
		chain:    func(scale, values []float64) { simd.MulAffine(scale, scale, values, 1, 0) },
	}
	identity = activation{func(z float64) float64 { return z }, func([]float64) {}, func(_, _ []float64) {}}
)
