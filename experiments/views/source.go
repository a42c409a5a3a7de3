package views

import (
	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/experiments/views/redact"
	"basislab/models"
	"basislab/models/block"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Source is a result as one reader may see it. Every view is a method of it.
type Source struct {
	// Model is nil for a captured block.
	Model   *models.Model
	Summary experiments.Summary
	// WithData tells a page whether the views show rows. Setting it shows none.
	WithData bool

	result *redact.Result
}

// WithData prepares a result, which must have its detail, for a reader who may see its rows.
func WithData(stored *experiments.Result) *Source {
	return newSource(redact.WithData(stored))
}

// WithoutData prepares a result for a reader who may not. See [redact.WithoutData] for what that leaves out.
func WithoutData(stored *experiments.Result) (*Source, error) {
	result, err := redact.WithoutData(stored)
	if err != nil {
		return nil, err
	}
	return newSource(result), nil
}

func newSource(result *redact.Result) *Source {
	return &Source{Model: result.Model, Summary: result.Summary, WithData: result.ShowsRows(), result: result}
}

// Portable returns the detail that the reader's own copy of the result may store.
func (s *Source) Portable() *experiments.Detail { return s.result.Portable() }

// HasModel reports whether the result is anything but a captured block.
func (s *Source) HasModel() bool { return s.Model != nil }

// HasShallowModel reports whether the model's units can be described in terms of its inputs.
func (s *Source) HasShallowModel() bool { return s.HasModel() && s.Model.IsShallow() }

// NeedModel is the error for asking of a captured block what only a model has.
func (s *Source) NeedModel() error {
	if s.HasModel() {
		return nil
	}
	return block.ErrNoModel
}

// Target is the model's, and empty for a captured block.
func (s *Source) Target() models.Variable {
	if !s.HasModel() {
		return models.Variable{}
	}
	return s.Model.Target
}

// Recipe names what made the result.
func (s *Source) Recipe() string {
	if !s.HasModel() {
		return experiments.BlockTask
	}
	return s.Model.Recipe
}

// HoldsRows reports whether the weights give back rows of the data.
func (s *Source) HoldsRows() bool { return s.Summary.HoldsRows || s.HasModel() && s.Model.HoldsRows }

// HasTable reports whether the result was made with a table.
func (s *Source) HasTable() bool { return s.result.HasTable }

// DescribeWithheld tells a reader without the data that the model lacks its groups. It is empty if it lacks nothing.
func (s *Source) DescribeWithheld() string { return s.result.DescribeWithheld() }

// ByRelevance lists the inputs' indices, most relevant first. If nothing was found, they keep their order.
func (s *Source) ByRelevance() []int {
	return plot.Largest(s.result.Relevance, len(s.Model.Inputs))
}

// targetAxis falls back on the sample for a network that came without a table.
func (s *Source) targetAxis() plot.Axis {
	target := s.Model.Target
	if !target.HasRange() && target.Levels == nil {
		target.Low = float64(s.result.TargetSpan[0])
		target.High = float64(s.result.TargetSpan[1])
	}
	return plot.AxisOf(target)
}

// UnitRef identifies a unit in every plot.
type UnitRef = plot.UnitRef

// UnitOrder lists the network's units in the order of their numbers.
func (s *Source) UnitOrder() []int {
	var indices []int
	for _, u := range s.result.Units {
		indices = append(indices, u.Index)
	}
	return indices
}

// unitNumbers gives the number of each of the network's units.
func (s *Source) unitNumbers() []int {
	numbers := make([]int, len(s.result.Units))
	for _, u := range s.result.Units {
		numbers[u.Index] = u.Number
	}
	return numbers
}
