package optim_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/optim"
)

// linearProblem is the least-squares fit of params·J to 1 on every row.
type linearProblem struct{ jacobian dense.Matrix }

func randomLinearProblem(params, rows int) linearProblem {
	rng := rand.New(rand.NewPCG(1, 1))
	jacobian := dense.New(params, rows)
	for i := range jacobian.Data {
		jacobian.Data[i] = rng.NormFloat64()
	}
	return linearProblem{jacobian}
}

func (p linearProblem) residuals(params []float64) []float64 {
	residuals := dense.RowVector(slices.Repeat([]float64{-1}, p.jacobian.Cols))
	residuals.AddProduct(1, dense.RowVector(params), p.jacobian)
	return residuals.Data
}

func (p linearProblem) Cost(params []float64) float64 {
	residuals := p.residuals(params)
	return floats.Dot(residuals, residuals) / 2
}

func (p linearProblem) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	yield(p.jacobian.Clone(), p.residuals(params))
}

// penalisedSolver starts at zero, with a penalty of 1 on each parameter.
func penalisedSolver(problem optim.Problem, params int) *optim.Solver {
	solver := optim.NewSolver(problem, make([]float64, params))
	solver.Penalty = slices.Repeat([]float64{1}, params)
	return solver
}

func TestNegligibleParametersChangeNeitherOptimumNorPosterior(t *testing.T) {
	const params = 90
	problem := randomLinearProblem(params, 200)
	for p, row := range problem.jacobian.RowSlices() {
		if p%3 != 0 { // Only every third parameter has much effect.
			floats.Scale(1e-3, row)
		}
	}
	full := penalisedSolver(problem, params)
	run(t, full, 50)
	thinned := penalisedSolver(problem, params)
	thinned.NegligibleCurvature = 0.05
	run(t, thinned, 50)

	if !floats.EqualApprox(thinned.Params, full.Params, 1e-6) {
		t.Errorf("the optimum is %v, want %v", thinned.Params, full.Params)
	}
	got := thinned.Posterior().Variances()
	want := full.Posterior().Variances()
	if !floats.EqualApprox(got, want, 1e-3) || slices.Equal(got, want) {
		t.Errorf("want variances that are close, but found another way:\n%v\n%v", got, want)
	}
}

func TestALinearisationInFloat32CanBeRedoneWhereItWasMade(t *testing.T) {
	start := []float64{1, 0.5}
	exact := optim.NewSolver(exactSaturation(), slices.Clone(start))
	if err := exact.Linearise(t.Context()); err != nil {
		t.Fatal(err)
	}

	solver := optim.NewSolver(exactSaturation(), slices.Clone(start))
	solver.Float32Gram = true
	run(t, solver, 1)
	solver.Float32Gram = false
	if err := solver.RelineariseInFloat64(t.Context()); err != nil {
		t.Fatal(err)
	}
	got := solver.Posterior().LogDet()
	want := exact.Posterior().LogDet()
	if got != want || slices.Equal(solver.Params, start) {
		t.Errorf("after a step to %v, ln det is %v, want that of the start, %v", solver.Params, got, want)
	}
}
