package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// narrow emits dst ← float32(x), in whole groups of four. What is so small that its square would be subnormal becomes 0.
func narrow() {
	table := GLOBL("narrowTable", RODATA|NOPTR)
	DATA(0, U64(math.Float64bits(1e-30)))
	kernel("narrow", "func(n int, dst *float32, x *float64)")
	dst, x, least := integer("dst"), integer("x"), YMM()
	VBROADCASTSD(table, least)
	sweep(func(l lanes) {
		v, keep := l.load(x), YMM()
		VMULPD(v, v, keep)
		VCMPPD(U8(5), least, keep, keep) // not less than, which holds for NaN too
		VANDPD(keep, v, v)
		VCVTPD2PSY(v, v.AsX())
		VMOVUPS(v.AsX(), Mem{Base: dst, Index: l.index, Scale: 4})
	})
	done()
}

// singleTile emits C += A·Bᵀ for a 3×4 tile, summed in float32 over n elements, a multiple of eight.
// The rows of A and of B lie n elements apart.
func singleTile() {
	kernel("single3x4", "func(n int, a, b *float32, c *float64, cRow int)")
	length := integer("n")
	SHLQ(U8(2), length)
	rowsOf := func(param string, count int) []reg.Register {
		rows := []reg.Register{integer(param)}
		for i := 1; i < count; i++ {
			rows = append(rows, GP64())
			LEAQ(Mem{Base: rows[i-1], Index: length, Scale: 1}, rows[i])
		}
		return rows
	}
	as, bs, sums, at := rowsOf("a", 3), rowsOf("b", 4), zeros(12), GP64()
	XORQ(at, at)
	Label("loop")
	left := []reg.VecVirtual{YMM(), YMM(), YMM()}
	for i, v := range left {
		VMOVUPS(Mem{Base: as[i], Index: at, Scale: 1}, v)
	}
	for j, row := range bs {
		right := YMM()
		VMOVUPS(Mem{Base: row, Index: at, Scale: 1}, right)
		for i, v := range left {
			VFMADD231PS(right, v, sums[4*i+j])
		}
	}
	ADDQ(U8(32), at)
	CMPQ(at, length)
	JL(LabelRef("loop"))
	for i, c := range rowPointers("c", "cRow", 3) {
		s, high := sums[4*i:], XMM()
		VHADDPS(s[1], s[0], s[0])
		VHADDPS(s[3], s[2], s[2])
		VHADDPS(s[2], s[0], s[0])
		VEXTRACTF128(U8(1), s[0], high)
		VADDPS(high, s[0].AsX(), high)
		VCVTPS2PD(high, s[0])
		VADDPD(Mem{Base: c}, s[0], s[0])
		VMOVUPD(s[0], Mem{Base: c})
	}
	done()
}
