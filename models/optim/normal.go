package optim

import (
	"context"
	"math"
	"slices"

	"basislab/internal/parallel"
	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// normal is the normal equations, summed over blocks of rows. JᵀJ is kept
// whole among the coupled parameters, and as its diagonal for the rest.
type normal struct {
	coupled []int // ascending
	rough   bool
	sums
	// parts holds the sums of a problem's later parts.
	parts []sums

	cholesky dense.Cholesky // of the coupled part, after factor
	inverse  []float64      // of the rest of the diagonal, and 0 where coupled
}

type sums struct {
	gram               dense.Matrix
	diagonal, gradient []float64
}

// form sums each part by itself and then the parts in order, so that the threads change nothing.
func (n *normal) form(ctx context.Context, parts []Blocks, size int, coupled []int) {
	n.coupled, n.parts = coupled, slices.Grow(n.parts[:0], len(parts)-1)[:len(parts)-1]
	parallel.Each(ctx, len(parts), func(i int) {
		s := &n.sums
		if i > 0 {
			s = &n.parts[i-1]
		}
		s.gram.Resize(len(coupled), len(coupled))
		s.gram.Fill(nil)
		s.diagonal, s.gradient = make([]float64, size), make([]float64, size)
		for jacobian, residuals := range parts[i] {
			if n.add(s, jacobian, residuals); ctx.Err() != nil {
				return
			}
		}
	})
	for _, s := range n.parts {
		simd.AddScaled(n.gram.Data, s.gram.Data, 1)
		simd.AddScaled(n.diagonal, s.diagonal, 1)
		simd.AddScaled(n.gradient, s.gradient, 1)
	}
	for at, i := range coupled {
		if n.rough { // so that rounding cannot make it indefinite
			n.gram.Row(at)[at] *= 1 + simd.GramFloat32Error
		}
		n.diagonal[i] = n.gram.At(at, at)
	}
}

func (n *normal) add(s *sums, jacobian dense.Matrix, residuals []float64) {
	dense.From(1, len(s.gradient), s.gradient).AddDots(1, dense.From(1, len(residuals), residuals), jacobian)
	for i, coupled := 0, n.coupled; i < len(s.diagonal); i++ {
		if len(coupled) > 0 && coupled[0] == i {
			coupled = coupled[1:]
		} else {
			s.diagonal[i] += simd.Dot(jacobian.Row(i), jacobian.Row(i))
		}
	}
	if n.rough {
		s.gram.AddGramFloat32(n.gather(jacobian))
	} else {
		s.gram.AddGram(n.gather(jacobian))
	}
}

// gather moves the coupled parameters' rows to the top, and returns them.
func (n *normal) gather(jacobian dense.Matrix) dense.Matrix {
	for to, from := range n.coupled {
		if to != from {
			copy(jacobian.Row(to), jacobian.Row(from))
		}
	}
	return jacobian.RowRange(0, len(n.coupled))
}

// factor prepares to solve with JᵀJ + diag(shift), and reports whether that is positive definite.
func (n *normal) factor(shift []float64) bool {
	n.inverse = n.inverse[:0]
	for i, curvature := range n.diagonal {
		n.inverse = append(n.inverse, 1/(curvature+shift[i]))
	}
	for _, i := range n.coupled {
		n.inverse[i] = 0
	}
	return n.cholesky.Factor(n.gram, dense.Pick(shift, n.coupled))
}

func (n *normal) solve(b []float64) {
	coupled := dense.Pick(b, n.coupled)
	n.cholesky.Solve(coupled)
	simd.MulAffine(b, b, n.inverse, 1, 0)
	for at, i := range n.coupled {
		b[i] = coupled[at]
	}
}

// Posterior is the inverse H⁻¹ of a penalised Gauss-Newton Hessian: in
// Laplace's approximation, the parameters' covariance over the noise variance.
type Posterior normal

// LogDet returns ln det H.
func (p *Posterior) LogDet() float64 {
	sum := p.cholesky.LogDet()
	for _, inverse := range p.inverse {
		if inverse > 0 {
			sum -= math.Log(inverse)
		}
	}
	return sum
}

// Variances returns the diagonal of H⁻¹.
func (p *Posterior) Variances() []float64 {
	variances := append([]float64{}, p.inverse...)
	for at, variance := range p.cholesky.InverseDiagonal() {
		variances[p.coupled[at]] = variance
	}
	return variances
}

// Whiten overwrites a block of the Jacobian, and returns the view of it that then
// holds L⁻¹·J over the coupled parameters, where H = L·Lᵀ. The product of two of its
// columns is j_aᵀH⁻¹j_b.
func (p *Posterior) Whiten(jacobian dense.Matrix) dense.Matrix {
	coupled := (*normal)(p).gather(jacobian)
	p.cholesky.Whiten(coupled)
	return coupled
}

// Leverages returns jᵀH⁻¹j, over the coupled parameters, for each column j of
// a block of the Jacobian, which it overwrites.
func (p *Posterior) Leverages(jacobian dense.Matrix) []float64 {
	return p.Whiten(jacobian).ColumnSquares()
}
