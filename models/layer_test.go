package models

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func ridgeNetwork(a *unit.Activation, weights dense.Matrix, thresholds []float64, outputs dense.Matrix) Network {
	ridges := unit.Ridges{Activation: a, Gate: unit.Projections{Weights: weights, Thresholds: thresholds}}
	return NewNetwork(weights.Cols, outputs.Rows).With(ridges.Block(), outputs)
}

// residualModel projects two inputs to three, adds a normalised ReLU block to those, and ends with a linear head.
func residualModel() *Model {
	projection := &Affine{Weights: dense.FromRows([]float64{1, 0}, []float64{0, 1}, []float64{1, 1}), Bias: []float64{0, 0, 1}}
	down := dense.From(3, 1, []float64{1, 2, 3})
	block := Layer{
		Projection: projection,
		Sphere:     &Sphere{Map: LayerNorm, Radius: 1, Epsilon: 0.5},
		Network:    ridgeNetwork(unit.ReLU, dense.FromRows([]float64{0, 0, 2}), []float64{-1}, down),
		Skip:       projection,
	}
	line := unit.NewBlock(unit.Linear, 1, 3, dense.FromRows([]float64{1, 1, 1}), dense.New(1, 1))
	head := Layer{Network: NewNetwork(3, 1).With(line, dense.Identity(1))}
	number := func(name string) Variable { return Variable{Name: name, Type: table.Number, Scale: 1} }
	m := &Model{Inputs: Inputs{{Variable: number("a")}, {Variable: number("b")}}, Target: number("y")}
	return m.WithLayers([]Layer{block, head})
}

func TestADeepModelAppliesItsLayersInTurn(t *testing.T) {
	// The projection of (1, 2) is (1, 2, 4). Less its mean, that is (−4, −1, 5)/3, whose squared length is 14/3.
	unitValue := 2*(5.0/3)/math.Sqrt(14.0/3+0.5) - 1
	want := 1 + 2 + 4 + (1+2+3)*unitValue

	file, err := residualModel().Encode()
	if err != nil {
		t.Fatal(err)
	}
	m, err := Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	got := m.Scores(dense.From(2, 1, []float64{1, 2})).Data
	if !floats.EqualApprox(got, []float64{want}, 1e-14) {
		t.Errorf("the score is %v, want %v", got, want)
	}
	if m.Format != Format {
		t.Errorf("the file has format %d, whose readers would overlook its earlier layers", m.Format)
	}
}

func TestLayersThatDoNotFitTogetherAreRefused(t *testing.T) {
	faults := map[string]func(m *Model){
		"a narrow skip":       func(m *Model) { m.Earlier[0].Skip = &Affine{Weights: dense.New(2, 2)} },
		"no projection":       func(m *Model) { m.Earlier[0].Projection = nil },
		"a skip in the last":  func(m *Model) { m.Skip = &Affine{Weights: dense.New(1, 3)} },
		"an unknown map":      func(m *Model) { m.Earlier[0].Sphere.Map = "batch" },
		"a negative epsilon":  func(m *Model) { m.Earlier[0].Sphere.Epsilon = -1 },
		"a short bias":        func(m *Model) { m.Earlier[0].Projection.Bias = []float64{1} },
		"an empty projection": func(m *Model) { m.Earlier[0].Projection = &Affine{} },
	}
	for name, damage := range faults {
		m := residualModel()
		damage(m)
		file, err := m.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestHiddenLayersLeaveOutTheHeadAndAnOutputsActivation(t *testing.T) {
	m := residualModel()
	bounded := Layer{Network: ridgeNetwork(unit.Logistic, dense.Identity(1), []float64{0}, dense.Identity(1))}
	for _, m := range []*Model{m, m.WithLayers(append(m.Layers(), bounded))} {
		if !slices.Equal(m.HiddenLayers(), []int{0}) {
			t.Errorf("of %d layers, the hidden ones are %v", len(m.Layers()), m.HiddenLayers())
		}
	}
}
