// Command gen writes the AVX2+FMA kernels of package simd. It is a module of
// its own so that avo stays out of the product's requirements.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	masks = GLOBL("masks", RODATA|NOPTR)
	for lane, bits := range []uint64{ones, ones, ones, ones, 0, 0, 0, 0} {
		DATA(8*lane, U64(bits))
	}
	expConstants()

	productTile("product4", 4)
	productTile("product1", 1)
	dotTile("dot3x4", 3, 4)
	dotTile("dot1x4", 1, 4)
	dotTile("dot1x1", 1, 1)
	exponential("exp", false)
	exponential("logistic", true)
	addScaled()
	addSquare()
	mulAffine()
	dot()
	distances()
	narrow()
	singleTile()
	Generate()
}

const ones = 1<<64 - 1

// masks holds four set lanes and then four clear ones, so that a load from
// inside it gives the mask for any tail.
var masks Mem

func kernel(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func done() {
	VZEROUPPER()
	RET()
}

func integer(param string) reg.Register { return Load(Param(param), GP64()) }

// stride loads a distance given in elements and returns it in bytes.
func stride(param string) reg.Register {
	r := integer(param)
	SHLQ(U8(3), r)
	return r
}

// broadcast reads straight from the argument. avo's Load would use a legacy
// SSE move, which after AVX code stalls some processors for 100 ns.
func broadcast(param string) reg.VecVirtual {
	argument, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSD(argument.Addr, v)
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

// lanes moves four elements at the loop's position, or fewer in the tail.
type lanes struct {
	index reg.Register
	tail  reg.Register // the address of the tail's mask; nil in the main loop
}

func (l lanes) at(base reg.Register) Mem { return Mem{Base: base, Index: l.index, Scale: 8} }

func (l lanes) mask() reg.VecVirtual {
	m := YMM()
	VMOVUPD(Mem{Base: l.tail}, m)
	return m
}

func (l lanes) load(base reg.Register) reg.VecVirtual {
	if l.tail == nil {
		v := YMM()
		VMOVUPD(l.at(base), v)
		return v
	}
	v := l.mask()
	VMASKMOVPD(l.at(base), v, v)
	return v
}

func (l lanes) store(v reg.VecVirtual, base reg.Register) {
	if l.tail == nil {
		VMOVUPD(v, l.at(base))
		return
	}
	VMASKMOVPD(v, l.mask(), l.at(base))
}

// sweep emits body for each group of four among n elements, and once more,
// masked, for the rest. The tail thus rounds exactly as the main loop does.
func sweep(body func(lanes)) {
	index := GP64()
	XORQ(index, index)
	sweepFrom(integer("n"), index, body)
}

// sweepFrom is sweep for the elements that are left after index.
func sweepFrom(left, index reg.Register, body func(lanes)) {
	SUBQ(U8(4), left)
	JL(LabelRef("tail"))
	Label("loop")
	body(lanes{index: index})
	ADDQ(U8(4), index)
	SUBQ(U8(4), left)
	JGE(LabelRef("loop"))
	Label("tail")
	NEGQ(left)
	CMPQ(left, U8(4))
	JE(LabelRef("swept"))
	tail := GP64()
	LEAQ(masks, tail)
	LEAQ(Mem{Base: tail, Index: left, Scale: 8}, tail)
	body(lanes{index, tail})
	Label("swept")
}
