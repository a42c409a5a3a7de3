package optim_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"basislab/models/dense"
	"basislab/models/optim"
)

func TestThePosteriorIsTheInverseOfThePenalisedHessian(t *testing.T) {
	const params, rows = 6, 11
	problem := randomLinearProblem(params, rows)
	jacobian := mat.NewDense(params, rows, problem.jacobian.Data)
	var hessian, inverse, hat mat.Dense
	hessian.Mul(jacobian, jacobian.T())
	hessian.Add(&hessian, mat.NewDense(params, params, dense.Identity(params).Data))
	if err := inverse.Inverse(&hessian); err != nil {
		t.Fatal(err)
	}
	hat.Product(jacobian.T(), &inverse, jacobian)
	logDet, _ := mat.LogDet(&hessian)

	solver := penalisedSolver(problem, params)
	if err := solver.Linearise(t.Context()); err != nil {
		t.Fatal(err)
	}
	posterior := solver.Posterior()
	whitened := posterior.Whiten(problem.jacobian.Clone())
	products := dense.New(rows, rows)
	products.AddTransposedProduct(1, whitened, whitened)

	check := func(name string, got, want []float64) {
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	check("ln det", []float64{posterior.LogDet()}, []float64{logDet})
	check("variances", posterior.Variances(), diagonalOf(&inverse))
	check("leverages", posterior.Whiten(problem.jacobian.Clone()).ColumnSquares(), diagonalOf(&hat))
	check("products of whitened columns", products.Data, hat.RawMatrix().Data)
}

func diagonalOf(m *mat.Dense) []float64 {
	diagonal := make([]float64, m.RawMatrix().Rows)
	for i := range diagonal {
		diagonal[i] = m.At(i, i)
	}
	return diagonal
}

func TestASingularHessianHasNoPosterior(t *testing.T) {
	solver := optim.NewSolver(linearProblem{dense.New(2, 3)}, make([]float64, 2))
	if err := solver.Linearise(t.Context()); err != nil {
		t.Fatal(err)
	}
	if solver.Posterior() != nil {
		t.Error("a zero Jacobian with no penalty has a posterior")
	}
}
