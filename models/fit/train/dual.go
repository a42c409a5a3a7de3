package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// RowSpace is the span of a table's rows, for a table with more features than rows.
//
// A ridge's weights lie in that span, and its penalty is the same along any
// orthonormal axes. So it can be fitted to the rows' coordinates there, at a
// cost of rows³ and not features³: the dual form. With the Gram matrix
// XᵀX = L·Lᵀ, the axes are Q = L⁻¹·Xᵀ, and the coordinates are Q·X.
type RowSpace struct {
	// Coordinates stands in for X, with one feature for each row.
	Coordinates dense.Matrix

	x             dense.Matrix // features × rows
	inverseFactor dense.Matrix // L⁻¹
}

// gramJitter, of the mean diagonal, lets rows that depend on each other be factored. Centred rows always do.
const gramJitter = 1e-10

// NewRowSpace returns nil if x has no more features than rows, or overflows.
//
// Cost: O(rows²·features) time, and O(rows²) memory.
func NewRowSpace(x dense.Matrix) *RowSpace {
	rows := x.Cols
	if x.Rows <= rows {
		return nil
	}
	gram := dense.New(rows, rows)
	gram.AddTransposedProduct(1, x, x)
	jitter := gramJitter * (floats.Sum(x.ColumnSquares())/float64(rows) + 1)
	var factor dense.Cholesky
	if !factor.Factor(gram, slices.Repeat([]float64{jitter}, rows)) {
		return nil
	}
	s := &RowSpace{Coordinates: gram, x: x, inverseFactor: dense.Identity(rows)}
	factor.Whiten(s.inverseFactor)
	factor.Whiten(s.Coordinates)
	return s
}

// FeatureWeights turns weights on the coordinates (outputs × rows) into weights on the features.
func (s *RowSpace) FeatureWeights(weights dense.Matrix) dense.Matrix {
	dual := dense.New(weights.Rows, s.x.Cols)
	dual.AddProduct(1, weights, s.inverseFactor)
	primal := dense.New(weights.Rows, s.x.Rows)
	primal.AddDots(1, dual, s.x)
	return primal
}
