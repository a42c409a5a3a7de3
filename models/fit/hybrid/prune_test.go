package hybrid

import (
	"testing"

	"basislab/models"
	"basislab/models/unit"
)

func TestTheSmallestNetworkWithinTheToleranceIsChosenUnlessItsUnitsCostTooMuch(t *testing.T) {
	var path []models.Network
	for _, units := range []int{10, 8, 6, 4, 2} {
		path = append(path, models.NewNetwork(1, 1, unit.ZeroBlock(unit.Sigmoid, units, 1)))
	}
	distances := []float64{0, 0.2, 0.9, 1.3, 5}
	for price, wantUnits := range map[float64]int{0: 6, 0.1: 6, 0.2: 4, 2: 2} {
		got := path[cheapest(path, distances, &teacher{tolerance: 1, unitPrice: price})].Units()
		if got != wantUnits {
			t.Errorf("at a price of %v it keeps %d units, want %d", price, got, wantUnits)
		}
	}
}
