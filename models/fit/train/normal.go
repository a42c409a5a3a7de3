package train

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// NormalEquations are those of ridge regression from a basis Φ (functions × rows) to targets Y (outputs × rows):
//
//	W·(ΦΦᵀ + diag(ridges)) = Y·Φᵀ
//
// They are formed once, in O(functions²·rows), and then solved for any ridges in O(functions³).
type NormalEquations struct {
	gram    dense.Matrix // ΦΦᵀ, of which only the lower triangle holds
	moments dense.Matrix // Y·Φᵀ
	// Factor is the Cholesky factor of the left side, after SetRidges.
	Factor dense.Cholesky
}

// NewNormalEquations forms the equations. To weigh the rows, scale the columns of both matrices by √weight.
func NewNormalEquations(basis, y dense.Matrix) *NormalEquations {
	e := withoutGram(basis, y)
	e.gram.AddGram(basis)
	return e
}

// NewLargeNormalEquations is [NewNormalEquations] on two of ctx's threads, which take alternate blocks of rows.
func NewLargeNormalEquations(ctx context.Context, basis, y dense.Matrix) *NormalEquations {
	e := withoutGram(basis, y)
	halves := []dense.Matrix{e.gram, dense.New(basis.Rows, basis.Rows)}
	parallel.Each(ctx, len(halves), func(half int) {
		for from, to := range dense.Blocks(basis.Cols) {
			if from/dense.BlockSize%len(halves) == half {
				halves[half].AddGram(basis.ColRange(from, to))
			}
		}
	})
	floats.Add(e.gram.Data, halves[1].Data)
	return e
}

func withoutGram(basis, y dense.Matrix) *NormalEquations {
	e := &NormalEquations{gram: dense.New(basis.Rows, basis.Rows), moments: dense.New(y.Rows, basis.Rows)}
	e.moments.AddDots(1, y, basis)
	return e
}

// SquaredLengths returns that of each basis function over the rows, to which a ridge can be scaled.
func (e *NormalEquations) SquaredLengths() []float64 {
	lengths := make([]float64, e.gram.Rows)
	for k := range lengths {
		lengths[k] = e.gram.At(k, k)
	}
	return lengths
}

// SetRidges gives each basis function its ridge, and reports whether float64 can solve the equations then.
func (e *NormalEquations) SetRidges(ridges []float64) bool { return e.Factor.Factor(e.gram, ridges) }

// SetRidge is [NormalEquations.SetRidges] with one ridge for all.
func (e *NormalEquations) SetRidge(ridge float64) bool {
	return e.SetRidges(slices.Repeat([]float64{ridge}, e.gram.Rows))
}

// Solve returns W under the ridges that were last set.
func (e *NormalEquations) Solve() dense.Matrix {
	weights := e.moments.Clone()
	for _, row := range weights.RowSlices() {
		e.Factor.Solve(row)
	}
	return weights
}

// BasisWithConstant returns the rows of values and a last row of ones, with each column times its factor.
func BasisWithConstant(values dense.Matrix, factors []float64) dense.Matrix {
	basis := dense.New(values.Rows+1, len(factors))
	for k := range values.Rows {
		simd.MulAffine(basis.Row(k), factors, values.Row(k), 1, 0)
	}
	copy(basis.Row(values.Rows), factors)
	return basis
}

// NormalEquations returns the equations from some values and a constant to y, under the sampling's weights.
// The constant comes last. It overwrites y.
func (s Sampling) NormalEquations(values, y dense.Matrix) *NormalEquations {
	roots := s.rootWeights()
	scaleColumns(y, roots)
	if roots == nil {
		roots = slices.Repeat([]float64{1}, values.Cols)
	}
	return NewNormalEquations(BasisWithConstant(values, roots), y)
}
