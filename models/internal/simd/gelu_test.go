package simd

import (
	"math"
	"testing"
)

func TestGELUMatchesTheErrorFunction(t *testing.T) {
	for z := -12.0; z < 12; z += 0.00137 {
		got := []float64{z}
		GELU(got)
		want := z * math.Erfc(-z/math.Sqrt2) / 2
		if math.Abs(got[0]-want) > 5e-15 {
			t.Fatalf("GELU(%v) = %v, want %v", z, got[0], want)
		}
	}
}

func TestGELUPassesOnWhatIsNotFinite(t *testing.T) {
	x := []float64{math.Inf(1), math.Inf(-1), math.NaN()}
	GELU(x)
	if !math.IsInf(x[0], 1) || x[1] != 0 || !math.IsNaN(x[2]) {
		t.Errorf("got %v", x)
	}
}
