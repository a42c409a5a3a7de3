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

// dot emits sum ← a·b. Four chains of additions hide their latency.
func dot() {
	kernel("dot", "func(n int, a, b, sum *float64)")
	left, a, b, index, sums := integer("n"), integer("a"), integer("b"), GP64(), zeros(4)
	XORQ(index, index)
	Label("wide")
	CMPQ(left, U8(16))
	JL(LabelRef("rest"))
	l := lanes{index: index}
	for _, sum := range sums {
		VFMADD231PD(l.at(a), l.load(b), sum)
		ADDQ(U8(4), index)
	}
	SUBQ(U8(16), left)
	JMP(LabelRef("wide"))
	Label("rest")
	sweepFrom(left, index, func(l lanes) { VFMADD231PD(l.load(a), l.load(b), sums[0]) })
	VADDPD(sums[1], sums[0], sums[0])
	VADDPD(sums[3], sums[2], sums[2])
	VADDPD(sums[2], sums[0], sums[0])
	VHADDPD(sums[0], sums[0], sums[0])
	VEXTRACTF128(U8(1), sums[0], sums[1].AsX())
	VADDSD(sums[1].AsX(), sums[0].AsX(), sums[0].AsX())
	VMOVSD(sums[0].AsX(), Mem{Base: integer("sum")})
	done()
}

// distances emits dst ← Σ_j (m_j·(x_j − t_j))² over the rows j of x where m_j is not 0,
// for 24 columns at a time. It rounds as addSquare does.
func distances() {
	kernel("distances", "func(panels, depth int, dst, x *float64, xRow int, m, t *float64)")
	panels, depth, dst, x, xRow, m, t := integer("panels"), integer("depth"), integer("dst"), integer("x"), stride("xRow"), integer("m"), integer("t")
	Label("panel")
	sums, j, row := zeros(6), GP64(), GP64()
	XORQ(j, j)
	MOVQ(x, row)
	Label("input")
	CMPQ(Mem{Base: m, Index: j, Scale: 8}, U8(0))
	JE(LabelRef("skip"))
	scale, shift := YMM(), YMM()
	VBROADCASTSD(Mem{Base: m, Index: j, Scale: 8}, scale)
	VBROADCASTSD(Mem{Base: t, Index: j, Scale: 8}, shift)
	for i, sum := range sums {
		v := YMM()
		VSUBPD(Mem{Base: row, Disp: 32 * i}, shift, v)
		VMULPD(scale, v, v)
		VFMADD231PD(v, v, sum)
	}
	Label("skip")
	ADDQ(xRow, row)
	INCQ(j)
	CMPQ(j, depth)
	JL(LabelRef("input"))
	for i, sum := range sums {
		VMOVUPD(sum, Mem{Base: dst, Disp: 32 * i})
	}
	ADDQ(U32(192), x)
	ADDQ(U32(192), dst)
	DECQ(panels)
	JNZ(LabelRef("panel"))
	done()
}
