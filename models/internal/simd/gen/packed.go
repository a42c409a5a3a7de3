package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	cacheLineBytes = 64
	// packedVectors is the width of a packed tile, in registers.
	packedVectors = 2
	// tilesForAPrefetch is how many tiles it takes to prefetch one panel of B. packed.go in simd has the same.
	tilesForAPrefetch = 4
)

// vectorSet is what differs between AVX2 and AVX-512 in a packed tile.
type vectorSet struct {
	bytes       int
	newRegister func() reg.VecVirtual
	xor         func(a, b, dst Op)
	lowerHalf   func(v reg.VecVirtual) reg.Register
	extractHalf func(half, v, dst Op)
}

var (
	avx2 = vectorSet{
		bytes:       32,
		newRegister: YMM,
		xor:         func(a, b, dst Op) { VXORPS(a, b, dst) },
		lowerHalf:   reg.VecVirtual.AsX,
		extractHalf: VEXTRACTF128,
	}
	avx512 = vectorSet{
		bytes:       64,
		newRegister: ZMM,
		xor:         func(a, b, dst Op) { VPXORD(a, b, dst) },
		lowerHalf:   reg.VecVirtual.AsY,
		extractHalf: func(half, v, dst Op) { VEXTRACTF64X4(half, v, dst) },
	}
)

// packedTile emits C += A·B for a tile of some rows and two registers' width, summed in float32 over depth > 0 steps.
// A holds the tile's column for each step in turn, and B its row. C is float64.
// Meanwhile it prefetches part of a later panel of B, starting at ahead.
func packedTile(name string, set vectorSet, rows int) {
	beginKernel(name, "func(depth int, a, b, ahead *float32, c *float64, cRow int)")
	depth := integer("depth")
	a := integer("a")
	b := integer("b")
	ahead := integer("ahead")
	c := integer("c")
	cRow := stride("cRow")
	bRowBytes := packedVectors * set.bytes
	prefetchRows(c, cRow, rows, bRowBytes*float64Bytes/float32Bytes)
	sums := make([][packedVectors]reg.VecVirtual, rows)
	for i := range sums {
		for j := range packedVectors {
			sums[i][j] = set.newRegister()
			set.xor(sums[i][j], sums[i][j], sums[i][j])
		}
	}

	Label("step")
	addPackedStep(set, sums, a, b)
	PREFETCHT1(Mem{Base: ahead})
	ADDQ(U32(rows*float32Bytes), a)
	ADDQ(U32(bRowBytes), b)
	ADDQ(U32(bRowBytes/tilesForAPrefetch), ahead)
	DECQ(depth)
	JNZ(LabelRef("step"))

	for _, row := range sums {
		for j, sum := range row {
			addWidened(set, Mem{Base: c, Disp: 2 * j * set.bytes}, sum)
		}
		ADDQ(cRow, c)
	}
	endKernel()
}

// prefetchRows asks for the first bytes of some rows, so that they have arrived when the sums are ready.
func prefetchRows(first, distance reg.Register, rows, bytes int) {
	row := GP64()
	MOVQ(first, row)
	for range rows {
		for offset := 0; offset < bytes; offset += cacheLineBytes {
			PREFETCHT1(Mem{Base: row, Disp: offset})
		}
		PREFETCHT1(Mem{Base: row, Disp: bytes - 1}) // A row need not start a cache line.
		ADDQ(distance, row)
	}
}

// addPackedStep adds the column at a times the row at b to the sums.
func addPackedStep(set vectorSet, sums [][packedVectors]reg.VecVirtual, a, b reg.Register) {
	var right [packedVectors]reg.VecVirtual
	for j := range right {
		right[j] = set.newRegister()
		VMOVUPS(Mem{Base: b, Disp: j * set.bytes}, right[j])
	}
	for i := range sums {
		left := set.newRegister()
		VBROADCASTSS(Mem{Base: a, Disp: i * float32Bytes}, left)
		for j := range right {
			VFMADD231PS(right[j], left, sums[i][j])
		}
	}
}

// addWidened adds a register's float32 lanes to as many neighbouring float64 cells. It destroys the register.
func addWidened(set vectorSet, cells Mem, sum reg.VecVirtual) {
	addLowerHalf := func(to Mem) {
		wide := set.newRegister()
		VCVTPS2PD(set.lowerHalf(sum), wide)
		VADDPD(to, wide, wide)
		VMOVUPD(wide, to)
	}
	addLowerHalf(cells)
	set.extractHalf(U8(1), sum, set.lowerHalf(sum))
	addLowerHalf(cells.Offset(set.bytes))
}
