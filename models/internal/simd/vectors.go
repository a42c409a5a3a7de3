package simd

import (
	"math"
	"runtime"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// expLimit bounds the arguments of [Exp] and [Logistic]. Products of a few
// results then stay clear of subnormal numbers, which are slow, and of overflow.
const expLimit = 150

// InstructionSet names the kernels in use. A seed repeats a fit exactly only
// on the same instruction set.
func InstructionSet() string {
	if accelerated {
		return runtime.GOARCH + "/avx2"
	}
	return runtime.GOARCH + "/portable"
}

// Exp sets x ← exp(scale·x). Arguments below −150 give 0, and those above 150
// count as 150.
func Exp(x []float64, scale float64) {
	if accelerated && len(x) > 0 {
		exp(len(x), &x[0], scale)
		return
	}
	for i, v := range x {
		x[i] = boundedExp(scale * v)
	}
}

// Logistic sets x ← 1/(1+exp(−x)), with the bounds of [Exp].
func Logistic(x []float64) {
	if accelerated && len(x) > 0 {
		logistic(len(x), &x[0], -1)
		return
	}
	for i, v := range x {
		x[i] = 1 / (1 + boundedExp(-v))
	}
}

func boundedExp(v float64) float64 {
	if v < -expLimit {
		return 0
	}
	return math.Exp(min(v, expLimit))
}

// AddScaled sets dst ← dst + scale·x.
func AddScaled(dst, x []float64, scale float64) {
	x = x[:len(dst)]
	if accelerated && len(x) > 0 {
		addScaled(len(x), &dst[0], &x[0], scale)
		return
	}
	floats.AddScaled(dst, scale, x)
}

// AddSquare sets dst ← dst + (scale·(x − shift))².
func AddSquare(dst, x []float64, scale, shift float64) {
	x = x[:len(dst)]
	if accelerated && len(x) > 0 {
		addSquare(len(x), &dst[0], &x[0], scale, shift)
		return
	}
	for i, v := range x {
		v = scale * (v - shift)
		dst[i] += v * v
	}
}

// distanceColumns is how many columns the distances kernel takes at once.
const distanceColumns = 24

// Distances sets dst ← Σ_j (metric_j·(x_j − centre_j))², over the rows j of x.
func Distances(dst []float64, x blas64.General, metric, centre []float64) {
	done := 0
	panels := len(dst) / distanceColumns
	if accelerated && panels > 0 {
		shapesAgree := len(dst) == x.Cols && len(metric) == x.Rows && len(centre) == x.Rows
		if checkOperands(shapesAgree, x) {
			distances(panels, x.Rows, &dst[0], &x.Data[0], x.Stride, &metric[0], &centre[0])
			done = panels * distanceColumns
		}
	}
	rest := dst[done:]
	if len(rest) == 0 {
		return
	}
	clear(rest)
	for j, m := range metric {
		if m != 0 {
			AddSquare(rest, x.Data[j*x.Stride+done:], m, centre[j])
		}
	}
}

// MulAffine sets dst ← a·scale·(x − shift). dst may be a or x.
func MulAffine(dst, a, x []float64, scale, shift float64) {
	a = a[:len(dst)]
	x = x[:len(dst)]
	if accelerated && len(x) > 0 {
		mulAffine(len(x), &dst[0], &a[0], &x[0], scale, shift)
		return
	}
	for i, v := range x {
		dst[i] = a[i] * (scale * (v - shift))
	}
}

// Dot returns a·b.
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	if accelerated && len(a) > 0 {
		var sum float64
		dot(len(a), &a[0], &b[0], &sum)
		return sum
	}
	return floats.Dot(a, b)
}

// Extremes returns the least and the greatest of some values, of which there is at least one and none is NaN.
func Extremes(x []float64) (low, high float64) {
	const lanes = 4
	low, high = x[0], x[0]
	done := len(x) / (2 * lanes) * (2 * lanes)
	if accelerated && done > 0 {
		var found [2 * lanes]float64
		extremes(done, &x[0], &found[0])
		low = min(found[0], found[1], found[2], found[3])
		high = max(found[4], found[5], found[6], found[7])
		x = x[done:]
	}
	for _, v := range x {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}
