// Package views computes the numbers behind each plot. Whatever shows a row of
// the data is left nil unless the reader may see the data.
package views

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/unit"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Source is a result, and whether its reader may see the data.
type Source struct {
	Model    *models.Model
	Summary  experiments.Summary
	WithData bool

	detail *experiments.Detail
	// sample is nil for a copy that has only the digest.
	sample *sample
	// digest has no regions until they are first needed.
	digest *experiments.Digest
	// anchors holds, for each region that is split, the two rows of the sample between which it is.
	anchors [][2]int
	// units is ordered by share, and a unit's number is its place there, from 1.
	units []rankedUnit
}

// rankedUnit is one hidden unit, with its part in the output.
type rankedUnit struct {
	UnitRef
	index   int // in the network
	onRows  experiments.UnitDigest
	shape   unit.Shape
	weights []float64 // to each output
	size    float64   // the length of weights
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

// NewSource prepares a result for viewing.
func NewSource(model *models.Model, summary experiments.Summary, detail *experiments.Detail, withData bool) *Source {
	s := &Source{Model: model, Summary: summary, detail: detail, digest: detail.Digest}
	if s.digest == nil {
		s.sample = newSample(model, detail.Train)
		s.digest = s.sample.digest(model)
	}
	s.WithData = withData && s.hasRows()
	if !withData {
		s.Summary.Metrics = summary.Metrics.WithoutCells()
	}
	s.Summary.Notes = []string{}
	for _, note := range detail.Notes {
		if withData || !note.Private {
			s.Summary.Notes = append(s.Summary.Notes, note.Text)
		}
	}
	s.numberUnits()
	return s
}

func (s *Source) numberUnits() {
	network := s.Model.Network
	shares := make([]float64, network.Units())
	for k, u := range s.digest.Units {
		shares[k] = float64(u.Share)
	}
	s.units = make([]rankedUnit, network.Units())
	for k, number := range models.RanksOf(shares) {
		block, at := network.Unit(k)
		kind := block.Kind
		u := rankedUnit{index: k, onRows: s.digest.Units[k], shape: kind.Shape(block, at), weights: network.CentredWeights(k)}
		u.size = floats.Norm(u.weights, 2)
		u.UnitRef = UnitRef{number, kind.Name(), kind.Label(), kind.Family(), u.shape.Radial(), u.onRows.Share}
		s.units[number-1] = u
	}
}

// UnitOrder lists the network's units in the order of their numbers.
func (s *Source) UnitOrder() (indices []int) {
	for _, u := range s.units {
		indices = append(indices, u.index)
	}
	return indices
}

// unitNumbers gives the number of each of the network's units.
func (s *Source) unitNumbers() []int {
	numbers := make([]int, len(s.units))
	for _, u := range s.units {
		numbers[u.index] = u.Number
	}
	return numbers
}

// Portable returns the detail that a copy of the result may keep. For a reader
// without the data it has the digest in place of the rows, and no replay, whose early units may lie on rows.
func (s *Source) Portable() *experiments.Detail {
	d := s.detail
	if s.WithData || d.Synthetic {
		return d
	}
	s.regions()
	portable := &experiments.Detail{Path: d.Path, Relevance: d.Relevance, Sphere: d.Sphere, Audit: d.Audit, Digest: s.digest}
	portable.Notes = slices.DeleteFunc(slices.Clone(d.Notes), func(note message.Note) bool { return note.Private })
	return portable
}

// HasTable reports whether the result was made with a table.
func (s *Source) HasTable() bool { return !s.detail.Synthetic }

// hasRows reports whether some of that table's rows are at hand, whoever may see them.
func (s *Source) hasRows() bool { return s.sample != nil && s.HasTable() }

// targetAxis falls back on the sample for a network that came without a table.
func (s *Source) targetAxis() plot.Axis {
	target := s.Model.Target
	if !target.HasRange() && target.Levels == nil {
		target.Low = float64(s.digest.Target[0])
		target.High = float64(s.digest.Target[1])
	}
	return plot.AxisOf(target)
}

// effects says how much the unit shapes the output at some points, where it has
// the given coordinates and values. A radial unit does so where it departs from
// rest. A ridge unit does so across its step, not on the plateaus to either side.
func (u rankedUnit) effects(coordinates, values []float64) []float64 {
	effects := make([]float64, len(values))
	if u.Radial {
		for r, v := range values {
			effects[r] = u.size * math.Abs(v-float64(u.onRows.Rest))
		}
		return effects
	}
	stride := float64(u.onRows.Stride)
	for r, z := range coordinates {
		effects[r] = u.size * math.Abs(u.shape.Profile(z+stride)-u.shape.Profile(z-stride)) / 2
	}
	return effects
}
