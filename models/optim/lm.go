package optim

import (
	"context"
	"math"

	"basislab/models/internal/simd"
)

// Solver is Levenberg-Marquardt on the objective cost + ½Σ Penalty·param². Each step h solves
//
//	(JᵀJ + diag(Penalty) + λ·D)·h = −(Jᵀr + Penalty ⊙ Params)
//
// for a diagonal D. The solver keeps its state between runs, so a caller can
// change Penalty every few steps.
//
// Source: Nielsen (1999), for the damping λ; Moré (1978), for D.
// Cost: O(rows·P² + P³) time a step and O(P²) memory, for P parameters.
type Solver struct {
	Params  []float64
	Penalty []float64
	// Tolerance ends a run when a step lowers the objective by less than this share of it.
	Tolerance float64
	// ScaleDamping makes D the largest curvature seen for each parameter, which
	// suits parameters in unlike units. Otherwise D is the identity.
	ScaleDamping bool
	// Damping is the present λ, and zero before the first step.
	Damping float64

	// NegligibleCurvature saves work on a parameter whose curvature is below this share
	// of its penalty, by taking it to be independent of the others.
	NegligibleCurvature float64
	// Float32Gram forms JᵀJ in float32, which suits noisy rows under a penalty.
	// That is good enough to steer a step, but not for a [Posterior].
	Float32Gram bool

	problem Problem
	cost    float64 // at Params
	normal  normalEquations
	// linearised reports whether normal belongs to Params.
	linearised bool
	// dampingScale is the diagonal of D.
	dampingScale []float64
	// candidate is the point that a step tries. Once the step is accepted, it holds the point that was left.
	candidate []float64

	// These are buffers for the equations of a step.
	shift, rightHandSide, step []float64
}

// Stop says why a run ended.
type Stop string

// The reasons to stop.
const (
	Converged Stop = "converged"
	StepLimit Stop = "step limit"
	Stalled   Stop = "no step lowers the cost"
)

const (
	// initialDamping is the first λ·D over the mean curvature. It starts near a Gauss-Newton step.
	initialDamping = 1e-3
	// leastDampingFactor is the most that one good step shrinks λ.
	leastDampingFactor = 1.0 / 3
	// maxTries bounds the tries at one step. By the last, λ has grown by 2⁷⁸ and the step is lost in rounding.
	maxTries = 13
	// leastCurvature keeps D positive for a parameter that has no effect.
	leastCurvature = math.SmallestNonzeroFloat32
)

// NewSolver starts at params, which it then owns, with no penalty.
func NewSolver(problem Problem, params []float64) *Solver {
	size := len(params)
	return &Solver{
		Params:        params,
		Penalty:       make([]float64, size),
		problem:       problem,
		cost:          problem.Cost(params),
		dampingScale:  make([]float64, size),
		candidate:     make([]float64, size),
		shift:         make([]float64, size),
		rightHandSide: make([]float64, size),
		step:          make([]float64, size),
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
		s.updateDampingScale()
		if s.Damping == 0 {
			s.Damping = initialDamping * s.meanScaledCurvature()
		}
		objective := s.cost + s.penaltyAt(s.Params)
		decrease, ok := s.takeStep(objective)
		if !ok {
			return Stalled, nil
		}
		if decrease <= s.Tolerance*objective {
			return Converged, nil
		}
	}
	return StepLimit, nil
}

// takeStep raises the damping, ever faster, until a step lowers the objective, and returns by how much.
// If no step does, it leaves the parameters and the damping as they were.
func (s *Solver) takeStep(objective float64) (decrease float64, ok bool) {
	startDamping := s.Damping
	growth := 2.0
	for range maxTries {
		if decrease, ok := s.tryStep(objective); ok {
			return decrease, true
		}
		s.Damping *= growth
		growth *= 2
	}
	s.Damping = startDamping
	return 0, false
}

// tryStep takes the step for the present damping, if that lowers the objective.
// Its comparisons are written so that a NaN rejects the step.
func (s *Solver) tryStep(objective float64) (decrease float64, ok bool) {
	if !s.computeStep() {
		return 0, false
	}
	predicted := s.predictedDecrease()
	if !(predicted > 0) {
		return 0, false
	}
	cost := s.problem.Cost(s.candidate)
	decrease = objective - cost - s.penaltyAt(s.candidate)
	if !(decrease > 0) {
		return 0, false
	}
	s.acceptCandidate(cost)
	s.adaptDamping(decrease, predicted)
	return decrease, true
}

// computeStep solves for the step and sets the candidate. It fails if the damped Hessian is not positive definite.
func (s *Solver) computeStep() bool {
	for i, p := range s.Params {
		s.shift[i] = s.Penalty[i] + s.Damping*s.dampingScale[i]
		s.rightHandSide[i] = -s.normal.gradient[i] - s.Penalty[i]*p
	}
	if !s.normal.factor(s.shift) {
		return false
	}
	copy(s.step, s.rightHandSide)
	s.normal.solve(s.step)
	for i, h := range s.step {
		s.candidate[i] = s.Params[i] + h
	}
	return true
}

// predictedDecrease is the fall in the quadratic model along the step h: ½hᵀ(λ·D·h − gradient).
func (s *Solver) predictedDecrease() float64 {
	sum := simd.Dot(s.step, s.rightHandSide)
	for i, h := range s.step {
		sum += s.Damping * s.dampingScale[i] * h * h
	}
	return sum / 2
}

func (s *Solver) acceptCandidate(cost float64) {
	s.Params, s.candidate = s.candidate, s.Params
	s.cost = cost
	s.linearised = false
}

// adaptDamping multiplies λ by max(⅓, 1 − (2ρ − 1)³), where the gain ratio ρ is the
// decrease over the predicted one. So λ falls where the model is good, and at most doubles.
func (s *Solver) adaptDamping(decrease, predicted float64) {
	quality := 2*decrease/predicted - 1
	s.Damping *= max(leastDampingFactor, 1-quality*quality*quality)
}

func (s *Solver) updateDampingScale() {
	for i := range s.dampingScale {
		if s.ScaleDamping {
			s.dampingScale[i] = max(s.dampingScale[i], s.Curvature(i))
		} else {
			s.dampingScale[i] = 1
		}
	}
}

// meanScaledCurvature is the mean of the diagonal of D⁻¹·JᵀJ.
func (s *Solver) meanScaledCurvature() float64 {
	mean := 0.0
	for i, scale := range s.dampingScale {
		mean += s.Curvature(i) / scale / float64(len(s.dampingScale))
	}
	return mean
}

// Curvature returns a parameter's entry on the diagonal of JᵀJ, at the latest linearisation.
func (s *Solver) Curvature(i int) float64 { return max(s.normal.diagonal[i], leastCurvature) }

// penaltyAt returns ½Σ Penalty·param².
func (s *Solver) penaltyAt(params []float64) float64 {
	sum := 0.0
	for i, p := range params {
		sum += s.Penalty[i] * p * p
	}
	return sum / 2
}
