package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const wideLanes = 8

// addWideExp emits dst ← dst + height·exp(scale·(x − shift)) in AVX-512, for n > 0 elements.
// It takes the steps of the AVX2 exponential in the same order, and so gives the same bits.
func addWideExp() {
	beginKernel("addWideExp", "func(n int, dst, x *float64, height, scale, shift float64)")
	dst := integer("dst")
	x := integer("x")
	n := integer("n")
	height := wideFrom(addressOf("height"))
	scale := wideFrom(addressOf("scale"))
	shift := wideFrom(addressOf("shift"))
	lowest := wideFrom(expTable.lowest)
	highest := wideFrom(expTable.highest)
	constants := expConstants{
		newRegister:     ZMM,
		log2e:           wideFrom(expTable.log2e),
		ln2High:         wideFrom(expTable.ln2High),
		ln2Low:          wideFrom(expTable.ln2Low),
		roundToExponent: wideFrom(expTable.roundToExponent),
	}
	for k, address := range expTable.inverseFactorial {
		constants.inverseFactorial[k] = wideFrom(address)
	}
	present := K()
	setLowBits(present, U8(wideLanes))

	Label("loop")
	CMPQ(n, U8(wideLanes))
	JGE(LabelRef("whole"))
	setLowBits(present, n)
	Label("whole")
	v := ZMM()
	VMOVUPD_Z(Mem{Base: x}, present, v)
	VSUBPD(shift, v, v)
	VMULPD(scale, v, v)
	keep := K()
	VCMPPD(U8(notLess), lowest, v, keep)
	VMAXPD(v, lowest, v)
	VMINPD(v, highest, v)
	power := constants.reduceArgument(v)
	result := constants.taylorExp(v)
	VMULPD_Z(power, result, keep, result)
	sums := ZMM()
	VMOVUPD_Z(Mem{Base: dst}, present, sums)
	VFMADD231PD(result, height, sums)
	VMOVUPD(sums, present, Mem{Base: dst})
	ADDQ(U8(wideLanes*float64Bytes), x)
	ADDQ(U8(wideLanes*float64Bytes), dst)
	SUBQ(U8(wideLanes), n)
	JG(LabelRef("loop"))
	endKernel()
}

// setLowBits emits mask ← 2^count − 1.
func setLowBits(mask reg.Register, count Op) {
	bits := GP64()
	XORQ(bits, bits)
	BTSQ(count, bits)
	DECQ(bits)
	KMOVW(bits.As32(), mask)
}

func wideFrom(address Mem) reg.VecVirtual {
	v := ZMM()
	VBROADCASTSD(address, v)
	return v
}
