package train

import (
	"context"
	"math"

	"basislab/models"
	"basislab/models/likelihood"
	"basislab/models/optim"
)

// Trainer trains a network and its prior together, in MacKay's evidence
// framework (Neural Computation 4, 1992). A round takes some Levenberg-Marquardt
// steps under the prior, then moves the prior towards the one with the most evidence.
type Trainer struct {
	Network models.Network
	Prior   Prior
	Problem Problem
	// KnownNoisePrecision, unless it is 0, has been measured in another way. The prior's does not fall below it.
	KnownNoisePrecision float64
	// Damping is the solver's λ, which one training hands to the next. Zero lets the solver choose.
	Damping float64

	// Loss and LogEvidence are those at the end of the last round. The evidence lacks its constant.
	Loss, LogEvidence float64
	// DegreesOfFreedom is MacKay's γ, the number of weights that the data determine,
	// and InputDegreesOfFreedom is each input's part of it. They come from the last update of the prior.
	DegreesOfFreedom      float64
	InputDegreesOfFreedom []float64

	// understatement is the share by which the noise exceeds the mean error. See [likelihood.Dispersed].
	understatement float64

	solver *optim.Solver // at the end of the last training
}

// Schedule is how long to train.
type Schedule struct {
	// Rounds have at most so many Steps each.
	Rounds, Steps int
	// FixedPrior leaves the prior as it is.
	FixedPrior bool
}

// ExactError is the mean error below which a fit counts as exact, which ends the growth on a table without noise.
const ExactError = 100 * likelihood.LeastNoiseVariance

// NearlyUndamped is a first damping for a network that is linear in its weights, whose full step can be trusted.
const NearlyUndamped = 1e-9

// Clone returns a trainer with a network and a prior of its own.
func (t *Trainer) Clone() Trainer {
	clone := *t
	clone.Network = t.Network.Clone()
	clone.Prior = t.Prior.Clone()
	clone.solver = nil
	return clone
}

// Tolerance is the share of the loss that is a small fraction of a nat. A step that gains less ends a round.
func Tolerance(p Problem) float64 {
	const nats = 0.2
	return nats / p.TotalWeight()
}

// Train trains the network in place. Its only error is ctx's.
func (t *Trainer) Train(ctx context.Context, schedule Schedule) error {
	slots := t.Network.Slots()
	t.solver = NewSolver(ctx, t.Network, t.Problem)
	t.solver.Tolerance = Tolerance(t.Problem)
	t.solver.NegligibleCurvature = negligibleCurvature
	t.solver.Damping = t.Damping

	for range schedule.Rounds {
		t.Prior.writePenalties(t.solver.Penalty, slots)
		if err := t.takeSteps(ctx, schedule.Steps); err != nil {
			return err
		}
		t.Loss = t.solver.Cost()
		t.Damping = t.solver.Damping

		posterior := t.solver.Posterior()
		if posterior == nil { // the Hessian is singular, so Laplace's approximation does not exist
			t.LogEvidence = math.Inf(-1)
			break
		}
		t.LogEvidence = t.logEvidence(posterior.LogDet())
		if !schedule.FixedPrior {
			t.updatePrior(slots, posterior.Variances())
		}
	}
	t.Network.SetParams(t.solver.Params)
	return nil
}

// takeSteps takes at most so many, and ends with JᵀJ in float64, since the
// evidence, the variances and the leverages come from it. On public tables
// float32 moved the log evidence by up to 2 nats, and some variances threefold.
func (t *Trainer) takeSteps(ctx context.Context, steps int) error {
	t.solver.Float32Gram = t.Prior.NoisePrecision < maxFloat32Precision
	stop, err := t.solver.Run(ctx, steps-1)
	if err != nil {
		return err
	}
	t.solver.Float32Gram = false
	if stop != optim.StepLimit {
		return t.solver.RelineariseInFloat64(ctx)
	}
	_, err = t.solver.Run(ctx, 1)
	return err
}

// MeanError returns the mean squared error, or the log loss, at the end of the last round.
func (t *Trainer) MeanError() float64 {
	return t.Problem.Likelihood.MeanError(t.Loss, t.Problem.TotalWeight())
}

// LeaveOneOut returns the [LeaveOneOut] residuals of the network that Train has just left.
func (t *Trainer) LeaveOneOut(ctx context.Context) ([]Residual, error) {
	return LeaveOneOut(ctx, t.Network, t.Problem, t.solver)
}
