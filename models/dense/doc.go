// Package dense is the row-major matrix that the engine computes with. Unlike
// gonum's mat.Dense it may be empty and is sliced without allocating, which a
// network that grows from no units and works in blocks of rows needs.
//
// Throughout the engine a table row is a matrix column, so that every loop
// over the data runs along memory.
//
//	matrix.go    the matrix, its views and its copies
//	float32.go, multiplier.go  large products, in single precision
//	products.go  products and distances, through the kernels of internal/simd
//	cholesky.go  the Cholesky factor, and what it solves
//	indices.go   lists and blocks of row indices
//	values.go    tests on one variable's raw values
package dense
