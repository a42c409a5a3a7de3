package train

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTheDualFormGivesThePrimalRidge(t *testing.T) {
	const ridge = 3.0
	p := regression(25, 90, 0.1)
	x, _ := Centred(p.X, nil)
	primal := Ridge(x, p.Y, p.Sampling, ridge)
	space := NewRowSpace(x)
	dual := Ridge(space.Coordinates, p.Y, p.Sampling, ridge)

	weights := space.FeatureWeights(dual.Weights)
	if !floats.EqualApprox(weights.Data, primal.Weights.Data, 1e-8) {
		t.Errorf("the weights are %v, want %v", weights.Data[:3], primal.Weights.Data[:3])
	}
	if !floats.EqualApprox(dual.LeftOut.Data, primal.LeftOut.Data, 1e-8) {
		t.Errorf("the left-out predictions are %v, want %v", dual.LeftOut.Data[:3], primal.LeftOut.Data[:3])
	}
}
