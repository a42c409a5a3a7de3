package explorer

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/internal/message"
	"basislab/models/table/limits"
)

// |w| = 5, so t = w/5, λ = 2.5, ln C = −(θ + 5) and its mirror's is θ − 5. δ = (1 + 25)/2 + θ = −2 gives v = 1 ± 2.
func TestAUnitsRadialFormIsAsByHand(t *testing.T) {
	e, err := NewEquivalence("3, 4", "-15")
	if err != nil {
		t.Fatal(err)
	}
	got := experiments.Cast[float64](slices.Concat(e.Centre, []Float{e.Lambda, e.LogC, e.MirrorLogC}, e.Dummy))
	want := []float64{0.6, 0.8, 2.5, 10, -20, 3, -1}
	if !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestABadUnitIsRefused(t *testing.T) {
	cases := map[string]struct{ w, theta string }{
		"no centre":        {w: "0,0", theta: "1"},
		"a word":           {w: "1,x", theta: "1"},
		"two thresholds":   {w: "1", theta: "1,2"},
		"not a number":     {w: "NaN", theta: "1"},
		"too large":        {w: "1", theta: "1e101"},
		"too many weights": {w: strings.Repeat("1,", limits.MaxColumns) + "1", theta: "1"},
	}
	for name, c := range cases {
		_, err := NewEquivalence(c.w, c.theta)
		if _, ok := errors.AsType[*message.InputError](err); !ok {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
