// Package simd holds the kernels in which a fit spends its time. Each has an
// AVX2+FMA form, chosen at run time, and a portable twin. The two differ in
// the last bits; within one form, a result never depends on its position in
// the batch. Build with -tags purego to force the portable form.
package simd

//go:generate go -C gen run . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd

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

// Distances sets dst ← Σ_j (metric_j·(x_j − centre_j))², over the rows j of x.
func Distances(dst []float64, x blas64.General, metric, centre []float64) {
	done := 0
	if panels := len(dst) / 24; accelerated && panels > 0 && multipliable(len(dst) == x.Cols && len(metric) == x.Rows && len(centre) == x.Rows, x) {
		distances(panels, x.Rows, &dst[0], &x.Data[0], x.Stride, &metric[0], &centre[0])
		done = 24 * panels
	}
	clear(dst[done:])
	for j := 0; j < len(metric) && done < len(dst); j++ {
		if metric[j] != 0 {
			AddSquare(dst[done:], x.Data[j*x.Stride+done:], metric[j], centre[j])
		}
	}
}

// MulAffine sets dst ← a·scale·(x − shift). dst may be a or x.
func MulAffine(dst, a, x []float64, scale, shift float64) {
	a, x = a[:len(dst)], x[:len(dst)]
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
