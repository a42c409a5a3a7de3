package models

import (
	"slices"

	"basislab/models/dense"
	"basislab/models/table"
)

// Model is a list of layers, with all that turns a user's rows into predictions. A fitted model has one layer.
type Model struct {
	Format int      `json:"format"`
	Recipe string   `json:"recipe"`
	Inputs Inputs   `json:"inputs"`
	Target Variable `json:"target"`
	// Event is the rarer of two classes in the training rows, if that is known. A [Threshold] is for it by default.
	Event string `json:"event,omitempty"`
	// Reading is how the training table wrote its values.
	Reading table.Conventions `json:"reading,omitzero"`
	// HoldsRows marks a model whose numbers give back rows of the data, so that it cannot be shared without them.
	HoldsRows bool `json:"holds_rows,omitempty"`
	// Earlier holds the layers before the last, of which only an imported network has any.
	Earlier []Layer `json:"earlier_layers,omitempty"`
	// Layer is the last, whose network gives the scores. It has no skip connection.
	Layer
	Interval *Interval `json:"interval,omitempty"`
	Groups   *Groups   `json:"groups,omitempty"`
	Image    *Image    `json:"image,omitempty"`
}

// The two tasks.
const (
	Regression     = "regression"
	Classification = "classification"
)

// Classifies reports whether the target is a category.
func (m *Model) Classifies() bool { return m.Target.Type == table.Category }

// Task returns [Regression] or [Classification].
func (m *Model) Task() string {
	if m.Classifies() {
		return Classification
	}
	return Regression
}

// IsAdditive reports whether the units add up to the prediction, and not to a score that a link then bends.
func (m *Model) IsAdditive() bool { return m.Target.Link == "" && !m.Classifies() }

// Layers lists them from the inputs to the scores.
func (m *Model) Layers() []Layer { return append(slices.Clone(m.Earlier), m.Layer) }

// WithLayers returns a copy of the model that has other layers.
func (m *Model) WithLayers(layers []Layer) *Model {
	changed := *m
	last := len(layers) - 1
	changed.Earlier = nil
	if last > 0 {
		changed.Earlier = slices.Clone(layers[:last])
	}
	changed.Layer = layers[last]
	return &changed
}

// IsShallow reports whether the units of the model's one network read its features, with at most a sphere between them.
func (m *Model) IsShallow() bool { return len(m.Earlier) == 0 && m.Projection == nil }

// HiddenLayers lists the places of the layers that a user would count. That leaves out the
// linear ones, and a last layer that only applies an activation to the one output of a deep network.
func (m *Model) HiddenLayers() []int {
	var places []int
	for place, layer := range m.Layers() {
		isLast := place > 0 && place == len(m.Earlier)
		activatesOutput := isLast && layer.Network.Units() == 1 && m.Earlier[place-1].Network.Outputs() == 1
		if !layer.IsLinear() && !activatesOutput {
			places = append(places, place)
		}
	}
	return places
}

// Parameters counts the numbers that a point prediction needs, scaling aside.
func (m *Model) Parameters() (count int) {
	if m.IsShallow() {
		return m.Network.NeededSize()
	}
	for _, layer := range m.Layers() {
		count += layer.Parameters()
	}
	return count
}

// Features returns the inputs of the last layer's network, for raw values (inputs × rows).
func (m *Model) Features(raw dense.Matrix) dense.Matrix {
	return m.LastFeatures(m.Inputs.Features(raw))
}

// LastFeatures is [Model.Features] for values that the inputs have encoded already.
func (m *Model) LastFeatures(encoded dense.Matrix) dense.Matrix {
	return m.Layer.Features(Through(m.Earlier, encoded))
}

// Scores returns the last layer's outputs for raw values (inputs × rows).
func (m *Model) Scores(raw dense.Matrix) dense.Matrix {
	scores := dense.New(m.Network.Outputs(), raw.Cols)
	pass := Pass{Network: m.Network}
	var encoded dense.Matrix
	for from, to := range dense.Blocks(raw.Cols) {
		m.Inputs.Encode(&encoded, raw.ColRange(from, to))
		pass.Forward(m.LastFeatures(encoded))
		scores.ColRange(from, to).Copy(pass.Outputs)
	}
	return scores
}

// Interpret turns scores into one row in the target's units, or into a row of
// probabilities for each class.
func (m *Model) Interpret(scores dense.Matrix) dense.Matrix {
	if m.Classifies() {
		return m.Target.Likelihood().Link(new(dense.Matrix), scores)
	}
	predictions := scores.Clone()
	for r, score := range predictions.Data {
		predictions.Data[r] = m.Target.Prediction(score)
	}
	return predictions
}

// Variables lists the target, then the inputs.
func (m *Model) Variables() []Variable {
	variables := []Variable{m.Target}
	for _, in := range m.Inputs {
		variables = append(variables, in.Variable)
	}
	return variables
}
