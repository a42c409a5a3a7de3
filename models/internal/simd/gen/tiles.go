package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowPointers returns the addresses of the first n rows of a matrix.
func rowPointers(base, step string, n int) []reg.Register {
	rows := []reg.Register{integer(base)}
	distance := stride(step)
	for i := 1; i < n; i++ {
		next := GP64()
		LEAQ(Mem{Base: rows[i-1], Index: distance, Scale: 1}, next)
		rows = append(rows, next)
	}
	return rows
}

// productTile emits C += alpha·A·B for the given rows of C, eight columns at
// a time. A has a stride for each index, so it may be read transposed.
func productTile(name string, rows int) {
	kernel(name, "func(panels, depth int, alpha float64, a *float64, aRow, aCol int, b *float64, bRow int, c *float64, cRow int)")
	panels, b, c := integer("panels"), integer("b"), integer("c")
	aRow, aCol, bRow, cRow := stride("aRow"), stride("aCol"), stride("bRow"), stride("cRow")
	aRow3 := GP64()
	LEAQ(Mem{Base: aRow, Index: aRow, Scale: 2}, aRow3)
	alpha := broadcast("alpha")

	Label("panel")
	sums := zeros(2 * rows)
	left, aAt, bAt := integer("depth"), integer("a"), GP64()
	MOVQ(b, bAt)
	Label("step")
	low, high := YMM(), YMM()
	VMOVUPD(Mem{Base: bAt}, low)
	VMOVUPD(Mem{Base: bAt, Disp: 32}, high)
	cells := []Mem{{Base: aAt}, {Base: aAt, Index: aRow, Scale: 1}, {Base: aAt, Index: aRow, Scale: 2}, {Base: aAt, Index: aRow3, Scale: 1}}
	for i, cell := range cells[:rows] {
		v := YMM()
		VBROADCASTSD(cell, v)
		VFMADD231PD(low, v, sums[2*i])
		VFMADD231PD(high, v, sums[2*i+1])
	}
	ADDQ(aCol, aAt)
	ADDQ(bRow, bAt)
	DECQ(left)
	JNZ(LabelRef("step"))

	cAt := GP64()
	MOVQ(c, cAt)
	for i, sum := range sums {
		cell := Mem{Base: cAt, Disp: 32 * (i % 2)}
		VFMADD213PD(cell, alpha, sum)
		VMOVUPD(sum, cell)
		if i%2 == 1 {
			ADDQ(cRow, cAt)
		}
	}
	ADDQ(U8(64), b)
	ADDQ(U8(64), c)
	DECQ(panels)
	JNZ(LabelRef("panel"))
	done()
}

// dotTile emits C += alpha·A·Bᵀ for a rows×cols tile of C, with cols 4 or 1.
// Both operands run along memory, so nothing needs packing.
func dotTile(name string, rows, cols int) {
	kernel(name, "func(n int, alpha float64, a *float64, aRow int, b *float64, bRow int, c *float64, cRow int)")
	as, bs := rowPointers("a", "aRow", rows), rowPointers("b", "bRow", cols)
	sums := zeros(rows * cols)
	sweep(func(l lanes) {
		left := make([]reg.VecVirtual, rows)
		for i := range left {
			left[i] = l.load(as[i])
		}
		for j := range cols {
			right := l.load(bs[j])
			for i := range left {
				VFMADD231PD(right, left[i], sums[i*cols+j])
			}
		}
	})
	alpha := broadcast("alpha")
	for i, c := range rowPointers("c", "cRow", rows) {
		s, out, other := sums[i*cols:], Mem{Base: c}, YMM()
		if cols == 1 {
			VHADDPD(s[0], s[0], s[0])
			VEXTRACTF128(U8(1), s[0], other.AsX())
			VADDSD(other.AsX(), s[0].AsX(), s[0].AsX())
			VFMADD213SD(out, alpha.AsX(), s[0].AsX())
			VMOVSD(s[0].AsX(), out)
			continue
		}
		VHADDPD(s[1], s[0], s[0])
		VHADDPD(s[3], s[2], s[2])
		VPERM2F128(U8(0x21), s[2], s[0], other)
		VBLENDPD(U8(0b1100), s[2], s[0], s[0])
		VADDPD(other, s[0], s[0])
		VFMADD213PD(out, alpha, s[0])
		VMOVUPD(s[0], out)
	}
	done()
}
