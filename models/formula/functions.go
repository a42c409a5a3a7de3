package formula

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/internal/simd"
)

// function is a function g of one argument, with its derivative.
type function struct {
	at func(z float64) float64
	// vectorised sets z ← g(z). Where it is nil, at serves for each element.
	vectorised func(z []float64)
	// chain multiplies gradient by g′(z). It also gets the values g(z).
	chain func(gradient, z, values []float64)
}

var functions = [opCount]function{
	OpSquare: {
		at:         func(z float64) float64 { return z * z },
		vectorised: func(z []float64) { simd.MulAffine(z, z, z, 1, 0) },
		chain:      func(gradient, z, _ []float64) { simd.MulAffine(gradient, gradient, z, 2, 0) },
	},
	OpExp: {
		at:         math.Exp,
		vectorised: func(z []float64) { simd.Exp(z, 1) },
		chain:      func(gradient, _, values []float64) { ChainExp(gradient, values) },
	},
	OpLogistic: {
		at:         logistic,
		vectorised: simd.Logistic,
		chain:      func(gradient, _, values []float64) { ChainLogistic(gradient, values) },
	},
	OpLog: {
		at:    math.Log,
		chain: func(gradient, z, _ []float64) { floats.Div(gradient, z) },
	},
	OpSine: {
		at:    math.Sin,
		chain: chainSine,
	},
	OpShare: {at: math.Exp},

	OpRectify:  rectifier,
	OpELU:      elu,
	OpGELU:     gelu,
	OpGELUTanh: geluTanh,
	OpSiLU:     silu,
	OpSoftplus: softplus,
	OpTanh:     hyperbolicTangent,
}

// At applies an operation of one argument to a number. For [OpShare] it gives the numerator.
func (op Op) At(z float64) float64 { return functions[op].at(z) }

// Apply applies an operation of one argument to each element, in place.
func (op Op) Apply(z []float64) {
	g := &functions[op]
	if g.vectorised != nil {
		g.vectorised(z)
		return
	}
	for i, v := range z {
		z[i] = g.at(v)
	}
}

// ChainExp multiplies gradient by exp′(z) = exp(z), given those values.
func ChainExp(gradient, values []float64) {
	simd.MulAffine(gradient, gradient, values, 1, 0)
}

// ChainLogistic multiplies gradient by σ′(z) = σ(z)·(1 − σ(z)), given the values σ(z).
func ChainLogistic(gradient, values []float64) {
	simd.MulAffine(gradient, gradient, values, 1, 0)
	simd.MulAffine(gradient, gradient, values, -1, 1)
}

func chainSine(gradient, z, _ []float64) {
	for i, v := range z {
		gradient[i] *= math.Cos(v)
	}
}
