package views

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/privacy"
	"basislab/models/unit"
)

// evaluation is a network's units at some points (units × points).
type evaluation struct {
	values dense.Matrix
	// coordinates holds each unit's distance or projection.
	coordinates dense.Matrix
}

// evaluate takes raw values through a network over the model's features. It works a
// block at a time, since a wide table's features at all the points would take gigabytes.
func evaluate(m *models.Model, n models.Network, raw dense.Matrix) evaluation {
	shapes := make([]unit.Shape, n.Units())
	for k := range shapes {
		block, at := n.Unit(k)
		shapes[k] = block.Kind.Shape(block, at)
	}
	e := evaluation{values: dense.New(n.Units(), raw.Cols), coordinates: dense.New(n.Units(), raw.Cols)}
	for from, to := range dense.Blocks(raw.Cols) {
		x := m.Features(raw.ColRange(from, to))
		e.values.ColRange(from, to).Copy(n.Values(x))
		for k, shape := range shapes {
			copy(e.coordinates.Row(k)[from:], shape.Coordinates(x))
		}
	}
	return e
}

// sample is the training rows that a result keeps.
type sample struct {
	// x is the features as the network gets them, which may be on a sphere.
	raw, features, x dense.Matrix
	y                []float64
	evaluation
}

func newSample(m *models.Model, rows experiments.Rows) *sample {
	s := &sample{raw: rows.Raw(), y: experiments.Cast[float64](rows.Target)}
	s.features = m.Inputs.Features(s.raw)
	s.x = m.Sphere.Apply(s.features)
	s.evaluation = evaluate(m, m.Network, s.raw)
	return s
}

const (
	// quantileRows is plenty for a median, and for the ends of an axis.
	quantileRows = 301
	// spanTail is the share of the rows that a unit's span leaves out at each end.
	spanTail = 0.005
	// longestStride, in a unit's own coordinate, is about half the width of a sigmoid's step.
	longestStride = 1.5
)

// digest describes the units and the features. It leaves the regions out.
func (s *sample) digest(m *models.Model) *experiments.Digest {
	d := &experiments.Digest{Sample: len(s.y), Target: roundedSpan(floats.Min(s.y), floats.Max(s.y))}
	some := dense.Spaced(len(s.y), quantileRows)
	for k, share := range m.Network.Shares(s.values) {
		values := s.values.Row(k)
		coordinates := s.coordinates.Row(k)
		ends := quantiles(dense.Pick(coordinates, some), spanTail, 1-spanTail)
		d.Units = append(d.Units, experiments.UnitDigest{
			Share:  Float(share),
			Rest:   Float(quantiles(dense.Pick(values, some), 0.5)[0]),
			Swing:  Float(floats.Max(values) - floats.Min(values)),
			Stride: Float(min(stat.PopStdDev(coordinates, nil), longestStride)),
			Span:   roundedSpan(ends[0], ends[1]),
		})
	}
	for _, feature := range s.features.RowSlices() {
		mean, deviation := stat.PopMeanStdDev(feature, nil)
		d.Features = append(d.Features, experiments.FeatureDigest{Mean: Float(mean), Deviation: Float(deviation)})
	}
	return d
}

// quantiles sorts values.
func quantiles(values []float64, shares ...float64) []float64 {
	slices.Sort(values)
	found := make([]float64, len(shares))
	for i, share := range shares {
		found[i] = stat.Quantile(share, stat.Empirical, values, nil)
	}
	return found
}

func roundedSpan(low, high float64) [2]Float {
	low, high = privacy.RoundOutwards(low, high)
	return [2]Float{Float(low), Float(high)}
}

// errorOf returns the root mean squared error of some scores for these rows, or their share of wrong classes.
func (s *sample) errorOf(m *models.Model, scores dense.Matrix) Float {
	answers := m.Interpret(scores)
	if !m.Classifies() {
		return Float(floats.Distance(answers.Data, s.y, 2) / math.Sqrt(float64(len(s.y))))
	}
	var wrong Float
	for r, class := range likelihood.Likeliest(answers) {
		if class != int(s.y[r]) {
			wrong++
		}
	}
	return wrong / Float(len(s.y))
}
