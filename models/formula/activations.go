package formula

import (
	"math"
	"slices"

	"basislab/models/internal/simd"
)

// The activations of networks that other programs train.

// Rectify is max(0, e).
func Rectify(e Expr) Expr { return apply(OpRectify, e) }

// ELU is e where that is positive, and exp(e) − 1 elsewhere.
func ELU(e Expr) Expr { return apply(OpELU, e) }

// GELU is e·Φ(e), for the normal distribution function Φ (Hendrycks and Gimpel 2016).
func GELU(e Expr) Expr { return apply(OpGELU, e) }

// GELUTanh is their approximation, ½e·(1 + tanh(√(2/π)·(e + 0.044715e³))).
func GELUTanh(e Expr) Expr { return apply(OpGELUTanh, e) }

// SiLU is e·σ(e).
func SiLU(e Expr) Expr { return apply(OpSiLU, e) }

// Softplus is ln(1 + exp e).
func Softplus(e Expr) Expr { return apply(OpSoftplus, e) }

// Tanh is tanh e.
func Tanh(e Expr) Expr { return apply(OpTanh, e) }

// Since ½(1 + tanh u) = σ(2u), [GELUTanh] is z·σ(GELUTanhSlope·(z + GELUTanhCubic·z³)).
const (
	GELUTanhSlope = 2 * math.Sqrt2 / math.SqrtPi
	GELUTanhCubic = 0.044715
)

var (
	rectifier = function{
		at:         func(z float64) float64 { return max(z, 0) },
		vectorised: rectifyEach,
		chain:      chainWith(step),
	}
	elu = function{
		at:    func(z float64) float64 { return max(z, 0) + math.Expm1(min(z, 0)) },
		chain: chainWith(func(z float64) float64 { return math.Exp(min(z, 0)) }),
	}
	gelu = function{
		at:         func(z float64) float64 { return z * normalCDF(z) },
		vectorised: simd.GELU,
		chain:      chainWith(func(z float64) float64 { return normalCDF(z) + z*normalDensity(z) }),
	}
	geluTanh = function{
		at:         func(z float64) float64 { return z * logistic(geluTanhArgument(z)) },
		vectorised: func(z []float64) { gateEach(z, writeGELUTanhArguments) },
		chain:      chainWith(geluTanhDerivative),
	}
	silu = function{
		at:         func(z float64) float64 { return z * logistic(z) },
		vectorised: func(z []float64) { gateEach(z, func(dst, z []float64) { copy(dst, z) }) },
		chain:      chainWith(func(z float64) float64 { return logistic(z) * (1 + z*logistic(-z)) }),
	}
	softplus = function{
		at:    func(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) },
		chain: chainWith(logistic),
	}
	hyperbolicTangent = function{
		at:    math.Tanh,
		chain: chainWith(func(z float64) float64 { return 4 * logistic(2*z) * logistic(-2*z) }),
	}
)

// chainWith makes a function's chain rule from its derivative.
func chainWith(derivative func(z float64) float64) func(gradient, z, values []float64) {
	return func(gradient, z, _ []float64) {
		for i, v := range z {
			gradient[i] *= derivative(v)
		}
	}
}

func logistic(z float64) float64      { return 1 / (1 + math.Exp(-z)) }
func normalCDF(z float64) float64     { return math.Erfc(-z/math.Sqrt2) / 2 }
func normalDensity(z float64) float64 { return math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi) }

func step(z float64) float64 {
	if z > 0 {
		return 1
	}
	return 0
}

func rectifyEach(z []float64) {
	for i, v := range z {
		z[i] = max(v, 0)
	}
}

func geluTanhArgument(z float64) float64 { return GELUTanhSlope * (z + GELUTanhCubic*z*z*z) }

func writeGELUTanhArguments(dst, z []float64) {
	for i, v := range z {
		dst[i] = geluTanhArgument(v)
	}
}

func geluTanhDerivative(z float64) float64 {
	argument := geluTanhArgument(z)
	slope := GELUTanhSlope * (1 + 3*GELUTanhCubic*z*z)
	return logistic(argument) * (1 + z*slope*logistic(-argument))
}

// gateEach sets z ← z·σ(a), for the arguments a that a function writes.
func gateEach(z []float64, writeArguments func(dst, z []float64)) {
	const chunkSize = 512
	buffer := make([]float64, min(len(z), chunkSize))
	for chunk := range slices.Chunk(z, chunkSize) {
		gates := buffer[:len(chunk)]
		writeArguments(gates, chunk)
		simd.Logistic(gates)
		simd.MulAffine(chunk, chunk, gates, 1, 0)
	}
}
