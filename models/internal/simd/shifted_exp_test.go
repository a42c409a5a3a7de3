package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAddExpMatchesAPlainLoopAtEveryWidth(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 150 {
			x := padded(rng, 1, n).Data[:n]
			if n > 3 {
				copy(x[1:], []float64{-1000, 1000, math.NaN()})
			}
			before := padded(rng, 1, n).Data
			got := slices.Clone(before)
			narrow := slices.Clone(before)
			AddExp(got[:n], x, -2, 3, 0.5)
			wide := hasAVX512
			hasAVX512 = false
			AddExp(narrow[:n], x, -2, 3, 0.5)
			hasAVX512 = wide
			for i, want := range before {
				if i < n {
					want += -2 * boundedExp(3*(x[i]-0.5))
				}
				if !agree(got[i], want) || got[i] != narrow[i] && !math.IsNaN(want) {
					t.Fatalf("element %d of %d is %v, and %v four at a time; want %v", i, n, got[i], narrow[i], want)
				}
			}
		}
	})
}

func TestExtremesAreTheLeastAndTheGreatest(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := 1; n < 70; n++ {
			x := padded(rng, 1, n).Data[:n]
			low, high := Extremes(x)
			if low != slices.Min(x) || high != slices.Max(x) {
				t.Fatalf("of %v they are %v and %v", x, low, high)
			}
		}
	})
}
