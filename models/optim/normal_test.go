package optim_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models/dense"
	"basislab/models/optim"
)

// dividedProblem has a part for each ten rows.
type dividedProblem struct{ linearProblem }

func (p dividedProblem) Parts(params []float64) []optim.RowBlocks {
	var parts []optim.RowBlocks
	for from := 0; from < p.jacobian.Cols; from += 10 {
		part := linearProblem{p.jacobian.ColRange(from, from+10)}
		parts = append(parts, func(yield func(dense.Matrix, []float64) bool) { part.Linearise(params, yield) })
	}
	return parts
}

func TestPartsAddUpToTheWholeOnAnyNumberOfThreads(t *testing.T) {
	const params = 7
	whole := randomLinearProblem(params, 60)
	afterTwoSteps := func(problem optim.Problem, threads int) []float64 {
		solver := penalisedSolver(problem, params)
		if _, err := solver.Run(parallel.WithThreads(t.Context(), threads), 2); err != nil {
			t.Fatal(err)
		}
		return solver.Params
	}
	want := afterTwoSteps(whole, 1)
	onOne := afterTwoSteps(dividedProblem{whole}, 1)
	onFour := afterTwoSteps(dividedProblem{whole}, 4)
	if !floats.EqualApprox(onOne, want, 1e-13) || !slices.Equal(onOne, onFour) {
		t.Errorf("the whole gives %v; its parts give %v on one thread and %v on four", want, onOne, onFour)
	}
}
