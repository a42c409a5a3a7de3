package fit

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

// With output weights alone, the Gauss-Newton model is the exact Hessian.
func TestObjectiveMatchesCentralDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func(rows, cols int) dense.Matrix {
		m := dense.New(rows, cols)
		for i := range m.Data {
			m.Data[i] = rng.NormFloat64()
		}
		return m
	}
	for _, targets := range []int{1, 2, 4} {
		d := data{x: random(3, 300), y: random(targets, 300)}
		if d.classifies() { // soft labels, as pruning has them
			likelihood.Probabilities(&d.y, random(d.outputs(), 300))
		}
		n := givenNetwork(3, random(d.outputs(), 3), random(1, d.outputs()).Data)
		o, params, size := newObjective(t.Context(), n, d), n.Params(), n.Size()
		gradient, pull, curvature := make([]float64, size), dense.New(1, size), dense.New(size, size)
		o.CostGradient(gradient, params)
		o.Linearise(params, func(jacobian dense.Matrix, residuals []float64) bool {
			pull.AddDots(1, dense.FromRows(residuals), jacobian)
			curvature.AddDots(1, jacobian, jacobian)
			return true
		})
		want, hessian := fd.Gradient(nil, o.Cost, params, &fd.Settings{Formula: fd.Central}), mat.NewDense(size, size, nil)
		fd.Jacobian(hessian, func(g, p []float64) { o.CostGradient(g, p) }, params, &fd.JacobianSettings{Formula: fd.Central})
		if !floats.EqualApprox(gradient, want, 1e-6) || !floats.EqualApprox(pull.Data, want, 1e-6) || !floats.EqualApprox(curvature.Data, hessian.RawMatrix().Data, 1e-5) {
			t.Errorf("%d target rows: gradients %v and %v, want %v; or the curvature is off", targets, gradient, pull.Data, want)
		}
	}
}
