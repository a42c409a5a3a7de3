package explorer

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAReLUHasARadiusOfSupportOrIsNeverOnOrIsLinear(t *testing.T) {
	for query, want := range map[string]string{
		"activation=relu&norm=4&theta=-3": "Its radius of support is 0.707.", // √(z₀/λ) = √(1/2)
		"activation=relu&norm=4&theta=-4": "It is never on, since z₀ ≤ 0.",
		"activation=relu&norm=4&theta=4":  "It is linear on the whole sphere, since θ ≥ |w|.",
		"activation=relu2&norm=4&theta=4": "Its argument is positive on the whole sphere, since θ ≥ |w|.",
		"activation=gelu&norm=4&theta=-5": "Since z₀ ≤ 0, the sphere sees only the lower tail.",
	} {
		wantFacts(t, partAt(t, "profiles", query), Facts{"reach": want})
	}
}

func TestTheRingsAreAsDeepAsThePageSays(t *testing.T) {
	for name, want := range map[string]float64{"gelu": -0.170, "silu": -0.278} {
		got := floats.Min(curve(partAt(t, "profiles", "norm=2&theta=-1&activation="+name).Lines["kernel"], 0))
		if math.Abs(got-want) > 0.001 {
			t.Errorf("%s falls to %v, want %v", name, got, want)
		}
	}
}

// bestSingleError tries Gaussians of many scales on an even grid, and returns the least relative error.
func bestSingleError(profile func(r float64) float64) float64 {
	const step = 0.002
	var values []float64
	for r := step / 2; r < 2; r += step {
		values = append(values, profile(r))
	}
	least := 1.0
	gaussian := make([]float64, len(values))
	for scale := 0.01; scale < 1e3; scale *= 1.03 {
		for i := range gaussian {
			r := (float64(i) + 0.5) * step
			gaussian[i] = math.Exp(-scale * r * r)
		}
		cosine := floats.Dot(gaussian, values) / floats.Norm(gaussian, 2) / floats.Norm(values, 2)
		least = min(least, max(1-cosine*cosine, 0))
	}
	return math.Sqrt(least)
}

func TestOneGaussianMatchesAsWellAsAPlainSearchFinds(t *testing.T) {
	for _, a := range Activations[1:] {
		for query, peak := range map[string]float64{"theta=-2": 2, "theta=-3.9": 0.1, "theta=-9": -5} {
			if a.isCompact && peak < 0 {
				continue
			}
			matches := partAt(t, "profiles", query+"&norm=4&activation="+a.Name).Matches
			want := bestSingleError(func(r float64) float64 { return textbook[a.Name](peak-2*r*r) - a.floor })
			if math.Abs(float64(matches[0].Error)-want) > 0.005 {
				t.Errorf("%s at %s: one Gaussian leaves %v, want %v", a.Name, query, matches[0].Error, want)
			}
		}
	}
}
