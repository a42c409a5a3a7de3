package optim

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// LBFGS minimises a cost of so many parameters that JᵀJ would not pay. It wraps gonum's method.
type LBFGS struct {
	// CostGradient returns the cost and writes its gradient.
	CostGradient func(gradient, params []float64) float64
	// Scale is each parameter's natural step, which preconditions the search.
	Scale []float64
	Steps int
	// Continue sees the parameters after each step and may end the run. It may be nil.
	Continue func(step int, params []float64) bool
}

const (
	// These are the usual constants of the Wolfe conditions for a quasi-Newton method.
	sufficientDecrease = 1e-4
	curvatureCondition = 0.9

	// These bound the work of the line searches. The spare evaluations are for the first, which has no scale to go by.
	evaluationsPerStep = 3
	spareEvaluations   = 20
)

// Run improves params in place. Its only error is ctx's.
func (l LBFGS) Run(ctx context.Context, params []float64) error {
	search := &scaledSearch{LBFGS: l, start: slices.Clone(params), params: params, gradient: make([]float64, len(params))}
	problem := optimize.Problem{
		Func:   search.costAt,
		Grad:   search.gradientAt,
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{
		MajorIterations: l.Steps + 1, // gonum counts the start as one.
		FuncEvaluations: evaluationsPerStep*l.Steps + spareEvaluations,
		Converger:       search,
	}
	method := &optimize.LBFGS{
		Linesearcher: &optimize.MoreThuente{DecreaseFactor: sufficientDecrease, CurvatureFactor: curvatureCondition},
	}
	// A line search fails when no step lowers the cost: the best point so far is then the answer.
	result, _ := optimize.Minimize(problem, make([]float64, len(params)), settings, method)
	if result != nil && !math.IsInf(result.F, 0) {
		search.moveTo(result.X)
	} else {
		copy(params, search.start)
	}
	return ctx.Err()
}

// scaledSearch gives gonum the cost over x, where params = start + Scale ⊙ x.
type scaledSearch struct {
	LBFGS
	start, params []float64
	step          int

	// gonum asks for the cost and the gradient apart, and one pass gives both. These keep the last pass.
	evaluatedAt []float64
	cost        float64
	gradient    []float64
}

func (s *scaledSearch) moveTo(x []float64) {
	floats.MulTo(s.params, x, s.Scale)
	floats.Add(s.params, s.start)
}

func (s *scaledSearch) evaluate(x []float64) {
	if slices.Equal(x, s.evaluatedAt) {
		return
	}
	s.moveTo(x)
	s.cost = s.CostGradient(s.gradient, s.params)
	s.evaluatedAt = append(s.evaluatedAt[:0], x...)
}

func (s *scaledSearch) costAt(x []float64) float64 {
	s.evaluate(x)
	return s.cost
}

func (s *scaledSearch) gradientAt(dst, x []float64) {
	s.evaluate(x)
	floats.MulTo(dst, s.gradient, s.Scale)
}

// Init is part of [optimize.Converger].
func (*scaledSearch) Init(int) {}

// Converged is the hook through which gonum shows each accepted step.
func (s *scaledSearch) Converged(at *optimize.Location) optimize.Status {
	s.step++
	if s.Continue == nil {
		return optimize.NotTerminated
	}
	s.moveTo(at.X)
	if s.Continue(s.step, s.params) {
		return optimize.NotTerminated
	}
	return optimize.Success
}
