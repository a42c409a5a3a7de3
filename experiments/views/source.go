package views

import (
	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/experiments/views/redact"
	"basislab/models"
	"basislab/models/unit"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Source is a result as one reader may see it. Every view is a method of it.
type Source struct {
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
	_, hasRows := result.Rows()
	return &Source{Model: result.Model, Summary: result.Summary, WithData: hasRows, result: result}
}

// Portable returns the detail that the reader's own copy of the result may store.
func (s *Source) Portable() *experiments.Detail { return s.result.Portable() }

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
type UnitRef struct {
	Number int    `json:"number"`
	Kind   string `json:"kind"`
	Label  string `json:"label"`
	Family string `json:"family" enum:"sigmoid,gaussian,other"`
	Radial bool   `json:"radial"`
	// Share is the deviation of its contribution, over the sum of all units'.
	Share Float `json:"share"`
}

func refOf(u plot.Unit) UnitRef {
	ref := refOfKind(u.Kind)
	ref.Number = u.Number
	ref.Radial = u.Shape.Radial()
	ref.Share = u.Share
	return ref
}

// refOfKind is for a unit that has no number, since it is not one of the finished network's.
func refOfKind(kind unit.Kind) UnitRef {
	return UnitRef{Kind: kind.Name(), Label: kind.Label(), Family: kind.Family()}
}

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
