package unit

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// windowsAt has one input, and a centre at each of the given places.
func windowsAt(kind Kind, s float64, centres ...float64) Block {
	return NewBlock(kind, len(centres), 1, dense.FromRows([]float64{s}), dense.From(len(centres), 1, centres))
}

func TestNeighboursThatTieAllCount(t *testing.T) {
	b := windowsAt(Neighbour, 2, 9, 0, 1, 2)
	for x, want := range map[float64][]float64{
		0.2: {0, 0.5, 0.5, 0},
		1:   {0, 1.0 / 3, 1.0 / 3, 1.0 / 3},
	} {
		got := b.Values(dense.FromRows([]float64{x})).Data
		if !floats.EqualApprox(got, want, 1e-15) {
			t.Errorf("at %v: got %v, want %v", x, got, want)
		}
	}
}

func TestAFarRowBelongsToItsNearestParzenWindow(t *testing.T) {
	got := windowsAt(Parzen, 5, 0, 1).Values(dense.FromRows([]float64{1000})).Data
	if !slices.Equal(got, []float64{0, 1}) {
		t.Errorf("got %v", got)
	}
}
