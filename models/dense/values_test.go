package dense

import (
	"math"
	"testing"
)

func TestGapsAreNoVariation(t *testing.T) {
	gap := math.NaN()
	for _, c := range []struct {
		raw  []float64
		want bool
	}{
		{nil, false},
		{[]float64{gap, gap}, false},
		{[]float64{gap, 1, gap, 1}, false},
		{[]float64{gap, 1, gap, 2}, true},
	} {
		if Varies(c.raw) != c.want {
			t.Errorf("%v: want %v", c.raw, c.want)
		}
	}
}
