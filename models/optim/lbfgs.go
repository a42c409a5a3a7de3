package optim

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// LBFGS minimises a cost of so many parameters that JᵀJ would not pay.
type LBFGS struct {
	// CostGradient returns the cost and writes its gradient.
	CostGradient func(gradient, params []float64) float64
	// Scale is each parameter's natural step, which preconditions the search.
	Scale []float64
	Steps int
	// Continue sees the parameters after each step and may end the run. It may be nil.
	Continue func(step int, params []float64) bool
}

// Run improves params in place. Its only error is ctx's.
func (l LBFGS) Run(ctx context.Context, params []float64) error {
	start := slices.Clone(params)
	moveTo := func(x []float64) []float64 {
		floats.Add(floats.MulTo(params, x, l.Scale), start)
		return params
	}
	// gonum asks for the cost and the gradient apart; one pass gives both.
	var at []float64
	var cost float64
	gradient := make([]float64, len(params))
	evaluate := func(x []float64) float64 {
		if !slices.Equal(x, at) {
			at, cost = append(at[:0], x...), l.CostGradient(gradient, moveTo(x))
		}
		return cost
	}
	problem := optimize.Problem{
		Func: evaluate,
		Grad: func(dst, x []float64) {
			evaluate(x)
			floats.MulTo(dst, gradient, l.Scale)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{MajorIterations: l.Steps + 1, FuncEvaluations: 3*l.Steps + 20, Converger: &watcher{
		keepGoing: func(step int, x []float64) bool { return l.Continue == nil || l.Continue(step, moveTo(x)) },
	}}
	method := &optimize.LBFGS{Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}}
	// A line search fails when no step lowers the cost: the best point so far is then the answer.
	result, _ := optimize.Minimize(problem, make([]float64, len(params)), settings, method)
	if result != nil && !math.IsInf(result.F, 0) {
		moveTo(result.X)
	} else {
		copy(params, start)
	}
	return ctx.Err()
}

// watcher is the hook through which gonum shows each accepted step.
type watcher struct {
	step      int
	keepGoing func(step int, x []float64) bool
}

func (*watcher) Init(int) {}

func (w *watcher) Converged(at *optimize.Location) optimize.Status {
	w.step++
	if w.keepGoing(w.step, at.X) {
		return optimize.NotTerminated
	}
	return optimize.Success
}
