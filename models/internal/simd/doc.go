// Package simd holds the kernels in which a fit spends its time. Each has an
// AVX2+FMA form, chosen at run time, and a portable twin. The two differ in
// the last bits; within one form, a result never depends on its position in
// the batch. Build with -tags purego to force the portable form.
//
//	vectors.go   elementwise kernels, distances and the dot product
//	products.go  matrix products, cut into tiles
//	gram32.go    the Gram matrix in float32
//	packed.go    the product of packed factors in float32, which also has an AVX-512 form
//	shifted_exp.go  a sum with an exponential
//	gelu.go      the GELU, from a table
//	gen/         the program that writes kernels_amd64.s, with a comment on each kernel
package simd

//go:generate go -C gen run . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd
