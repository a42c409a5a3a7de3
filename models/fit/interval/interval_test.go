package interval

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheWidthCoversNineInTenHoweverFewTheResiduals(t *testing.T) {
	const trials = 20_000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 3, 5, 8, 9, 19} {
		covered := 0
		for range trials {
			sizes := make([]float64, n)
			for i := range sizes {
				sizes[i] = math.Abs(rng.NormFloat64())
			}
			if math.Abs(rng.NormFloat64()) <= halfWidth(sizes) {
				covered++
			}
		}
		// The largest of the residuals would cover n/(n + 1).
		share := float64(covered) / trials
		if share < 0.89 || n >= 3 && share > 0.95 {
			t.Errorf("%d residuals cover %.3f", n, share)
		}
	}
}
