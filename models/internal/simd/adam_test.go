package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnAdamStepFollowsItsFormula(t *testing.T) {
	step := AdamStep{PerRow: 0.5, MeanPace: 0.1, SquarePace: 0.03, MeanFactor: 1.2, Rate: 0.05, Floor: 1e-3}
	someSlopes := []float64{0, 1, 20, math.Inf(1)}
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := 1; n < 20; n++ {
			// Each has NaN after its n numbers.
			draw := func() []float64 { return padded(rng, 1, n).Data }
			params := draw()
			means := draw()
			squares := draw()
			gradient := draw()
			slopes := draw()
			for i := range n {
				squares[i] *= squares[i]
				slopes[i] = someSlopes[rng.IntN(len(someSlopes))]
			}
			want := slices.Clone(params)
			for i := range n {
				g := 0.5 * gradient[i]
				stride := 0.05 / (math.Sqrt(0.97*squares[i]+0.03*g*g) + 1e-3)
				moved := params[i] - stride*1.2*(0.9*means[i]+0.1*g)
				want[i] = math.Copysign(max(math.Abs(moved)-stride*slopes[i], 0), moved)
			}
			step.Apply(params[:n], means, squares, gradient, slopes)
			if !slices.EqualFunc(params, want, agree) {
				t.Fatalf("got %v, want %v", params, want)
			}
		}
	})
}
