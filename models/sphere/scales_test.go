package sphere

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestMoreFreedomFitsBetterWithBoundedHeights(t *testing.T) {
	for _, logC := range []float64{5, 0, math.Log(1e-2), math.Log(1e-5)} {
		s := Unbounded(logC)
		heightLimit := 1.001 * MaxCoefficient * Logistic(-logC)
		withOneFewer := 1.0
		for count := 1; count <= MaxGaussians; count++ {
			fixed := s.WithRatio(count, 1)
			free, err := s.WithFreeScales(t.Context(), count, 1)
			if err != nil {
				t.Fatal(err)
			}
			if free.Epsilon > fixed.Epsilon || free.Epsilon > max(withOneFewer, 1e-8) {
				t.Errorf("ln C = %v, %d Gaussians: ε = %v after %v, and %v at a fixed ratio",
					logC, count, free.Epsilon, withOneFewer, fixed.Epsilon)
			}
			heights := slices.Concat(free.Heights, fixed.Heights)
			if floats.Norm(heights, math.Inf(1)) > heightLimit {
				t.Errorf("ln C = %v, %d Gaussians: the heights are %v", logC, count, heights)
			}
			withOneFewer = free.Epsilon
		}
	}
}

// These ε come from an independent multistart search.
func TestAFixedRatioReachesTheKnownErrors(t *testing.T) {
	for _, c := range []struct {
		c     float64
		count int
		want  float64
	}{
		{1, 3, 1.2e-7},
		{0.1, 3, 3.0e-4},
		{0.01, 4, 1.35e-3},
		{1e-3, 5, 2.31e-3},
		{1e-5, 5, 7.41e-3},
	} {
		got := Unbounded(math.Log(c.c)).WithRatio(c.count, 1).Epsilon
		if math.Abs(got/c.want-1) > 0.05 {
			t.Errorf("C = %v, %d Gaussians: ε = %.3g, want %.3g", c.c, c.count, got, c.want)
		}
	}
}
