package privacy

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestClearedCentresCannotBeSolvedForTheirRows(t *testing.T) {
	raw := normalRows(rand.New(rand.NewPCG(5, 5)), 20, 50)
	for f := range raw.Rows { // rows 0 and 1 are each other's nearest
		raw.Set(f, 1, raw.At(f, 0)+0.3*raw.At(f, 1))
	}
	exposures := Exposures(modelOf(20, gaussianAt(raw.Col(0)), gaussianAt(raw.Col(1))), raw)
	if len(exposures) != 2 {
		t.Fatalf("got %v", exposures)
	}
	// No point on the line through the two centres comes near either row.
	for _, along := range floats.Span(make([]float64, 401), -2, 2) {
		guess := dense.Scaled(1-along, exposures[0].ClearedCentre)
		floats.AddScaled(guess, along, exposures[1].ClearedCentre)
		clearance := clearanceOf(guess, raw)
		if clearance < Clearance {
			t.Fatalf("the blend at %v has a clearance of %v", along, clearance)
		}
	}
}
