package sphere

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// widestGap searches 0 ≤ r ≤ end.
func widestGap(logC, end float64) float64 {
	widest := 0.0
	for _, r := range floats.Span(make([]float64, 20_000), 0, end) {
		widest = max(widest, Profile(logC, r)-math.Exp(-r*r))
	}
	return widest
}

func TestGapsAreTheLargestDifferences(t *testing.T) {
	for _, logC := range []float64{-2000, -30, -3, 0, 4, 800} {
		anywhere := widestGap(logC, 30)
		if !(math.Abs(Gap(logC)-anywhere) < 1e-6) {
			t.Errorf("ln C = %v: the gap is %v, want %v", logC, Gap(logC), anywhere)
		}
		for _, norm := range []float64{0.1, 2, 700} {
			got := GapOnSphere(logC, norm)
			want := widestGap(logC, math.Sqrt(2*norm))
			if !(math.Abs(got-want) < 1e-6) {
				t.Errorf("ln C = %v, |w| = %v: the gap on the sphere is %v, want %v", logC, norm, got, want)
			}
		}
	}
}
