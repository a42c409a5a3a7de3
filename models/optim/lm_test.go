package optim_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/optim"
)

func exactSaturation() curveFit {
	problem := curveFit{curve: saturation}
	for x := 1.0; x <= 120; x++ {
		problem.rows = append(problem.rows, [3]float64{3 * (1 - math.Exp(-0.05*x)), x})
	}
	return problem
}

func run(t *testing.T, solver *optim.Solver, steps int) optim.Stop {
	t.Helper()
	stop, err := solver.Run(t.Context(), steps)
	if err != nil {
		t.Fatal(err)
	}
	return stop
}

func TestSolverRecoversExactParameters(t *testing.T) {
	solver := optim.NewSolver(exactSaturation(), []float64{1, 0.5})
	stop := run(t, solver, 200)
	if stop == optim.StepLimit || !floats.EqualApprox(solver.Params, []float64{3, 0.05}, 1e-10) {
		t.Errorf("ended at %v: %s", solver.Params, stop)
	}
}

// lineThroughTheOrigin has Σx² = 5 and Σxy = 10.
var lineThroughTheOrigin = curveFit{
	curve: func(b []complex128, x, _ complex128) complex128 { return b[0] * x },
	rows:  [][3]float64{{2, 1}, {4, 2}},
}

func TestPenaltyGivesTheRidgeSolution(t *testing.T) {
	solver := optim.NewSolver(lineThroughTheOrigin, []float64{0})
	solver.Penalty[0] = 5
	run(t, solver, 50)
	logDet := solver.Posterior().LogDet()
	// The slope is Σxy/(Σx² + 5) = 10/10.
	if math.Abs(solver.Params[0]-1) > 1e-7 || math.Abs(logDet-math.Log(10)) > 1e-12 {
		t.Errorf("slope %v, ln det %v", solver.Params[0], logDet)
	}
}

func TestOneStepSolvesTheDampedEquationsAndLowersTheDamping(t *testing.T) {
	solver := optim.NewSolver(lineThroughTheOrigin, []float64{0})
	solver.Damping = 3
	stop := run(t, solver, 1)
	// The step is Σxy/(Σx² + λ). The model of a linear problem is exact, so λ falls to a third.
	if stop != optim.StepLimit || math.Abs(solver.Params[0]-10.0/8) > 1e-14 || math.Abs(solver.Damping-1) > 1e-14 {
		t.Errorf("ended at %v with λ = %v: %s", solver.Params, solver.Damping, stop)
	}
}

// undefinedAround has a cost at the origin alone.
type undefinedAround struct{ curveFit }

func (p undefinedAround) Cost(params []float64) float64 {
	if params[0] != 0 {
		return math.NaN()
	}
	return p.curveFit.Cost(params)
}

func TestASolverThatFindsNoStepStaysWhereItWas(t *testing.T) {
	solver := optim.NewSolver(undefinedAround{lineThroughTheOrigin}, []float64{0})
	solver.Damping = 3
	stop := run(t, solver, 5)
	if stop != optim.Stalled || solver.Params[0] != 0 || solver.Damping != 3 || solver.Cost() != 10 {
		t.Errorf("ended at %v with λ = %v and the cost %v: %s", solver.Params, solver.Damping, solver.Cost(), stop)
	}
}

func TestCancelStopsTheSolver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	solver := optim.NewSolver(exactSaturation(), []float64{1, 0.5})
	if _, err := solver.Run(ctx, 200); !errors.Is(err, context.Canceled) || solver.Params[0] != 1 {
		t.Errorf("it went on to %v: %v", solver.Params, err)
	}
}
