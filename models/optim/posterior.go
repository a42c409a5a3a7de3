package optim

import (
	"math"
	"slices"

	"basislab/models/dense"
)

// Posterior is the inverse H⁻¹ of the penalised Gauss-Newton Hessian H = JᵀJ + diag(Penalty):
// in Laplace's approximation, the parameters' covariance over the noise variance.
type Posterior struct{ normal *normalEquations }

// Posterior takes J from the latest linearisation, which after Run is one step behind
// Params. The result holds until the next call on s, and is nil if H is singular.
//
// Cost: P³/3, for P parameters.
func (s *Solver) Posterior() *Posterior {
	if !s.normal.factor(s.Penalty) {
		return nil
	}
	return &Posterior{normal: &s.normal}
}

// LogDet returns ln det H.
func (p *Posterior) LogDet() float64 {
	sum := p.normal.cholesky.LogDet()
	for _, inverse := range p.normal.inverseDiagonal {
		if inverse > 0 {
			sum -= math.Log(inverse)
		}
	}
	return sum
}

// Variances returns the diagonal of H⁻¹.
//
// Cost: O(P³).
func (p *Posterior) Variances() []float64 {
	variances := slices.Clone(p.normal.inverseDiagonal)
	for at, variance := range p.normal.cholesky.InverseDiagonal() {
		variances[p.normal.coupled[at]] = variance
	}
	return variances
}

// Whiten overwrites a block of the Jacobian, and returns the view of it that then
// holds L⁻¹·J over the coupled parameters, where H = L·Lᵀ. The product of two of its
// columns is j_aᵀH⁻¹j_b.
//
// Cost: O(P²) for each column.
func (p *Posterior) Whiten(jacobian dense.Matrix) dense.Matrix {
	coupled := p.normal.gatherCoupled(jacobian)
	p.normal.cholesky.Whiten(coupled)
	return coupled
}
