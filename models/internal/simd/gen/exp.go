package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// expDegree is the degree of the Taylor polynomial, whose remainder on
	// |r| ≤ ln(2)/2 is then below the rounding error.
	expDegree = 13
	// expLimit is that of package simd.
	expLimit = 150

	// ln2Leading is ln 2 with its last bits cleared, so that its product with k is exact.
	ln2Leading = 0x1.62e42feep-1

	mantissaBits = 52
	exponentBias = 1023
	// roundingShift is so large that a sum with it has no fraction, and has the rounded number in its low bits.
	roundingShift = 0x1.8p52
)

// expTable holds the addresses of constants, each of which fills a register.
var expTable struct {
	lowest, highest  Mem
	log2e            Mem
	ln2High, ln2Low  Mem
	roundToExponent  Mem // Adding it leaves round(x), as a biased exponent, in the low bits.
	inverseFactorial [expDegree + 1]Mem
}

func declareExpTable() {
	table := GLOBL("expTable", RODATA|NOPTR)
	size := 0
	constant := func(v float64) Mem {
		address := table.Offset(size)
		for range lanes {
			DATA(size, U64(math.Float64bits(v)))
			size += float64Bytes
		}
		return address
	}
	expTable.lowest = constant(-expLimit)
	expTable.highest = constant(expLimit)
	expTable.log2e = constant(math.Log2E)
	expTable.ln2High = constant(ln2Leading)
	expTable.ln2Low = constant(math.Ln2 - ln2Leading)
	expTable.roundToExponent = constant(roundingShift + exponentBias)
	term := 1.0
	for k := range expTable.inverseFactorial {
		expTable.inverseFactorial[k] = constant(term)
		term /= float64(k + 1)
	}
}

// exponential emits x ← exp(scale·x) or, if logistic, x ← 1/(1 + exp(scale·x)).
// It uses eˣ = 2ᵏ·eʳ, with k = round(x/ln 2) and r = x − k·ln 2.
func exponential(name string, logistic bool) {
	beginKernel(name, "func(n int, x *float64, scale float64)")
	base := integer("x")
	scale := broadcast("scale")
	lowest := loadVector(expTable.lowest)
	highest := loadVector(expTable.highest)
	constants := expConstants{
		newRegister:     YMM,
		log2e:           expTable.log2e,
		ln2High:         expTable.ln2High,
		ln2Low:          expTable.ln2Low,
		roundToExponent: loadVector(expTable.roundToExponent),
	}
	for k, address := range expTable.inverseFactorial {
		constants.inverseFactorial[k] = address
	}
	one := loadVector(expTable.inverseFactorial[0])
	eachGroup(func(g group) {
		x := g.load(base)
		VMULPD(scale, x, x)
		keep := clamp(x, lowest, highest)
		power := constants.reduceArgument(x)
		result := constants.taylorExp(x)
		VMULPD(power, result, result)
		VANDPD(keep, result, result)
		if logistic {
			VADDPD(one, result, result)
			VDIVPD(result, one, result)
		}
		g.store(result, base)
	})
	endKernel()
}

// clamp holds x within its limits, and returns a mask of the lanes that were not below the lower one.
func clamp(x, lowest, highest reg.VecVirtual) reg.VecVirtual {
	keep := YMM()
	VCMPPD(U8(notLess), lowest, x, keep)
	VMAXPD(x, lowest, x) // With the operands in this order, a NaN passes through.
	VMINPD(x, highest, x)
	return keep
}

// expConstants are those of expTable, in memory or in registers of one width.
type expConstants struct {
	newRegister            func() reg.VecVirtual
	log2e, ln2High, ln2Low Op
	roundToExponent        Op
	inverseFactorial       [expDegree + 1]Op
}

// reduceArgument replaces x with r, and returns 2ᵏ.
func (c expConstants) reduceArgument(x reg.VecVirtual) reg.VecVirtual {
	k := c.newRegister()
	power := c.newRegister()
	VMOVAPD(c.roundToExponent, k)
	VFMADD231PD(c.log2e, x, k)
	VPSLLQ(U8(mantissaBits), k, power)
	VSUBPD(c.roundToExponent, k, k)
	VFNMADD231PD(c.ln2High, k, x)
	VFNMADD231PD(c.ln2Low, k, x)
	return power
}

// taylorExp returns eʳ by Horner's rule. The even and odd terms run as two chains, which halves the latency.
func (c expConstants) taylorExp(r reg.VecVirtual) reg.VecVirtual {
	coefficients := c.inverseFactorial
	square := c.newRegister()
	even := c.newRegister()
	odd := c.newRegister()
	VMULPD(r, r, square)
	VMOVUPD(coefficients[expDegree], odd)
	VMOVUPD(coefficients[expDegree-1], even)
	for d := expDegree - 2; d > 0; d -= 2 {
		VFMADD213PD(coefficients[d], square, odd)
		VFMADD213PD(coefficients[d-1], square, even)
	}
	VFMADD213PD(even, r, odd)
	return odd
}
