package optim_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/optim"
)

func exactSaturation() curveFit {
	problem := curveFit{curve: saturation}
	for x := 1.0; x <= 120; x++ {
		problem.rows = append(problem.rows, [3]float64{3 * (1 - math.Exp(-0.05*x)), x})
	}
	return problem
}

func TestSolverRecoversExactParameters(t *testing.T) {
	solver := optim.NewSolver(exactSaturation(), []float64{1, 0.5})
	stop, err := solver.Run(t.Context(), 200)
	if err != nil || stop == optim.StepLimit || !floats.EqualApprox(solver.Params, []float64{3, 0.05}, 1e-10) {
		t.Errorf("ended at %v: %s, %v", solver.Params, stop, err)
	}
}

func TestPenaltyGivesTheRidgeSolution(t *testing.T) {
	line := curveFit{func(b []complex128, x, _ complex128) complex128 { return b[0] * x }, [][3]float64{{2, 1}, {4, 2}}}
	solver := optim.NewSolver(line, []float64{0})
	solver.Penalty[0] = 5
	if _, err := solver.Run(t.Context(), 50); err != nil {
		t.Fatal(err)
	}
	hessian := solver.Posterior()
	// Σxy/(Σx² + 5) = 10/10
	if math.Abs(solver.Params[0]-1) > 1e-7 || math.Abs(hessian.LogDet()-math.Log(10)) > 1e-12 {
		t.Errorf("slope %v, ln det %v", solver.Params[0], hessian.LogDet())
	}
}

func rosenbrock() optim.LBFGS {
	return optim.LBFGS{Scale: []float64{0.5, 2}, Steps: 200, CostGradient: func(g, p []float64) float64 {
		bend := p[1] - p[0]*p[0]
		g[0], g[1] = -400*bend*p[0]-2*(1-p[0]), 200*bend
		return 100*bend*bend + (1-p[0])*(1-p[0])
	}}
}

func TestLBFGSFindsTheMinimum(t *testing.T) {
	params := []float64{-1.2, 1}
	if err := rosenbrock().Run(t.Context(), params); err != nil || !floats.EqualApprox(params, []float64{1, 1}, 1e-6) {
		t.Errorf("ended at %v: %v", params, err)
	}
}

func TestCancelStopsBothSolvers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	solver := optim.NewSolver(exactSaturation(), []float64{1, 0.5})
	if _, err := solver.Run(ctx, 200); !errors.Is(err, context.Canceled) || solver.Params[0] != 1 {
		t.Errorf("Levenberg-Marquardt went on to %v: %v", solver.Params, err)
	}
	params := []float64{-1.2, 1}
	if err := rosenbrock().Run(ctx, params); !errors.Is(err, context.Canceled) || params[0] > 0 {
		t.Errorf("L-BFGS went on to %v: %v", params, err)
	}
}

// plane is linear least squares in which only every third parameter has much effect.
type plane struct{ jacobian dense.Matrix }

func (p plane) residuals(params []float64) []float64 {
	r := dense.FromRows(slices.Repeat([]float64{-1}, p.jacobian.Cols))
	r.AddProduct(1, dense.FromRows(params), p.jacobian)
	return r.Data
}

func (p plane) Cost(params []float64) float64 {
	return math.Pow(floats.Norm(p.residuals(params), 2), 2) / 2
}

func (p plane) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	yield(p.jacobian.Clone(), p.residuals(params))
}

func TestNegligibleParametersChangeNeitherOptimumNorPosterior(t *testing.T) {
	rng, problem := rand.New(rand.NewPCG(1, 1)), plane{dense.New(90, 200)}
	for i := range problem.jacobian.Data {
		problem.jacobian.Data[i] = rng.NormFloat64() * []float64{1, 1e-3, 1e-3}[i/200%3]
	}
	var params, variances [2][]float64
	for i, negligible := range []float64{0, 0.05} {
		solver := optim.NewSolver(problem, make([]float64, 90))
		solver.Negligible, solver.Penalty = negligible, slices.Repeat([]float64{1}, 90)
		if _, err := solver.Run(t.Context(), 50); err != nil {
			t.Fatal(err)
		}
		params[i], variances[i] = solver.Params, solver.Posterior().Variances()
	}
	if !floats.EqualApprox(params[0], params[1], 1e-6) || !floats.EqualApprox(variances[0], variances[1], 1e-3) || slices.Equal(variances[0], variances[1]) {
		t.Errorf("want the same optimum, and variances that are close but found another way:\n%v\n%v", params, variances)
	}
}
