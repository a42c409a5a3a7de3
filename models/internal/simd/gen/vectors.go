package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addScaled emits dst ← dst + scale·x.
func addScaled() {
	beginKernel("addScaled", "func(n int, dst, x *float64, scale float64)")
	dst := integer("dst")
	x := integer("x")
	scale := broadcast("scale")
	eachGroup(func(g group) {
		sum := g.load(dst)
		VFMADD231PD(g.load(x), scale, sum)
		g.store(sum, dst)
	})
	endKernel()
}

// addSquare emits dst ← dst + (scale·(x − shift))².
func addSquare() {
	beginKernel("addSquare", "func(n int, dst, x *float64, scale, shift float64)")
	dst := integer("dst")
	x := integer("x")
	scale := broadcast("scale")
	shift := broadcast("shift")
	eachGroup(func(g group) {
		v := g.load(x)
		sum := g.load(dst)
		VSUBPD(shift, v, v)
		VMULPD(scale, v, v)
		VFMADD231PD(v, v, sum)
		g.store(sum, dst)
	})
	endKernel()
}

// mulAffine emits dst ← a·scale·(x − shift).
func mulAffine() {
	beginKernel("mulAffine", "func(n int, dst, a, x *float64, scale, shift float64)")
	dst := integer("dst")
	a := integer("a")
	x := integer("x")
	scale := broadcast("scale")
	shift := broadcast("shift")
	eachGroup(func(g group) {
		v := g.load(x)
		VSUBPD(shift, v, v)
		VMULPD(scale, v, v)
		VMULPD(g.load(a), v, v)
		g.store(v, dst)
	})
	endKernel()
}

// dot emits sum ← a·b. Four chains of additions hide their latency.
func dot() {
	const chains = 4
	beginKernel("dot", "func(n int, a, b, sum *float64)")
	remaining := integer("n")
	a := integer("a")
	b := integer("b")
	index := GP64()
	sums := zeros(chains)
	XORQ(index, index)

	Label("wide")
	CMPQ(remaining, U8(chains*lanes))
	JL(LabelRef("rest"))
	whole := group{index: index}
	for _, sum := range sums {
		VFMADD231PD(whole.at(a), whole.load(b), sum)
		ADDQ(U8(lanes), index)
	}
	SUBQ(U8(chains*lanes), remaining)
	JMP(LabelRef("wide"))

	Label("rest")
	eachGroupFrom(remaining, index, func(g group) { VFMADD231PD(g.load(a), g.load(b), sums[0]) })

	// The chains are added up, and then the lanes.
	VADDPD(sums[1], sums[0], sums[0])
	VADDPD(sums[3], sums[2], sums[2])
	VADDPD(sums[2], sums[0], sums[0])
	VHADDPD(sums[0], sums[0], sums[0])
	VEXTRACTF128(U8(1), sums[0], sums[1].AsX())
	VADDSD(sums[1].AsX(), sums[0].AsX(), sums[0].AsX())
	VMOVSD(sums[0].AsX(), Mem{Base: integer("sum")})
	endKernel()
}

// distances emits dst ← Σ_j (m_j·(x_j − t_j))² over the rows j of x where m_j is not 0,
// in panels of 24 columns. It rounds as addSquare does.
func distances() {
	const registers = 6
	beginKernel("distances", "func(panels, depth int, dst, x *float64, xRow int, m, t *float64)")
	panels := integer("panels")
	depth := integer("depth")
	dst := integer("dst")
	x := integer("x")
	xRow := stride("xRow")
	m := integer("m")
	t := integer("t")

	Label("panel")
	sums := zeros(registers)
	j := GP64()
	row := GP64()
	XORQ(j, j)
	MOVQ(x, row)

	Label("input")
	metric := Mem{Base: m, Index: j, Scale: float64Bytes}
	CMPQ(metric, U8(0))
	JE(LabelRef("skip"))
	addSquaresOfRow(sums, row, metric, Mem{Base: t, Index: j, Scale: float64Bytes})
	Label("skip")
	ADDQ(xRow, row)
	INCQ(j)
	CMPQ(j, depth)
	JL(LabelRef("input"))

	for i, sum := range sums {
		VMOVUPD(sum, Mem{Base: dst, Disp: i * registerBytes})
	}
	ADDQ(U32(registers*registerBytes), x)
	ADDQ(U32(registers*registerBytes), dst)
	DECQ(panels)
	JNZ(LabelRef("panel"))
	endKernel()
}

// addSquaresOfRow emits sums += (metric·(centre − row))², for as much of the row as the sums hold.
func addSquaresOfRow(sums []reg.VecVirtual, row reg.Register, metric, centre Mem) {
	scale := broadcastFrom(metric)
	shift := broadcastFrom(centre)
	for i, sum := range sums {
		v := YMM()
		VSUBPD(Mem{Base: row, Disp: i * registerBytes}, shift, v)
		VMULPD(scale, v, v)
		VFMADD231PD(v, v, sum)
	}
}

// extremes emits, lane by lane, the least and the greatest of n elements, a positive multiple of eight.
// It writes four of each to dst. Two pairs of registers take turns, which hides the latency.
func extremes() {
	beginKernel("extremes", "func(n int, x, dst *float64)")
	n := integer("n")
	x := integer("x")
	var lows, highs []reg.VecVirtual
	for range 2 {
		lows = append(lows, loadVector(Mem{Base: x}))
		highs = append(highs, loadVector(Mem{Base: x}))
	}
	Label("loop")
	for i := range lows {
		v := loadVector(Mem{Base: x, Disp: i * registerBytes})
		VMINPD(lows[i], v, lows[i])
		VMAXPD(highs[i], v, highs[i])
	}
	ADDQ(U8(2*registerBytes), x)
	SUBQ(U8(2*lanes), n)
	JG(LabelRef("loop"))

	dst := integer("dst")
	VMINPD(lows[1], lows[0], lows[0])
	VMAXPD(highs[1], highs[0], highs[0])
	VMOVUPD(lows[0], Mem{Base: dst})
	VMOVUPD(highs[0], Mem{Base: dst, Disp: registerBytes})
	endKernel()
}
