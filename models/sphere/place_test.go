package sphere

import (
	"math"
	"math/rand/v2"
	"testing"

	"basislab/models"
	"basislab/models/unit"
)

func TestEveryKindOfTheSigmoidFamilyGivesItsArgument(t *testing.T) {
	const inputs = 4
	rng := rand.New(rand.NewPCG(9, 9))
	for _, kind := range unit.Kinds {
		n := models.NewNetwork(inputs, 1, unit.ZeroBlock(kind, 2, inputs))
		n.SetParams(randomRows(rng, 1, n.Size(), 1).Data)
		sigmoid, ok := SigmoidOf(n, 1)
		if ok != (kind.Family() == unit.SigmoidFamily) {
			t.Errorf("%s is of the family %s, and SigmoidOf says %v", kind.Name(), kind.Family(), ok)
		}
		if !ok {
			continue
		}
		x := randomDirection(rng, inputs)
		got := Logistic(sigmoid.At(x))
		want := n.Values(column(x)).At(1, 0)
		if math.Abs(got-want) > 1e-14 {
			t.Errorf("%s: its argument gives %v, and the unit %v", kind.Name(), got, want)
		}
	}
}

func TestAPlacedModelPredictsAsItsOriginal(t *testing.T) {
	const inputs = 3
	rng := rand.New(rand.NewPCG(10, 10))
	for _, kind := range []unit.Kind{unit.Sigmoid, unit.Gaussian, unit.RoundGaussian, unit.MetricGaussian} {
		m := plainModel(inputs, unit.ZeroBlock(kind, 2, inputs))
		m.Network.SetParams(randomRows(rng, 1, m.Network.Size(), 1).Data)
		raw := randomRows(rng, inputs, 50, 2)
		difference := largestDifference(Place(m, Around(m, raw)).Scores(raw), m.Scores(raw))
		if difference > 1e-14 {
			t.Errorf("%s: the scores differ by %v", kind.Name(), difference)
		}
	}
}
