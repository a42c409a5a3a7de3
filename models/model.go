package models

import (
	"basislab/models/dense"
	"basislab/models/table"
)

// Model is a network with all that turns a user's rows into predictions.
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
	HoldsRows bool      `json:"holds_rows,omitempty"`
	Sphere    *Sphere   `json:"sphere,omitempty"`
	Network   Network   `json:"network"`
	Interval  *Interval `json:"interval,omitempty"`
	Groups    *Groups   `json:"groups,omitempty"`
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

// Parameters counts the numbers that a point prediction needs, scaling aside.
func (m *Model) Parameters() int { return m.Network.NeededSize() }

// Features returns the network's inputs for raw values (inputs × rows).
func (m *Model) Features(raw dense.Matrix) dense.Matrix {
	return m.Sphere.Apply(m.Inputs.Features(raw))
}

// Scores returns the network's outputs for raw values (inputs × rows).
func (m *Model) Scores(raw dense.Matrix) dense.Matrix {
	scores := dense.New(m.Network.Outputs(), raw.Cols)
	pass := Pass{Network: m.Network}
	var features dense.Matrix
	for from, to := range dense.Blocks(raw.Cols) {
		m.Inputs.Encode(&features, raw.ColRange(from, to))
		pass.Forward(m.Sphere.Apply(features))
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
