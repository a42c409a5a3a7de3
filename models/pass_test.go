package models

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/unit"
)

// Each kind stands between two others, so that its parameters and units start in the middle of the network's.
func TestDerivativesMatchCentralDifferences(t *testing.T) {
	for _, kind := range unit.Kinds {
		t.Run(kind.Name(), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(3, 4))
			for outputs := 1; outputs <= 3; outputs++ {
				inputs := 1 + rng.IntN(6)
				n := randomNetwork(rng, inputs, outputs, unit.Gaussian, kind, unit.Sigmoid)
				x := (&Sphere{Map: Normalise}).Apply(randomMatrix(rng, inputs, 1+rng.IntN(20)))
				checkDerivatives(t, n, x, randomMatrix(rng, outputs, x.Cols))
			}
		})
	}
}

func checkDerivatives(t *testing.T, n Network, x, mix dense.Matrix) {
	t.Helper()
	pass := Pass{Network: n}
	pass.Forward(x)
	jacobian := dense.New(n.Size(), x.Cols)
	pass.Jacobian(jacobian, mix)
	gradient := make([]float64, n.Size())
	pass.AddGradient(gradient, mix)

	moved := n.Clone()
	wantGradient := make([]float64, n.Size())
	for r := range x.Cols {
		mixedOutput := func(params []float64) float64 {
			moved.SetParams(params)
			return floats.Dot(moved.Evaluate(x).Col(r), mix.Col(r))
		}
		want := fd.Gradient(nil, mixedOutput, n.Params(), &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(jacobian.Col(r), want, 1e-7) {
			t.Fatalf("row %d: the Jacobian is %v, want %v", r, jacobian.Col(r), want)
		}
		floats.Add(wantGradient, want)
	}
	if floats.Distance(gradient, wantGradient, math.Inf(1)) > 1e-6 {
		t.Errorf("the gradient is %v, and the summed differences are %v", gradient, wantGradient)
	}
}

func TestABatchEqualsRowByRow(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	n := randomNetwork(rng, 4, 2, unit.Kinds...)
	x := (&Sphere{Map: Normalise}).Apply(randomMatrix(rng, n.Inputs, dense.BlockSize+13))
	batch := n.Evaluate(x)
	for r := range x.Cols {
		alone := n.Evaluate(x.PickCols([]int{r})).Data
		if !floats.EqualApprox(alone, batch.Col(r), 1e-14) {
			t.Fatalf("row %d gives %v alone and %v in a batch", r, alone, batch.Col(r))
		}
	}
}
