package explorer

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/plot"
)

func partAt(t *testing.T, name, query string) *Part {
	t.Helper()
	s, err := parse(query)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Parts[name](t.Context(), s)
	if err != nil {
		t.Fatalf("%s at %s: %v", name, query, err)
	}
	return p
}

func curve(lines *plot.Lines, series int) []float64 {
	return experiments.Cast[float64](lines.Series[series].Y)
}

func wantFacts(t *testing.T, p *Part, want Facts) {
	t.Helper()
	for name, text := range want {
		if p.Facts[name] != text {
			t.Errorf("the fact %s is %q, want %q", name, p.Facts[name], text)
		}
	}
}

func wantFiniteCurves(t *testing.T, name, query string) {
	t.Helper()
	for key, lines := range partAt(t, name, query).Lines {
		for i := range lines.Series {
			sum := floats.Sum(curve(lines, i))
			if math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("%s at %s: curve %d of %s is not finite", name, query, i, key)
			}
		}
	}
}

func TestEveryCurveIsFiniteAtBothEndsOfEachControl(t *testing.T) {
	for name := range Parts {
		for _, c := range Controls {
			wantFiniteCurves(t, name, fmt.Sprint(c.Name, "=", c.Min))
			wantFiniteCurves(t, name, fmt.Sprint(c.Name, "=", c.Max))
		}
	}
}
