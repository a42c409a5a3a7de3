package privacy

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestMeansThatDifferByOneRowDoNotTellIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, size := range []int{3, 4, 10} {
		group := normalRows(rng, 30, size)
		guess := dense.Scaled(float64(size), NoisyMean(group))
		floats.AddScaled(guess, -float64(size-1), NoisyMean(group.ColRange(1, size)))
		clearance := clearanceOf(guess, group)
		if clearance < 2*Clearance {
			t.Errorf("%d rows: the guess has a clearance of %v", size, clearance)
		}
		reversed := dense.Indices(group.Rows)
		slices.Reverse(reversed)
		if !slices.Equal(NoisyMean(group.PickRows(reversed)), dense.Pick(NoisyMean(group), reversed)) {
			t.Errorf("%d rows: the order of the features changes the mean", size)
		}
	}
}
