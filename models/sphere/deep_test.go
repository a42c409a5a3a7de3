package sphere

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

const deepInputs, deepUnits = 6, 10

func randomLayer(rng *rand.Rand, activation *unit.Activation, isGated bool, outputs int) models.Layer {
	projections := func() unit.Projections {
		weights := randomRows(rng, deepUnits, deepInputs, 1)
		return unit.Projections{Weights: weights, Thresholds: randomRows(rng, 1, deepUnits, 1).Data}
	}
	ridges := unit.Ridges{Activation: activation, Gate: projections(), Alphas: make([]float64, deepUnits)}
	ridges.Alphas[0] = 0.3
	if isGated {
		ridges.Up = new(projections())
	}
	down := randomRows(rng, outputs, deepUnits, 0.5)
	return models.Layer{Network: models.NewNetwork(deepInputs, outputs).With(ridges.Block(), down)}
}

func kindIn(m *models.Model, layer int) unit.Kind { return m.Layers()[layer].Network.Blocks[0].Kind }

// deepModel has a plain layer, then a gated one with a normalisation and a skip, and then another plain one.
func deepModel(rng *rand.Rand, activation *unit.Activation) *models.Model {
	block := randomLayer(rng, activation, true, deepInputs)
	block.Sphere = &models.Sphere{Map: models.RMSNorm, Radius: 1, Epsilon: 0.1}
	block.Skip = &models.Affine{Weights: dense.Identity(deepInputs)}
	layers := []models.Layer{randomLayer(rng, activation, false, deepInputs), block, randomLayer(rng, activation, false, 1)}
	return plainModel(deepInputs).WithLayers(layers)
}

func TestEveryActivationHasAnExactRadialFormAtAnyDepth(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, activation := range unit.Activations {
		m := deepModel(rng, activation)
		far := randomRows(rng, deepInputs, 100, 3)
		for _, raw := range []dense.Matrix{dense.New(deepInputs, 0), randomRows(rng, deepInputs, 50, 1)} {
			radial := convert(t, m, raw, Conversion{To: "radial"})
			difference := relativeError(m, radial.Model, far)
			if difference > 1e-11 || radial.Bound != 0 {
				t.Errorf("%s: the scores differ by %v, with a bound of %v", activation.Name, difference, radial.Bound)
			}
			if kindIn(radial.Model, 1) != activation.RadialGated || kindIn(radial.Model, 2) != activation.Radial {
				t.Errorf("%s: some layer is not radial", activation.Name)
			}
		}
	}
}

func TestADeepModelsGaussiansFollowItOnNewRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, activation := range []*unit.Activation{unit.ReLU, unit.GELU, unit.Tanh} {
		m := deepModel(rng, activation)
		raw := randomRows(rng, deepInputs, 2000, 1)
		fresh := randomRows(rng, deepInputs, 2000, 1)
		one := convert(t, m, raw, Conversion{To: "gaussian"})
		many := convert(t, m, raw, Conversion{To: "multiscale"})
		oneError := relativeError(m, one.Model, fresh)
		manyError := relativeError(m, many.Model, fresh)
		if manyError > oneError/2 || manyError > 0.2 || !math.IsNaN(many.Bound) {
			t.Errorf("%s: one Gaussian is off by %v, and several by %v, with a bound of %v",
				activation.Name, oneError, manyError, many.Bound)
		}
	}
}

func TestOneLayerCanBeConvertedAlone(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	m := deepModel(rng, unit.ReLU)
	raw := randomRows(rng, deepInputs, 300, 1)
	converted := convert(t, m, raw, Conversion{To: "gaussian", Layer: new(2)})
	got := converted.Model
	if got.Earlier[0].Sphere != nil || kindIn(got, 1) != unit.ReLU.Gated || kindIn(got, 2) != unit.SphericalGaussian {
		t.Error("another layer has changed, or the last has not")
	}
	if converted.Missed[0] <= 2*deepUnits || !strings.Contains(converted.Notes[len(converted.Notes)-1].Text, "of layer 2") {
		t.Errorf("missed is %v, and the notes are %v", converted.Missed, converted.Notes)
	}
	err := Check(t.Context(), m, Conversion{To: "radial", Layer: new(3)}, nil)
	if err == nil || !strings.Contains(err.Error(), "no layer 3") {
		t.Errorf("a layer that is not there gives %v", err)
	}
}
