package privacy

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func normalRows(rng *rand.Rand, inputs, rows int) dense.Matrix {
	raw := dense.New(inputs, rows)
	for i := range raw.Data {
		raw.Data[i] = rng.NormFloat64()
	}
	return raw
}

// modelOf has inputs that are their own features.
func modelOf(inputs int, units ...unit.Block) *models.Model {
	m := &models.Model{Layer: models.Layer{Network: models.NewNetwork(units[0].Inputs, 1, units...)}}
	for j := range inputs {
		variable := models.Variable{Name: fmt.Sprint("x", j), Type: table.Number, Scale: 1}
		m.Inputs = append(m.Inputs, models.Input{Variable: variable})
	}
	return m
}

func gaussianAt(centre []float64) unit.Block {
	metric := slices.Repeat([]float64{1}, len(centre))
	return unit.NewBlock(unit.Gaussian, 1, len(centre), dense.FromRows(metric), dense.FromRows(centre))
}

func sigmoidAlong(w []float64) unit.Block {
	return unit.NewBlock(unit.Sigmoid, 1, len(w), dense.FromRows(w), dense.New(1, 1))
}

// clearanceOf is the definition, by brute force.
func clearanceOf(point []float64, raw dense.Matrix) float64 {
	distancesFrom := func(point []float64) (distances []float64) {
		for r := range raw.Cols {
			distances = append(distances, floats.Distance(point, raw.Col(r), 2))
		}
		return distances
	}
	distances := distancesFrom(point)
	row := raw.Col(floats.MinIdx(distances))
	spacings := slices.DeleteFunc(distancesFrom(row), func(d float64) bool { return d == 0 })
	return floats.Min(distances) / floats.Min(spacings)
}

func TestExposureAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	exposed := 0
	for trial := range 200 {
		raw := normalRows(rng, 8+trial%5, 600)
		if trial%2 == 0 { // every row three times
			raw = raw.Beside(raw).Beside(raw)
		}
		centre := raw.Col(rng.IntN(raw.Cols))
		floats.AddScaled(centre, 0.25*rng.Float64(), normalRows(rng, raw.Rows, 1).Data)
		exposures := Exposures(modelOf(raw.Rows, gaussianAt(centre)), raw)
		clearance := clearanceOf(centre, raw)
		if (len(exposures) == 1) != (clearance < Clearance) {
			t.Fatalf("trial %d: %d exposures at a clearance of %v", trial, len(exposures), clearance)
		}
		for _, e := range exposures {
			exposed++
			got := clearanceOf(e.ClearedCentre, raw)
			if math.Abs(got-math.Hypot(clearStep, sideStep)) > 1e-9 {
				t.Fatalf("trial %d: the cleared centre has a clearance of %v", trial, got)
			}
		}
	}
	if exposed < 50 || exposed > 150 {
		t.Errorf("%d of 200 centres were exposed, so the trials hardly test both answers", exposed)
	}
}

func TestADeepNetworkHoldsARowThatItsFirstLayerPointsAt(t *testing.T) {
	const inputs, rows = 2 * ManyInputs, 50
	rng := rand.New(rand.NewPCG(1, 1))
	raw := normalRows(rng, inputs, rows)
	identity := dense.New(inputs, inputs)
	for i := range inputs {
		identity.Row(i)[i] = 1
	}
	other := normalRows(rng, 1, inputs).Data
	network := func(w []float64) models.Network { return models.NewNetwork(len(w), 1, sigmoidAlong(w)) }
	for name, layerAlong := range map[string]func(w []float64) models.Layer{
		"a unit": func(w []float64) models.Layer { return models.Layer{Network: network(w)} },
		"a unit behind a projection": func(w []float64) models.Layer {
			return models.Layer{Projection: &models.Affine{Weights: identity}, Network: network(w)}
		},
		"a row of a projection": func(w []float64) models.Layer {
			return models.Layer{Projection: &models.Affine{Weights: dense.FromRows(w, other)}, Network: network([]float64{1, 1})}
		},
	} {
		holds := func(w []float64) bool {
			layers := []models.Layer{layerAlong(w), {Network: network([]float64{1})}}
			return HoldsRows(modelOf(inputs, sigmoidAlong(w)).WithLayers(layers), raw)
		}
		if !holds(raw.Col(7)) {
			t.Errorf("%s along a row is not found", name)
		}
		if holds(normalRows(rng, 1, inputs).Data) {
			t.Errorf("%s along no row is taken for one", name)
		}
	}
}
