package train

import (
	"context"

	"basislab/models"
	"basislab/models/optim"
)

const (
	// MaxNewtonSize is the most parameters for which JᵀJ is formed at every step. L-BFGS takes larger networks.
	MaxNewtonSize = 600
	// maxNewtonWork is the most operations that such a step may take.
	maxNewtonWork = 2e9
	// maxNewtonClasses is the most classes for which it pays. Both the parameters
	// and the Jacobian's columns grow with them, so the cost rises with their square, or faster.
	maxNewtonClasses = 8

	// negligibleCurvature, as a share of its penalty, leaves an idle weight out of
	// JᵀJ. A Gaussian has two for each input that it ignores.
	negligibleCurvature = 0.05
	// maxFloat32Precision is the noise precision up to which a step may be steered by JᵀJ in float32.
	maxFloat32Precision = 5000

	// refineTolerance ends [Refine] when a step gains less than this share of the loss.
	refineTolerance = 1e-6
	// descentStepsPerNewtonStep is how many steps of L-BFGS stand in for one of Levenberg-Marquardt.
	descentStepsPerNewtonStep = 8
)

// StepWork estimates the floating-point operations of one Levenberg-Marquardt
// step: P² for each residual, to form JᵀJ, and about P³/2 to solve it.
func StepWork(n models.Network, p Problem) float64 {
	size := float64(n.Size())
	residuals := float64(p.Rows() * p.Likelihood.Terms())
	return size * size * (residuals + size/2)
}

// Budget is a number of operations to spend on steps, and the least and the most steps to take regardless.
type Budget struct {
	Work                  float64
	LeastSteps, MostSteps float64
}

// Steps returns how many Levenberg-Marquardt steps the budget allows.
func (b Budget) Steps(n models.Network, p Problem) int {
	return int(min(max(b.Work/StepWork(n, p), b.LeastSteps), b.MostSteps))
}

// NewtonPays reports whether a network is small enough for Levenberg-Marquardt to beat L-BFGS.
func NewtonPays(n models.Network, p Problem) bool {
	return n.Size() <= MaxNewtonSize && StepWork(n, p) <= maxNewtonWork
}

// HasManyClasses reports whether there are too many for Newton's steps, and so for the evidence.
func (p Problem) HasManyClasses() bool { return p.Classes() > maxNewtonClasses }

// Refine trains n's weights in place under a fixed prior, with about the
// effort of so many Levenberg-Marquardt steps. Its only error is ctx's.
func Refine(ctx context.Context, n models.Network, p Problem, prior Prior, steps int) error {
	if n.Size() > MaxNewtonSize || p.HasManyClasses() {
		return Descent{Steps: descentStepsPerNewtonStep * steps, Penalties: prior.Penalties(n)}.Run(ctx, n, p)
	}
	solver := solverUnder(ctx, n, p, prior)
	solver.Tolerance = refineTolerance
	solver.Float32Gram = prior.NoisePrecision < maxFloat32Precision
	_, err := solver.Run(ctx, steps)
	n.SetParams(solver.Params)
	return err
}

// solverUnder returns a solver with a prior's penalties, which skips the weights that the prior alone decides.
func solverUnder(ctx context.Context, n models.Network, p Problem, prior Prior) *optim.Solver {
	solver := NewSolver(ctx, n, p)
	solver.Penalty = prior.Penalties(n)
	solver.NegligibleCurvature = negligibleCurvature
	return solver
}
