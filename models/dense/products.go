package dense

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"basislab/models/internal/simd"
)

// AddProduct sets m ← m + alpha·a·b.
func (m Matrix) AddProduct(alpha float64, a, b Matrix) {
	simd.AddProduct(blas64.General(m), alpha, blas.NoTrans, blas64.General(a), blas64.General(b))
}

// AddTransposedProduct sets m ← m + alpha·aᵀ·b.
func (m Matrix) AddTransposedProduct(alpha float64, a, b Matrix) {
	simd.AddProduct(blas64.General(m), alpha, blas.Trans, blas64.General(a), blas64.General(b))
}

// AddDots sets m ← m + alpha·a·bᵀ.
func (m Matrix) AddDots(alpha float64, a, b Matrix) {
	simd.AddDots(blas64.General(m), alpha, blas64.General(a), blas64.General(b))
}

// AddGram adds a·aᵀ to the lower triangle of m, and leaves the rest undefined.
func (m Matrix) AddGram(a Matrix) { simd.AddGram(blas64.General(m), blas64.General(a)) }

// AddGramFloat32 is [Matrix.AddGram] with the products summed in float32.
func (m Matrix) AddGramFloat32(a Matrix) { simd.AddGramFloat32(blas64.General(m), blas64.General(a)) }

// SquaredDistances writes |metric ⊙ (column − centre)|² for each column.
func (m Matrix) SquaredDistances(dst, metric, centre []float64) {
	simd.Distances(dst, blas64.General(m), metric, centre)
}

// SquaredDistancesTo writes |column − point|² for each column.
func (m Matrix) SquaredDistancesTo(dst, point []float64) {
	m.SquaredDistances(dst, slices.Repeat([]float64{1}, len(point)), point)
}

// ColumnSquares returns the squared length of each column.
func (m Matrix) ColumnSquares() []float64 {
	sums := make([]float64, m.Cols)
	for i := range m.Rows {
		simd.AddSquare(sums, m.Row(i), 1, 0)
	}
	return sums
}
