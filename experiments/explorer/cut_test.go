package explorer

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// With |w| = 4 and θ = −2, λ = |w|/2 = 2 and C = exp(−2), so the gap is 1/(√(1 + C) + √C)² = 0.487.
func TestASigmoidEqualsItsRadialFormOnlyOnTheSphere(t *testing.T) {
	wantFacts(t, partAt(t, "cut", "norm=4&theta=-2"), Facts{"lambda": "2", "c": "0.135", "gap": "0.487", "off": "0"})

	// At a length ρ the two logits differ by λ(ρ − 1)(ρ + 1), which is 2.5 here. That moves σ by tanh(2.5/4) at most.
	got := largestDifference(partAt(t, "cut", "norm=4&theta=-2&radius=1.5").Lines["around"])
	want := math.Tanh(2.5 / 4)
	if math.Abs(got-want) > 0.002 { // The plot has a point every three degrees.
		t.Errorf("off the sphere they differ by %v, want %v", got, want)
	}
}

// σ(x·t) runs from 0.27 to 0.73 on the sphere, so only the levels from 0.3 to 0.7 cut it.
func TestEachLevelLiesWhereTheSigmoidHasItsValue(t *testing.T) {
	cutting := 0
	for _, level := range partAt(t, "cut", "norm=1&theta=0").Levels {
		if math.IsNaN(float64(level.Distance)) {
			continue
		}
		cutting++
		point := onCircle(float64(level.Angle), 1)
		got := []float64{1 / (1 + math.Exp(-point[0])), point[0], math.Hypot(point[0]-1, point[1])}
		want := []float64{float64(level.Value), float64(level.Height), float64(level.Distance)}
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("at the angle of %+v, the value, height and distance are %v", level, got)
		}
	}
	if cutting != 5 {
		t.Errorf("%d levels cut the sphere", cutting)
	}
}
