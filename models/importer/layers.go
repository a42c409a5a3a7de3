package importer

// This file has what is done to a network's layers, whichever form they were read from.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// largestWeight leaves room to square and sum any weights without overflow.
const largestWeight = 1e100

var errUnusableWeight = message.Errorf("the network has a weight that is not finite, or is beyond 1e100")

func hasUnusableWeight(lists ...[]float64) bool {
	isUnusable := func(v float64) bool { return math.IsNaN(v) || math.Abs(v) >= largestWeight }
	return slices.ContainsFunc(lists, func(list []float64) bool { return slices.ContainsFunc(list, isUnusable) })
}

func checkWeights(layer models.Layer) error {
	lists := [][]float64{layer.Network.Weights.Data, layer.Network.Bias}
	for _, b := range layer.Network.Blocks {
		lists = append(lists, b.Params)
	}
	for _, a := range []*models.Affine{layer.Projection, layer.Skip} {
		if a != nil {
			lists = append(lists, a.Weights.Data, a.Bias)
		}
	}
	if hasUnusableWeight(lists...) {
		return errUnusableWeight
	}
	return nil
}

// addLinearUnits adds weights·x to a network's outputs, by a linear unit for each. Their thresholds take over its bias.
func addLinearUnits(n *models.Network, weights dense.Matrix) {
	outputs := weights.Rows
	n.Blocks = append(n.Blocks, unit.NewBlock(unit.Linear, outputs, weights.Cols, weights, dense.From(outputs, 1, n.Bias)))
	n.Weights = n.Weights.Beside(dense.Identity(outputs))
	n.Bias = make([]float64, outputs)
}

// linearNetwork is x → weights·x + bias.
func linearNetwork(weights dense.Matrix, bias []float64) models.Network {
	n := models.Network{Inputs: weights.Cols, Weights: dense.New(weights.Rows, 0), Bias: bias}
	addLinearUnits(&n, weights)
	return n
}

// withLastLayerHidden adds a linear head after a hidden layer of one unit on
// one input, which [models.Model.HiddenLayers] would otherwise take for an activation on the output.
func withLastLayerHidden(layers []models.Layer) []models.Layer {
	last := len(layers) - 1
	if layers[last].IsLinear() || slices.Contains(new(models.Model).WithLayers(layers).HiddenLayers(), last) {
		return layers
	}
	outputs := layers[last].Network.Outputs()
	return append(layers, models.Layer{Network: linearNetwork(dense.Identity(outputs), make([]float64, outputs))})
}

// replaceTanh gives a model that is one plain layer of tanh units sigmoid units instead, by tanh z = 2σ(2z) − 1.
func replaceTanh(m *models.Model) {
	isPlain := m.IsShallow() && (m.Sphere == nil || m.Sphere.Map == models.Normalise)
	n := &m.Network
	if !isPlain || n.Blocks[0].Kind != unit.Tanh.Ridge {
		return
	}
	ridges, _ := n.Blocks[0].Ridges()
	for o, row := range n.Weights.RowSlices() {
		n.Bias[o] -= floats.Sum(row)
	}
	for _, weights := range [][]float64{ridges.Gate.Weights.Data, ridges.Gate.Thresholds, n.Weights.Data} {
		floats.Scale(2, weights)
	}
	ridges.Activation = unit.Logistic
	n.Blocks[0] = ridges.Block()
}

// mergeTwoScores leaves a model of two classes with one score, since only the difference of theirs counts.
func mergeTwoScores(m *models.Model) {
	n := &m.Network
	if n.Outputs() != 2 {
		return
	}
	difference := func(rows dense.Matrix) dense.Matrix {
		return dense.RowVector(floats.SubTo(make([]float64, rows.Cols), rows.Row(1), rows.Row(0)))
	}
	if m.IsLinear() {
		weights := n.Blocks[0].Field(0)
		thresholds := n.Blocks[0].Field(1)
		*n = linearNetwork(difference(weights), difference(thresholds).Data)
		return
	}
	n.Weights = difference(n.Weights)
	n.Bias = []float64{n.Bias[1] - n.Bias[0]}
}
