package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	float64Bytes = 8
	float32Bytes = 4
	// lanes is how many float64 values a register holds.
	lanes         = 4
	registerBytes = lanes * float64Bytes

	// notLess is the predicate of VCMPPD for !(a < b), which holds for NaN too.
	notLess = 5
)

// masks holds four set lanes and then four clear ones, so that a load from
// inside it gives the mask for any tail.
var masks Mem

func declareMasks() {
	masks = GLOBL("masks", RODATA|NOPTR)
	for lane := range lanes {
		DATA(lane*float64Bytes, U64(math.MaxUint64))
	}
	for lane := range lanes {
		DATA(registerBytes+lane*float64Bytes, U64(0))
	}
}

func beginKernel(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func endKernel() {
	VZEROUPPER()
	RET()
}

// integer loads an argument that is an integer or a pointer.
func integer(param string) reg.Register { return Load(Param(param), GP64()) }

// stride loads a distance given in elements and returns it in bytes.
func stride(param string) reg.Register {
	r := integer(param)
	SHLQ(U8(3), r)
	return r
}

// broadcast loads an argument into every lane, straight from memory. avo's Load
// would use a legacy SSE move, which after AVX code stalls some processors for 100 ns.
func broadcast(param string) reg.VecVirtual { return broadcastFrom(addressOf(param)) }

func addressOf(param string) Mem {
	argument, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	return argument.Addr
}

func broadcastFrom(address Mem) reg.VecVirtual {
	v := YMM()
	VBROADCASTSD(address, v)
	return v
}

func loadVector(address Mem) reg.VecVirtual {
	v := YMM()
	VMOVUPD(address, v)
	return v
}

func zeros(n int) []reg.VecVirtual {
	vs := make([]reg.VecVirtual, n)
	for i := range vs {
		vs[i] = YMM()
		VXORPD(vs[i], vs[i], vs[i])
	}
	return vs
}

// rowPointers returns the addresses of the first n rows of a matrix, given the arguments for its start and its stride.
func rowPointers(base, step string, n int) []reg.Register {
	first := integer(base)
	return rowsFrom(first, stride(step), n)
}

// rowsFrom returns n addresses that lie a distance in bytes apart.
func rowsFrom(first, distance reg.Register, n int) []reg.Register {
	rows := []reg.Register{first}
	for i := 1; i < n; i++ {
		next := GP64()
		LEAQ(Mem{Base: rows[i-1], Index: distance, Scale: 1}, next)
		rows = append(rows, next)
	}
	return rows
}

// group is the four elements at a loop's position, or fewer in its tail.
type group struct {
	index    reg.Register
	tailMask reg.Register // its address; nil in the main loop
}

func (g group) at(base reg.Register) Mem { return Mem{Base: base, Index: g.index, Scale: float64Bytes} }

func (g group) mask() reg.VecVirtual { return loadVector(Mem{Base: g.tailMask}) }

func (g group) load(base reg.Register) reg.VecVirtual {
	if g.tailMask == nil {
		return loadVector(g.at(base))
	}
	v := g.mask()
	VMASKMOVPD(g.at(base), v, v)
	return v
}

func (g group) store(v reg.VecVirtual, base reg.Register) {
	if g.tailMask == nil {
		VMOVUPD(v, g.at(base))
		return
	}
	VMASKMOVPD(v, g.mask(), g.at(base))
}

// eachGroup emits body for each group of four among the kernel's n elements, and once
// more, masked, for the rest. The tail thus rounds exactly as the main loop does.
func eachGroup(body func(group)) {
	index := GP64()
	XORQ(index, index)
	eachGroupFrom(integer("n"), index, body)
}

// eachGroupFrom is eachGroup for the elements that remain after index.
func eachGroupFrom(remaining, index reg.Register, body func(group)) {
	SUBQ(U8(lanes), remaining)
	JL(LabelRef("tail"))
	Label("loop")
	body(group{index: index})
	ADDQ(U8(lanes), index)
	SUBQ(U8(lanes), remaining)
	JGE(LabelRef("loop"))

	Label("tail")
	NEGQ(remaining) // This is how many lanes the tail leaves empty, and so its place in masks.
	CMPQ(remaining, U8(lanes))
	JE(LabelRef("swept"))
	tailMask := GP64()
	LEAQ(masks, tailMask)
	LEAQ(Mem{Base: tailMask, Index: remaining, Scale: float64Bytes}, tailMask)
	body(group{index: index, tailMask: tailMask})
	Label("swept")
}
