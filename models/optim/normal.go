package optim

import (
	"context"
	"slices"

	"basislab/internal/parallel"
	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// normalEquations holds JᵀJ and Jᵀr, summed over blocks of rows. JᵀJ is kept
// whole among the coupled parameters, and as its diagonal for the rest.
type normalEquations struct {
	coupled   []int // ascending
	inFloat32 bool
	// sums is that of the problem's first part, and in the end of all its parts.
	sums
	laterParts []sums

	// factor sets these two.
	cholesky dense.Cholesky // over the coupled parameters
	// inverseDiagonal is the inverse over the rest, and 0 for a coupled parameter.
	inverseDiagonal []float64
}

// sums is what some rows add to the normal equations.
type sums struct {
	gram     dense.Matrix // the lower triangle of JᵀJ, over the coupled parameters
	diagonal []float64    // of JᵀJ
	gradient []float64    // Jᵀr
}

func (s *sums) reset(size, coupled int) {
	s.gram.Resize(coupled, coupled)
	s.gram.Fill(nil)
	s.diagonal = make([]float64, size)
	s.gradient = make([]float64, size)
}

func (s *sums) add(other sums) {
	simd.AddScaled(s.gram.Data, other.gram.Data, 1)
	simd.AddScaled(s.diagonal, other.diagonal, 1)
	simd.AddScaled(s.gradient, other.gradient, 1)
}

// form sums each part by itself and then the parts in order, so that the threads change nothing.
func (n *normalEquations) form(ctx context.Context, parts []RowBlocks, size int, coupled []int) {
	n.coupled = coupled
	later := len(parts) - 1
	n.laterParts = slices.Grow(n.laterParts[:0], later)[:later] // This keeps their storage.
	parallel.Each(ctx, len(parts), func(i int) {
		s := n.sumsOfPart(i)
		s.reset(size, len(coupled))
		for jacobian, residuals := range parts[i] {
			n.addBlock(s, jacobian, residuals)
			if ctx.Err() != nil {
				return
			}
		}
	})
	for _, s := range n.laterParts {
		n.add(s)
	}
	n.completeDiagonal()
}

func (n *normalEquations) sumsOfPart(i int) *sums {
	if i == 0 {
		return &n.sums
	}
	return &n.laterParts[i-1]
}

// addBlock adds a block of rows to s, and overwrites the Jacobian.
func (n *normalEquations) addBlock(s *sums, jacobian dense.Matrix, residuals []float64) {
	dense.RowVector(s.gradient).AddDots(1, dense.RowVector(residuals), jacobian)
	n.addUncoupledCurvatures(s.diagonal, jacobian)
	coupled := n.gatherCoupled(jacobian)
	if n.inFloat32 {
		s.gram.AddGramFloat32(coupled)
	} else {
		s.gram.AddGram(coupled)
	}
}

func (n *normalEquations) addUncoupledCurvatures(diagonal []float64, jacobian dense.Matrix) {
	coupled := n.coupled
	for i := range diagonal {
		if len(coupled) > 0 && coupled[0] == i {
			coupled = coupled[1:]
			continue
		}
		diagonal[i] += simd.Dot(jacobian.Row(i), jacobian.Row(i))
	}
}

// gatherCoupled moves the coupled parameters' rows to the top, and returns them.
func (n *normalEquations) gatherCoupled(jacobian dense.Matrix) dense.Matrix {
	for to, from := range n.coupled {
		if to != from {
			copy(jacobian.Row(to), jacobian.Row(from))
		}
	}
	return jacobian.RowRange(0, len(n.coupled))
}

// completeDiagonal copies the coupled parameters' curvatures from the Gram matrix. In float32
// it first raises them by the bound on the rounding error, which could make the matrix indefinite.
func (n *normalEquations) completeDiagonal() {
	for at, i := range n.coupled {
		if n.inFloat32 {
			n.gram.Row(at)[at] *= 1 + simd.GramFloat32Error
		}
		n.diagonal[i] = n.gram.At(at, at)
	}
}

// factor prepares to solve with JᵀJ + diag(shift), and reports whether that is positive definite.
func (n *normalEquations) factor(shift []float64) bool {
	n.inverseDiagonal = n.inverseDiagonal[:0]
	for i, curvature := range n.diagonal {
		n.inverseDiagonal = append(n.inverseDiagonal, 1/(curvature+shift[i]))
	}
	for _, i := range n.coupled {
		n.inverseDiagonal[i] = 0
	}
	return n.cholesky.Factor(n.gram, dense.Pick(shift, n.coupled))
}

// solve sets b ← (JᵀJ + diag(shift))⁻¹·b, for the shift that factor was given.
func (n *normalEquations) solve(b []float64) {
	coupled := dense.Pick(b, n.coupled)
	n.cholesky.Solve(coupled)
	simd.MulAffine(b, b, n.inverseDiagonal, 1, 0)
	for at, i := range n.coupled {
		b[i] = coupled[at]
	}
}
