package train

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"basislab/models/dense"
)

const surgeonRidge = 0.3

// overlappingBasis has functions that can partly stand in for each other, and two outputs.
func overlappingBasis() (basis, y dense.Matrix) {
	rng := seeded(1)
	x := normals(rng, 2, 80)
	return RandomSigmoids(x, 7, rng).Values(x), normals(rng, 2, 80)
}

func solvable(t *testing.T, basis, y dense.Matrix) *NormalEquations {
	equations := NewNormalEquations(basis, y)
	if !equations.SetRidge(surgeonRidge) {
		t.Fatal("the equations are singular")
	}
	return equations
}

// refit returns the weights on some of the functions, and their penalised loss, which it sums row by row.
func refit(t *testing.T, basis, y dense.Matrix, functions []int) (weights dense.Matrix, loss float64) {
	basis = basis.PickRows(functions)
	weights = solvable(t, basis, y).Solve()
	residuals := y.Clone()
	residuals.AddProduct(-1, weights, basis)
	return weights, (floats.Dot(residuals.Data, residuals.Data) + surgeonRidge*floats.Dot(weights.Data, weights.Data)) / 2
}

func lacking(functions []int, at int) []int { return slices.Delete(slices.Clone(functions), at, at+1) }

func TestASaliencyIsTheRiseInLossOfARefit(t *testing.T) {
	basis, y := overlappingBasis()
	all := dense.Indices(basis.Rows)
	weights, loss := refit(t, basis, y, all)
	for k, saliency := range Saliencies(weights, solvable(t, basis, y).Factor.InverseDiagonal()) {
		_, lossWithout := refit(t, basis, y, lacking(all, k))
		if !scalar.EqualWithinAbs(saliency, lossWithout-loss, 1e-10) {
			t.Errorf("function %d has the saliency %v, and the loss rises by %v", k, saliency, lossWithout-loss)
		}
	}
}

func TestTheSurgeonFollowsBackwardEliminationByRefits(t *testing.T) {
	basis, y := overlappingBasis()
	surgeon := NewSurgeon(solvable(t, basis, y), basis.Rows)
	kept := dense.Indices(basis.Rows)
	for len(kept) > 1 {
		losses := make([]float64, len(kept))
		for at := range kept {
			_, losses[at] = refit(t, basis, y, lacking(kept, at))
		}
		kept = lacking(kept, floats.MinIdx(losses))
		want, _ := refit(t, basis, y, kept)

		surgeon.RemoveLeastSalient()
		got := surgeon.Weights.PickCols(surgeon.Kept)
		if !slices.Equal(surgeon.Kept, kept) || !floats.EqualApprox(got.Data, want.Data, 1e-9) {
			t.Fatalf("it keeps %v with the weights %v, want %v with %v", surgeon.Kept, got.Data, kept, want.Data)
		}
	}
}
