package sphere

import (
	"math/rand/v2"
	"testing"

	"basislab/models"
	"basislab/models/unit"
)

func TestTheAuditChecksBothSigns(t *testing.T) {
	normalise := &models.Sphere{Map: models.Normalise}
	rows := normalise.Apply(randomRows(rand.New(rand.NewPCG(4, 4)), 2, 200, 1))
	w := []float64{3, 4}
	m := plainModel(2, oneUnit(unit.Sigmoid, w, -8), oneUnit(unit.Sigmoid, w, 8), oneUnit(unit.Sigmoid, w, 0))
	placed := Place(m, Around(m, rows))
	var tally Tally
	for k := range placed.Network.Units() {
		sigmoid, _ := SigmoidOf(placed.Network, k)
		tally.Add(sigmoid, errorOfOneGaussian(sidesOf(t, placed, k, rows)))
	}
	if tally != (Tally{Sigmoids: 3, AboveOne: 2, Matched: 2}) || placed.Sphere.Map != models.Rescale {
		t.Errorf("got %+v on %+v", tally, placed.Sphere)
	}
}
