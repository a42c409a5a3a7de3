package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// plainLayer is a hidden layer in the plain form. Its activation and its α are the network's, unless it has its own.
type plainLayer struct {
	Activation string      `json:"activation"`
	Alpha      *float64    `json:"alpha"`
	Weights    [][]float64 `json:"weights"`
	Bias       []float64   `json:"bias"`
}

// defaultAlphas are PyTorch's.
var defaultAlphas = map[*unit.Activation]float64{unit.LeakyReLU: 0.01, unit.ELU: 1}

func activationNamed(name string) (*unit.Activation, error) {
	if strings.EqualFold(name, "logistic") {
		return unit.Logistic, nil
	}
	activation := unit.ActivationNamed(strings.ToLower(name))
	if activation != nil {
		return activation, nil
	}
	var known []string
	for _, a := range unit.Activations {
		known = append(known, a.Name)
	}
	return nil, message.Errorf("the hidden units are %s, and the known activations are %s; %s",
		message.Quote(name), strings.Join(known, ", "), blockAdvice)
}

// hiddenLayers lists them, whether the file has the fields for one or for several.
func (p *plain) hiddenLayers() ([]plainLayer, error) {
	hidden := slices.Clone(p.HiddenLayers)
	if len(hidden) == 0 {
		hidden = []plainLayer{{Weights: p.HiddenWeights, Bias: p.HiddenBias}}
	} else if p.HiddenWeights != nil || p.HiddenBias != nil {
		return nil, message.Errorf("the network has hidden_layers, so it cannot have hidden_weights or hidden_bias too")
	}
	for i, layer := range hidden {
		if len(layer.Weights) == 0 || len(layer.Weights[0]) == 0 || len(p.OutputWeights) == 0 {
			return nil, message.Errorf("the network needs hidden_weights, or weights in each of its hidden_layers, " +
				"with a row for each unit, and output_weights, with a row for each output")
		}
		hidden[i].Activation = cmp.Or(layer.Activation, p.Activation)
		hidden[i].Alpha = cmp.Or(layer.Alpha, p.Alpha)
	}
	return hidden, nil
}

// checkSizes returns how many numbers the layers will have.
func (p *plain) checkSizes(hidden []plainLayer) (numbers int, err error) {
	inputs, outputs := len(hidden[0].Weights[0]), len(p.OutputWeights)
	width := inputs
	for i, layer := range hidden {
		units := len(layer.Weights)
		if err := checkLayerSizes(inputs, units, outputs); err != nil {
			return 0, err
		}
		if !allHaveLength(layer.Weights, width) || len(layer.Bias) != units {
			return 0, errSizes(fmt.Sprint("hidden layer ", i+1), width, units)
		}
		numbers += units * width
		if i > 0 {
			numbers += width * width // The layer before passes its units on by an identity.
		}
		width = units
	}
	if !allHaveLength(p.OutputWeights, width) || len(p.OutputBias) != outputs {
		return 0, errSizes("the output layer", width, outputs)
	}
	return numbers + outputs*width, nil
}

func errSizes(layer string, inputs, rows int) error {
	return message.Errorf("the sizes disagree: %s has %s, so each row of its weights needs %s, and its bias %d",
		layer, message.Count(inputs, "input"), message.Count(inputs, "number"), rows)
}

func allHaveLength(rows [][]float64, length int) bool {
	return !slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != length })
}

// layers checks the network's layers, and returns them as a model's.
func (p *plain) layers(reserve func(bytes int) error) ([]models.Layer, error) {
	hidden, err := p.hiddenLayers()
	if err != nil {
		return nil, err
	}
	numbers, err := p.checkSizes(hidden)
	if err != nil {
		return nil, err
	}
	if err := reserveLayers(len(hidden), numbers, reserve); err != nil {
		return nil, err
	}
	layers := make([]models.Layer, len(hidden))
	for i, layer := range hidden {
		units, err := layer.block()
		if err != nil {
			return nil, err
		}
		network := models.Network{Inputs: units.Inputs, Blocks: []unit.Block{units}}
		if i < len(hidden)-1 {
			network.Weights = dense.Identity(units.Units)
			network.Bias = make([]float64, units.Units)
		} else {
			network.Weights = dense.FromRows(p.OutputWeights...)
			network.Bias = p.OutputBias
		}
		layers[i].Network = network
		if err := checkWeights(layers[i]); err != nil {
			return nil, err
		}
	}
	if p.Normalise {
		layers[0].Sphere = &models.Sphere{Map: models.Normalise, Radius: 1}
	}
	return withLastLayerHidden(layers), nil
}

func (l plainLayer) block() (unit.Block, error) {
	activation, err := activationNamed(l.Activation)
	if err != nil {
		return unit.Block{}, err
	}
	gate := unit.Projections{Weights: dense.FromRows(l.Weights...), Thresholds: l.Bias}
	ridges := unit.Ridges{Activation: activation, Gate: gate}
	if activation.HasAlpha() {
		alpha := cmp.Or(l.Alpha, new(defaultAlphas[activation]))
		ridges.Alphas = slices.Repeat([]float64{*alpha}, len(l.Bias))
	}
	return ridges.Block(), nil
}
