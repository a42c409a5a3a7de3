package explorer

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTheMarksStandAtThePeaksOfTheirCurves(t *testing.T) {
	lines := partAt(t, "profiles", "").Lines
	for key, series := range map[string]int{"profile": 2, "family": 0} {
		x := lines[key].X
		y := curve(lines[key], series)
		peak := floats.MaxIdx(y)
		mark := lines[key].Marks[0]
		withinAStep := math.Abs(float64(mark.X-x[peak])) <= float64(x[1]-x[0])
		excess := float64(mark.Y) - y[peak]
		if !withinAStep || excess < -1e-12 || excess > 1e-3 {
			t.Errorf("%s peaks at %v, %v, and its mark is %+v", key, x[peak], y[peak], mark)
		}
	}
}

// δ = (1 + |w|²)/2 + θ must not be positive, and then v = 1 ± √(−2δ).
func TestADummyInputExistsOnlyForALowThreshold(t *testing.T) {
	wantFacts(t, partAt(t, "profiles", "norm=1&theta=-3"), Facts{"dummy": "exists, with v = 3 or −1"})
	wantFacts(t, partAt(t, "profiles", "norm=1&theta=0"), Facts{"dummy": "does not exist"})
}
