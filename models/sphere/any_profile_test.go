package sphere

import (
	"math"
	"testing"
)

// ∫ max(0, a² − r²)² dr is 8a⁵/15.
func TestAProfileWithACornerIsIntegratedExactly(t *testing.T) {
	for _, a := range []float64{0.03, 0.5, 1.9} {
		s := ProfileOnSphere(func(square float64) float64 { return max(0, a*a-square) }, a)
		got := 0.0
		for i, value := range s.Values {
			got += s.Weights[i] * value * value
		}
		want := 8 * math.Pow(a, 5) / 15
		if math.Abs(got/want-1) > 1e-12 {
			t.Errorf("with a radius of %v the integral is %v, want %v", a, got, want)
		}
	}
}

func TestAProfileThatIsNegativeAtItsCentreIsMatched(t *testing.T) {
	sum := ProfileOnSphere(func(square float64) float64 { return -3 * math.Exp(-2*square) }, 0).WithScales([]float64{2})
	if math.Abs(sum.Heights[0]+3) > 1e-12 || sum.Epsilon > 1e-20 {
		t.Errorf("got %+v", sum)
	}
}
