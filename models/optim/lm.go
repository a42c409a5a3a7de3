// Package optim minimises sums of squares. It knows residuals and Jacobians,
// and nothing of networks.
package optim

import (
	"context"
	"iter"
	"math"
	"slices"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Problem is a cost with a Gauss-Newton model: ½‖r‖² for least squares, or
// any cost whose gradient is Jᵀr and whose Hessian is near JᵀJ.
type Problem interface {
	// Cost may be NaN or infinite; such a step is rejected.
	Cost(params []float64) float64
	// Linearise yields J and r in blocks of rows until yield returns false.
	// A block of J has a row per parameter and a column per residual, and
	// yield may overwrite it.
	Linearise(params []float64, yield func(jacobian dense.Matrix, residuals []float64) bool)
}

// Blocks is a call to Linearise that lacks only its yield.
type Blocks = iter.Seq2[dense.Matrix, []float64]

// Divisible is a problem whose rows several threads can linearise at once.
type Divisible interface {
	Parts(params []float64) []Blocks
}

// Stop says why a run ended.
type Stop string

// The reasons to stop.
const (
	Converged Stop = "converged"
	StepLimit Stop = "step limit"
	Stalled   Stop = "no step lowers the cost"
)

// Solver is Levenberg-Marquardt on cost + ½Σ Penalty·param². It keeps its
// state between runs, so a caller can change Penalty every few steps. Memory
// is O(P²) for P parameters, whatever the number of rows.
type Solver struct {
	Params  []float64
	Penalty []float64
	// Tolerance ends a run when a step gains less than this share of the cost.
	Tolerance float64
	// ScaleDamping damps each parameter by the largest curvature seen for it
	// (Moré 1978), for parameters in unlike units. Otherwise all are damped alike.
	ScaleDamping bool
	// Damping is the present λ, and zero before the first step.
	Damping float64

	// Negligible saves work on a parameter whose curvature is below this share
	// of its penalty, by taking it to be independent of the others.
	Negligible float64
	// Rough forms JᵀJ in single precision, which suits noisy rows under a penalty.
	// That is good enough to steer a step, but not for a [Posterior].
	Rough bool

	problem Problem
	cost    float64
	normal  normal
	current bool // whether normal belongs to Params
	scale   []float64

	shift, step, trial []float64
}

// NewSolver starts at params, which it then owns, with no penalty.
func NewSolver(problem Problem, params []float64) *Solver {
	vector := func() []float64 { return make([]float64, len(params)) }
	return &Solver{
		Params: params, Penalty: vector(), problem: problem, cost: problem.Cost(params),
		scale: vector(), shift: vector(), step: vector(), trial: vector(),
	}
}

// Cost returns the problem's cost at Params, without the penalty.
func (s *Solver) Cost() float64 { return s.cost }

// Run takes at most the given number of steps. Its only error is ctx's.
func (s *Solver) Run(ctx context.Context, steps int) (Stop, error) {
	for range steps {
		if err := s.Linearise(ctx); err != nil {
			return "", err
		}
		before := s.cost + s.penalty(s.Params)
		gain := s.descend(before)
		if gain == 0 {
			return Stalled, nil
		}
		if gain <= s.Tolerance*before {
			return Converged, nil
		}
	}
	return StepLimit, nil
}

// Linearise forms JᵀJ and Jᵀr at Params, unless it has them. Its only error is ctx's.
func (s *Solver) Linearise(ctx context.Context) error {
	preciseEnough := s.Rough || !s.normal.rough
	if s.current && preciseEnough {
		return ctx.Err()
	}
	s.lineariseAt(ctx, s.Params)
	s.current = ctx.Err() == nil
	return ctx.Err()
}

// Sharpen forms the latest linearisation again in double precision, if it was
// in single precision and Rough is now off. Its only error is ctx's.
func (s *Solver) Sharpen(ctx context.Context) error {
	if s.current {
		return s.Linearise(ctx)
	}
	if s.normal.rough && !s.Rough {
		s.lineariseAt(ctx, s.trial) // after a step, trial holds the point that it left
	}
	return ctx.Err()
}

func (s *Solver) lineariseAt(ctx context.Context, params []float64) {
	parts := []Blocks{func(yield func(dense.Matrix, []float64) bool) { s.problem.Linearise(params, yield) }}
	if divisible, ok := s.problem.(Divisible); ok {
		parts = divisible.Parts(params)
	}
	s.normal.rough = s.Rough
	coupled := dense.Indices(len(s.Params))
	if s.Negligible > 0 && len(coupled) > fewParams {
		if s.normal.coupled == nil { // later passes go by the curvatures of the pass before
			s.normal.form(ctx, parts, len(s.Params), []int{})
		}
		coupled = slices.DeleteFunc(coupled, func(i int) bool { return s.normal.diagonal[i] < s.Negligible*s.Penalty[i] })
	}
	s.normal.form(ctx, parts, len(s.Params), coupled)
}

// fewParams is the size up to which sorting out the parameters costs more than it saves.
const fewParams = 48

// Posterior returns the inverse of JᵀJ + diag(Penalty), with J from the latest
// linearisation, which after Run is one step behind Params. It holds until the
// next call on s, and is nil if that matrix is singular.
func (s *Solver) Posterior() *Posterior {
	if !s.normal.factor(s.Penalty) {
		return nil
	}
	return (*Posterior)(&s.normal)
}

// descend raises the damping until a step lowers the objective, and returns
// the gain, or 0 if there is none. The damping follows Nielsen (1999).
func (s *Solver) descend(objective float64) float64 {
	s.updateScale()
	start := s.Damping
	for growth := 2.0; growth < 1<<14; growth *= 2 {
		if predicted := s.propose(); predicted > 0 {
			cost := s.problem.Cost(s.trial)
			if gain := objective - cost - s.penalty(s.trial); gain > 0 {
				miss := 2*gain/predicted - 1
				s.Damping *= max(1.0/3, 1-miss*miss*miss)
				s.Params, s.trial, s.cost, s.current = s.trial, s.Params, cost, false
				return gain
			}
		}
		s.Damping *= growth
	}
	s.Damping = start
	return 0
}

// updateScale sets how much each parameter is damped, and the first λ.
func (s *Solver) updateScale() {
	mean := 0.0
	for i := range s.scale {
		curvature := max(s.normal.diagonal[i], math.SmallestNonzeroFloat32)
		if s.ScaleDamping {
			s.scale[i] = max(s.scale[i], curvature)
		} else {
			s.scale[i] = 1
		}
		mean += curvature / s.scale[i] / float64(len(s.scale))
	}
	if s.Damping == 0 {
		s.Damping = 1e-3 * mean
	}
}

// propose solves for the damped step, leaves the new point in trial, and
// returns the gain that the quadratic model predicts.
func (s *Solver) propose() float64 {
	for i, p := range s.Params {
		s.shift[i] = s.Penalty[i] + s.Damping*s.scale[i]
		s.step[i] = -s.normal.gradient[i] - s.Penalty[i]*p
	}
	if !s.normal.factor(s.shift) {
		return 0
	}
	downhill := slices.Clone(s.step)
	s.normal.solve(s.step)
	predicted := simd.Dot(s.step, downhill)
	for i, h := range s.step {
		s.trial[i] = s.Params[i] + h
		predicted += s.Damping * s.scale[i] * h * h
	}
	return predicted / 2
}

func (s *Solver) penalty(params []float64) float64 {
	sum := 0.0
	for i, p := range params {
		sum += s.Penalty[i] * p * p
	}
	return sum / 2
}
