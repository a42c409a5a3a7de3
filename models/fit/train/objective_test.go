package train

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

var someLikelihoods = []likelihood.Likelihood{
	likelihood.Gaussian{}, likelihood.Poisson, likelihood.Binomial, likelihood.Softmax(2), likelihood.Softmax(4),
}

func TestObjectiveMatchesCentralDifferences(t *testing.T) {
	for _, l := range someLikelihoods {
		p := softLabels(l, 300, 3)
		withWeights, _ := weighted(p)
		t.Run(fmt.Sprint(l.Classes(), " classes"), func(t *testing.T) { checkDerivatives(t, p) })
		t.Run(fmt.Sprint(l.Classes(), " classes, weighted"), func(t *testing.T) { checkDerivatives(t, withWeights) })
	}
}

// With output weights alone, the Gauss-Newton model is the exact Hessian.
func checkDerivatives(t *testing.T, p Problem) {
	rng := seeded(3)
	n := OutputLayer(normals(rng, p.Outputs(), p.Features()), normals(rng, 1, p.Outputs()).Data)
	objective := NewObjective(t.Context(), n, p)
	params := n.Params()

	gradient := make([]float64, n.Size())
	objective.CostGradient(gradient, params)
	modelGradient := dense.New(1, n.Size())
	modelHessian := dense.New(n.Size(), n.Size())
	objective.Linearise(params, func(jacobian dense.Matrix, residuals []float64) bool {
		modelGradient.AddDots(1, dense.FromRows(residuals), jacobian)
		modelHessian.AddDots(1, jacobian, jacobian)
		return true
	})

	want := fd.Gradient(nil, objective.Cost, params, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(gradient, want, 1e-6) || !floats.EqualApprox(modelGradient.Data, want, 1e-6) {
		t.Errorf("the gradient is %v, and Jᵀr is %v; want %v", gradient, modelGradient.Data, want)
	}
	hessian := mat.NewDense(n.Size(), n.Size(), nil)
	gradientAt := func(dst, params []float64) { objective.CostGradient(dst, params) }
	fd.Jacobian(hessian, gradientAt, params, &fd.JacobianSettings{Formula: fd.Central})
	if !mat.EqualApprox(asGonum(modelHessian), hessian, 1e-5) {
		t.Errorf("JᵀJ is\n%v\nwant\n%v", mat.Formatted(asGonum(modelHessian)), mat.Formatted(hessian))
	}
}
