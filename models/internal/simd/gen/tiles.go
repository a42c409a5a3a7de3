package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// productTile emits C += alpha·A·B for up to four rows of C, in panels of eight columns.
// A has a stride for each index, so it may be read transposed.
func productTile(name string, rows int) {
	beginKernel(name, "func(panels, depth int, alpha float64, "+
		"a *float64, aRow, aCol int, b *float64, bRow int, c *float64, cRow int)")
	panels := integer("panels")
	b := integer("b")
	c := integer("c")
	aRow := stride("aRow")
	aCol := stride("aCol")
	bRow := stride("bRow")
	cRow := stride("cRow")
	threeRows := GP64() // An address can scale an index by 2, but not by 3.
	LEAQ(Mem{Base: aRow, Index: aRow, Scale: 2}, threeRows)
	alpha := broadcast("alpha")

	Label("panel")
	sums := zeros(2 * rows)
	remaining := integer("depth")
	aAt := integer("a")
	bAt := GP64()
	MOVQ(b, bAt)

	Label("step")
	columnOfA := []Mem{
		{Base: aAt},
		{Base: aAt, Index: aRow, Scale: 1},
		{Base: aAt, Index: aRow, Scale: 2},
		{Base: aAt, Index: threeRows, Scale: 1},
	}
	addOuterProduct(sums, columnOfA[:rows], bAt)
	ADDQ(aCol, aAt)
	ADDQ(bRow, bAt)
	DECQ(remaining)
	JNZ(LabelRef("step"))

	addPanel(c, cRow, alpha, sums)
	ADDQ(U8(2*registerBytes), b)
	ADDQ(U8(2*registerBytes), c)
	DECQ(panels)
	JNZ(LabelRef("panel"))
	endKernel()
}

// addOuterProduct emits sums += column·row, for a row of eight. sums has two registers for each element of the column.
func addOuterProduct(sums []reg.VecVirtual, column []Mem, row reg.Register) {
	low := loadVector(Mem{Base: row})
	high := loadVector(Mem{Base: row, Disp: registerBytes})
	for i, element := range column {
		v := broadcastFrom(element)
		VFMADD231PD(low, v, sums[2*i])
		VFMADD231PD(high, v, sums[2*i+1])
	}
}

// addPanel emits C += alpha·sums, for sums with two registers for each row.
func addPanel(c, cRow reg.Register, alpha reg.VecVirtual, sums []reg.VecVirtual) {
	row := GP64()
	MOVQ(c, row)
	for pair := range slices.Chunk(sums, 2) {
		for half, sum := range pair {
			cells := Mem{Base: row, Disp: half * registerBytes}
			VFMADD213PD(cells, alpha, sum)
			VMOVUPD(sum, cells)
		}
		ADDQ(cRow, row)
	}
}

// dotTile emits C += alpha·A·Bᵀ for a rows×cols tile of C, with cols 4 or 1.
// Both operands run along memory, so nothing needs packing.
func dotTile(name string, rows, cols int) {
	beginKernel(name, "func(n int, alpha float64, a *float64, aRow int, b *float64, bRow int, c *float64, cRow int)")
	aRows := rowPointers("a", "aRow", rows)
	bRows := rowPointers("b", "bRow", cols)
	sums := zeros(rows * cols)
	eachGroup(func(g group) {
		left := make([]reg.VecVirtual, rows)
		for i := range left {
			left[i] = g.load(aRows[i])
		}
		for j := range cols {
			right := g.load(bRows[j])
			for i := range left {
				VFMADD231PD(right, left[i], sums[i*cols+j])
			}
		}
	})
	alpha := broadcast("alpha")
	for i, c := range rowPointers("c", "cRow", rows) {
		if cols == 1 {
			addOneTotal(Mem{Base: c}, alpha, sums[i])
		} else {
			addFourTotals(Mem{Base: c}, alpha, sums[i*cols:])
		}
	}
	endKernel()
}

// addOneTotal emits cell += alpha·(the total of sum's lanes).
func addOneTotal(cell Mem, alpha, sum reg.VecVirtual) {
	high := YMM()
	VHADDPD(sum, sum, sum)
	VEXTRACTF128(U8(1), sum, high.AsX())
	VADDSD(high.AsX(), sum.AsX(), sum.AsX())
	VFMADD213SD(cell, alpha.AsX(), sum.AsX())
	VMOVSD(sum.AsX(), cell)
}

// addFourTotals does the same for four neighbouring cells and the first four sums.
func addFourTotals(cells Mem, alpha reg.VecVirtual, s []reg.VecVirtual) {
	crossed := YMM()
	VHADDPD(s[1], s[0], s[0])
	VHADDPD(s[3], s[2], s[2])
	VPERM2F128(U8(0x21), s[2], s[0], crossed) // the high half of s[0], and the low half of s[2]
	VBLENDPD(U8(0b1100), s[2], s[0], s[0])    // the low half of s[0], and the high half of s[2]
	VADDPD(crossed, s[0], s[0])
	VFMADD213PD(cells, alpha, s[0])
	VMOVUPD(s[0], cells)
}
