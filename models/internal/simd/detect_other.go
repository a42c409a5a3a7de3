//go:build !amd64 || purego

package simd

var accelerated = false

var hasAVX512 = false

// These stand in for the assembly, which is never called here.
var (
	product4, product1     func(int, int, float64, *float64, int, int, *float64, int, *float64, int)
	dot3x4, dot1x4, dot1x1 func(int, float64, *float64, int, *float64, int, *float64, int)
	exp, logistic          func(int, *float64, float64)
	addScaled              func(int, *float64, *float64, float64)
	addSquare              func(int, *float64, *float64, float64, float64)
	mulAffine              func(int, *float64, *float64, *float64, float64, float64)
	distances              func(int, int, *float64, *float64, int, *float64, *float64)
	dot                    func(int, *float64, *float64, *float64)
	narrow                 func(int, *float32, *float64)

	adam      func(n int, params, means, squares, gradient, slopes *float64, perRow, trace, meanPace, squarePace, meanFactor, rate, floor float64)
	single3x4 func(int, *float32, *float32, *float64, int)

	addWideExp func(n int, dst, x *float64, height, scale, shift float64)
	extremes   func(n int, x, dst *float64)

	packed6x16, packed12x32 func(depth int, a, b, ahead *float32, c *float64, cRow int)
)
