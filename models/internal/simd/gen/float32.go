package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// leastSquare keeps products of float32 values clear of subnormal numbers, which are slow.
const leastSquare = 1e-30

// narrow emits dst ← float32(x), in whole groups of four. A value whose square is below leastSquare becomes 0.
func narrow() {
	table := GLOBL("narrowTable", RODATA|NOPTR)
	DATA(0, U64(math.Float64bits(leastSquare)))
	beginKernel("narrow", "func(n int, dst *float32, x *float64)")
	dst := integer("dst")
	x := integer("x")
	least := broadcastFrom(table)
	eachGroup(func(g group) {
		v := g.load(x)
		keep := YMM()
		VMULPD(v, v, keep)
		VCMPPD(U8(notLess), least, keep, keep)
		VANDPD(keep, v, v)
		VCVTPD2PSY(v, v.AsX())
		VMOVUPS(v.AsX(), Mem{Base: dst, Index: g.index, Scale: float32Bytes})
	})
	endKernel()
}

// float32Tile emits C += A·Bᵀ for a 3×4 tile, summed in float32 over n elements, a multiple of eight.
// The rows of A and of B lie n elements apart.
func float32Tile() {
	const rows, cols = 3, 4
	beginKernel("single3x4", "func(n int, a, b *float32, c *float64, cRow int)")
	rowBytes := integer("n")
	SHLQ(U8(2), rowBytes)
	aRows := rowsFrom(integer("a"), rowBytes, rows)
	bRows := rowsFrom(integer("b"), rowBytes, cols)
	sums := zeros(rows * cols)
	offset := GP64()
	XORQ(offset, offset)
	load := func(row reg.Register) reg.VecVirtual {
		v := YMM()
		VMOVUPS(Mem{Base: row, Index: offset, Scale: 1}, v)
		return v
	}

	Label("loop")
	var left []reg.VecVirtual
	for _, row := range aRows {
		left = append(left, load(row))
	}
	for j, row := range bRows {
		right := load(row)
		for i := range left {
			VFMADD231PS(right, left[i], sums[i*cols+j])
		}
	}
	ADDQ(U8(registerBytes), offset)
	CMPQ(offset, rowBytes)
	JL(LabelRef("loop"))

	for i, c := range rowPointers("c", "cRow", rows) {
		addFourFloat32Totals(Mem{Base: c}, sums[i*cols:])
	}
	endKernel()
}

// addFourFloat32Totals adds the totals of the first four sums' lanes to four neighbouring float64 cells.
func addFourFloat32Totals(cells Mem, s []reg.VecVirtual) {
	totals := XMM()
	VHADDPS(s[1], s[0], s[0])
	VHADDPS(s[3], s[2], s[2])
	VHADDPS(s[2], s[0], s[0])
	VEXTRACTF128(U8(1), s[0], totals)
	VADDPS(totals, s[0].AsX(), totals)
	VCVTPS2PD(totals, s[0])
	VADDPD(cells, s[0], s[0])
	VMOVUPD(s[0], cells)
}
