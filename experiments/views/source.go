// Package views computes the numbers behind each plot. Whatever shows a row of
// the data is left nil unless the reader may see the data.
package views

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/table"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Source is a result, and whether its reader may see the data.
type Source struct {
	Model    *models.Model
	Summary  experiments.Summary
	WithData bool

	detail *experiments.Detail
	// These cover the sample of training rows.
	// x is the features as the network gets them, which may be on a sphere.
	raw, features, x, values dense.Matrix
	y                        []float64
	// units is ordered by share, and a unit's number is its place there, from 1.
	units []unit
}

// unit is one hidden unit, with its part in the output.
type unit struct {
	UnitRef
	index   int // in the network
	shape   models.Shape
	weights []float64 // to each output
	size    float64   // the length of weights
	// rest is its median value, at which switching it off holds it.
	rest float64
	// stride is a typical change in its coordinate.
	stride float64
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
	s := &Source{Model: model, Summary: summary, WithData: withData && !detail.Invented, detail: detail, raw: detail.Train.Raw(), y: experiments.Cast[float64](detail.Train.Target)}
	s.Summary.Notes = []string{}
	for _, note := range detail.Notes {
		if withData || !note.Private {
			s.Summary.Notes = append(s.Summary.Notes, note.Text)
		}
	}
	s.features = model.Inputs.Features(s.raw)
	s.x = model.Sphere.Apply(s.features)
	s.values, s.units = model.Network.Values(s.x), make([]unit, model.Network.Units())
	shares := model.Network.Shares(s.values)
	for k, number := range models.RanksOf(shares) {
		block, at := model.Network.Unit(k)
		kind, values := block.Kind, s.values.Row(k)
		u := unit{index: k, shape: kind.Shape(block, at), weights: model.Network.CentredWeights(k)}
		u.size, u.rest = floats.Norm(u.weights, 2), quantile(dense.Pick(values, thin(len(values), 301)), 0.5)
		u.stride = min(stat.PopStdDev(u.shape.Coordinates(s.x), nil), 1.5)
		u.UnitRef = UnitRef{number, kind.Name(), kind.Label(), kind.Family(), u.shape.Radial(), Float(shares[k])}
		s.units[number-1] = u
	}
	return s
}

// UnitOrder lists the network's units in the order of their numbers.
func (s *Source) UnitOrder() (indices []int) {
	for _, u := range s.units {
		indices = append(indices, u.index)
	}
	return indices
}

// Portable returns the detail that a copy of the result may keep: the same, or,
// for a reader without the data, one over invented rows.
func (s *Source) Portable(ctx context.Context) (*experiments.Detail, error) {
	if s.WithData || s.detail.Invented {
		return s.detail, nil
	}
	r, err := experiments.Adopt(ctx, s.Model, nil, experiments.Spec{}, nil, experiments.Options{Detail: true})
	if err != nil {
		return nil, err
	}
	r.Detail.Path, r.Detail.Relevance, r.Detail.Sphere = s.detail.Path, s.detail.Relevance, s.detail.Sphere
	return r.Detail, nil
}

// HasTable reports whether the result was made with a table.
func (s *Source) HasTable() bool { return !s.detail.Invented }

// targetAxis falls back on the sample for a network that came without a table.
func (s *Source) targetAxis() Axis {
	target := s.Model.Target
	if !target.HasRange() && target.Levels == nil {
		target.Low, target.High = privacy.RoundOutwards(floats.Min(s.y), floats.Max(s.y))
	}
	return axisOf(target)
}

// effects says how much the unit shapes the output at each column of x, where
// it has the given values. A radial unit does so where it departs from rest. A
// ridge unit does so across its step, not on the plateaus to either side.
func (u unit) effects(x dense.Matrix, values []float64) []float64 {
	effects := make([]float64, len(values))
	if u.Radial {
		for r, v := range values {
			effects[r] = u.size * math.Abs(v-u.rest)
		}
		return effects
	}
	for r, z := range u.shape.Coordinates(x) {
		effects[r] = u.size * math.Abs(u.shape.Profile(z+u.stride)-u.shape.Profile(z-u.stride)) / 2
	}
	return effects
}

// Axis describes a variable for a plot. Dates are days since 1970, and levels are their indices.
type Axis struct {
	Label  string     `json:"label"`
	Type   table.Type `json:"type"`
	Low    Float      `json:"low"`
	High   Float      `json:"high"`
	Levels []string   `json:"levels,omitempty"`
}

func axisOf(v models.Variable) Axis {
	if v.Type == table.Category {
		return Axis{v.Label(), v.Type, -0.5, Float(len(v.Levels)) - 0.5, v.Levels}
	}
	low, high := v.Range()
	return Axis{v.Label(), v.Type, Float(low), Float(high), nil}
}

// Row is one row of the user's table.
type Row struct {
	Line   int      `json:"line"`
	Cells  []string `json:"cells" doc:"One for each input."`
	Target string   `json:"target"`
}

func (s *Source) row(rows experiments.Rows, r int) Row {
	row := Row{Line: int(rows.Lines[r]), Target: Cell(s.Model.Target, float64(rows.Target[r]), 7)}
	for i, in := range s.Model.Inputs {
		row.Cells = append(row.Cells, Cell(in.Variable, float64(rows.Inputs[i][r]), 7))
	}
	return row
}

// Cell writes a raw value as the user would.
func Cell(v models.Variable, raw float64, digits int) string {
	switch {
	case math.IsNaN(raw) || v.Type == table.Category && raw < 0:
		return "–"
	case v.Type == table.Category:
		return v.Levels[int(raw)]
	case v.Type == table.Date:
		return table.FormatDate(raw)
	}
	// Enough digits to tell values apart, however far from zero they lie.
	low, high := v.Range()
	extra := math.Log10(max(math.Abs(low), math.Abs(high)) / (high - low))
	return Number(raw, digits+int(min(max(extra, 0), 9)))
}

func quantile(values []float64, p float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

// rounded keeps five digits of the values' range, which is plenty to draw and a third of the bytes.
func rounded(values []float64) []Float {
	out, low, high := experiments.Cast[Float](values), math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	if parts := math.Pow(10, max(5-math.Ceil(math.Log10(high-low)), 0)); parts < 1e22 {
		for i, v := range values {
			out[i] = Float(math.Round(v*parts) / parts)
		}
	}
	return out
}

// thin returns at most limit evenly spaced indices below n.
func thin(n, limit int) []int {
	indices := make([]int, min(n, limit))
	for i := range indices {
		indices[i] = i * n / len(indices)
	}
	return indices
}

func linspace(low, high Float, n int) []float64 {
	return floats.Span(make([]float64, n), float64(low), float64(high))
}
