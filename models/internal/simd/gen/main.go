// Command gen writes the AVX2+FMA kernels of package simd. It is a module of
// its own so that avo stays out of the product's requirements.
//
// Each function here emits instructions. As in Go's assembler, the destination is the last operand.
//
//	emit.go     arguments, registers, and the loop over a vector with its masked tail
//	tiles.go    matrix products
//	exp.go      exp and the logistic function
//	wide_exp.go a sum with an exponential, in AVX-512
//	vectors.go  the other vector kernels
//	float32.go  the Gram matrix in float32
//	packed.go   the product of packed factors in float32, for AVX-512 too
//	adam.go     a step of Adam
package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func main() {
	ConstraintExpr("!purego")
	declareMasks()
	declareExpTable()

	productTile("product4", 4)
	productTile("product1", 1)
	dotTile("dot3x4", 3, 4)
	dotTile("dot1x4", 1, 4)
	dotTile("dot1x1", 1, 1)
	exponential("exp", false)
	exponential("logistic", true)
	addWideExp()
	extremes()
	addScaled()
	addSquare()
	mulAffine()
	dot()
	distances()
	adam()
	narrow()
	float32Tile()
	packedTile("packed6x16", avx2, 6)
	packedTile("packed12x32", avx512, 12)
	Generate()
}
