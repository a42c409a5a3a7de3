package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// expDegree is the degree of the Taylor polynomial, whose remainder on
// |r| ≤ ln(2)/2 is then below the rounding error.
const expDegree = 13

var (
	expLow, expHigh, log2e, ln2High, ln2Low, roundBias Mem

	taylor [expDegree + 1]Mem
)

func expConstants() {
	table, size := GLOBL("expTable", RODATA|NOPTR), 0
	constant := func(v float64) Mem {
		for range 4 {
			DATA(size, U64(math.Float64bits(v)))
			size += 8
		}
		return table.Offset(size - 32)
	}
	expLow, expHigh = constant(-150), constant(150) // simd.expLimit
	log2e = constant(math.Log2E)
	const high = 0x1.62e42feep-1
	ln2High, ln2Low = constant(high), constant(math.Ln2-high)
	// Adding this leaves round(x) + 1023, a biased exponent, in the low bits.
	roundBias = constant(0x1.8p52 + 1023)
	term := 1.0
	for k := range taylor {
		taylor[k] = constant(term)
		term /= float64(k + 1)
	}
}

// exponential emits x ← eˣ, or x ← 1/(1+e⁻ˣ), from eˣ = 2ᵏ·eʳ with r = x − k·ln 2.
func exponential(name string, logistic bool) {
	kernel(name, "func(n int, x *float64, scale float64)")
	base, scale := integer("x"), broadcast("scale")
	low, high, bias, one := YMM(), YMM(), YMM(), YMM()
	VMOVUPD(expLow, low)
	VMOVUPD(expHigh, high)
	VMOVUPD(roundBias, bias)
	VMOVUPD(taylor[0], one)
	sweep(func(l lanes) {
		x, keep, k, power := l.load(base), YMM(), YMM(), YMM()
		VMULPD(scale, x, x)
		VCMPPD(U8(5), low, x, keep) // not less than, which holds for NaN too
		VMAXPD(x, low, x)           // in this order a NaN passes through
		VMINPD(x, high, x)
		VMOVAPD(bias, k)
		VFMADD231PD(log2e, x, k)
		VPSLLQ(U8(52), k, power)
		VSUBPD(bias, k, k)
		VFNMADD231PD(ln2High, k, x)
		VFNMADD231PD(ln2Low, k, x)
		// The even and odd terms run as two chains, which halves the latency.
		square, even, odd := YMM(), YMM(), YMM()
		VMULPD(x, x, square)
		VMOVUPD(taylor[expDegree], odd)
		VMOVUPD(taylor[expDegree-1], even)
		for d := expDegree - 2; d > 0; d -= 2 {
			VFMADD213PD(taylor[d], square, odd)
			VFMADD213PD(taylor[d-1], square, even)
		}
		VFMADD213PD(even, x, odd)
		VMULPD(power, odd, odd)
		VANDPD(keep, odd, odd)
		if logistic {
			VADDPD(one, odd, odd)
			VDIVPD(odd, one, odd)
		}
		l.store(odd, base)
	})
	done()
}

func addScaled() {
	kernel("addScaled", "func(n int, dst, x *float64, scale float64)")
	dst, x, scale := integer("dst"), integer("x"), broadcast("scale")
	sweep(func(l lanes) {
		sum := l.load(dst)
		VFMADD231PD(l.load(x), scale, sum)
		l.store(sum, dst)
	})
	done()
}

func addSquare() {
	kernel("addSquare", "func(n int, dst, x *float64, scale, shift float64)")
	dst, x, scale, shift := integer("dst"), integer("x"), broadcast("scale"), broadcast("shift")
	sweep(func(l lanes) {
		v, sum := l.load(x), l.load(dst)
		VSUBPD(shift, v, v)
		VMULPD(scale, v, v)
		VFMADD231PD(v, v, sum)
		l.store(sum, dst)
	})
	done()
}

func mulAffine() {
	kernel("mulAffine", "func(n int, dst, a, x *float64, scale, shift float64)")
	dst, a, x := integer("dst"), integer("a"), integer("x")
	scale, shift := broadcast("scale"), broadcast("shift")
	sweep(func(l lanes) {
		v := l.load(x)
		VSUBPD(shift, v, v)
		VMULPD(scale, v, v)
		VMULPD(l.load(a), v, v)
		l.store(v, dst)
	})
	done()
}
