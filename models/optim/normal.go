package optim

import (
	"math"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// normal is the normal equations, summed over blocks of rows. JᵀJ is kept
// whole among the coupled parameters, and as its diagonal for the rest.
type normal struct {
	coupled            []int // ascending
	gram               dense.Matrix
	diagonal, gradient []float64

	cholesky dense.Cholesky // of the coupled part, after factor
	inverse  []float64      // of the rest of the diagonal, and 0 where coupled
}

func (n *normal) reset(coupled []int) {
	n.coupled = coupled
	n.gram.Resize(len(coupled), len(coupled))
	n.gram.Fill(nil)
	clear(n.diagonal)
	clear(n.gradient)
}

func (n *normal) add(jacobian dense.Matrix, residuals []float64) {
	dense.From(1, len(n.gradient), n.gradient).AddDots(1, dense.From(1, len(residuals), residuals), jacobian)
	for i := range n.diagonal {
		n.diagonal[i] += simd.Dot(jacobian.Row(i), jacobian.Row(i))
	}
	n.gram.AddGram(n.gather(jacobian))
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

// Leverages returns jᵀH⁻¹j, over the coupled parameters, for each column j of
// a block of the Jacobian, which it overwrites.
func (p *Posterior) Leverages(jacobian dense.Matrix) []float64 {
	coupled := (*normal)(p).gather(jacobian)
	p.cholesky.Whiten(coupled)
	return coupled.ColumnSquares()
}
