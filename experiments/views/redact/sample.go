package redact

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/privacy"
)

// Sample is the training rows that a result keeps, at each stage of their way through the model. Each matrix has a
// column for each row.
type Sample struct {
	// Raw is in the user's units, and Features is scaled and encoded.
	Raw      dense.Matrix
	Features dense.Matrix
	// X is the features as the last network gets them, which may be on a sphere.
	X dense.Matrix
	Y []float64
	plot.Evaluation
}

func newSample(m *models.Model, rows experiments.Rows) *Sample {
	s := &Sample{Raw: rows.Raw(), Y: experiments.Cast[float64](rows.Target)}
	s.Features = m.Inputs.Features(s.Raw)
	s.X = m.LastFeatures(s.Features)
	s.Evaluation = plot.Evaluate(m, m.Network, s.Raw)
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
func (s *Sample) digest(m *models.Model) *experiments.Digest {
	d := &experiments.Digest{
		Sample: len(s.Y),
		Target: roundedSpan(floats.Min(s.Y), floats.Max(s.Y)),
	}
	for k, share := range m.Network.Shares(s.Values) {
		d.Units = append(d.Units, digestUnit(share, s.Values.Row(k), s.Coordinates.Row(k)))
	}
	for _, feature := range s.Features.RowSlices() {
		mean, deviation := stat.PopMeanStdDev(feature, nil)
		d.Features = append(d.Features, experiments.FeatureDigest{Mean: Float(mean), Deviation: Float(deviation)})
	}
	return d
}

func digestUnit(share float64, values, coordinates []float64) experiments.UnitDigest {
	median := stat.Quantile(0.5, stat.Empirical, sortedSubset(values), nil)
	sorted := sortedSubset(coordinates)
	low := stat.Quantile(spanTail, stat.Empirical, sorted, nil)
	high := stat.Quantile(1-spanTail, stat.Empirical, sorted, nil)
	return experiments.UnitDigest{
		Share:  Float(share),
		Rest:   Float(median),
		Swing:  Float(floats.Max(values) - floats.Min(values)),
		Stride: Float(min(stat.PopStdDev(coordinates, nil), longestStride)),
		Span:   roundedSpan(low, high),
	}
}

// sortedSubset returns a sorted copy of up to quantileRows of the values.
func sortedSubset(values []float64) []float64 {
	subset := dense.Pick(values, dense.Spaced(len(values), quantileRows))
	slices.Sort(subset)
	return subset
}

// roundedSpan widens a span to round numbers, since either end would be one row's value.
func roundedSpan(low, high float64) [2]Float {
	low, high = privacy.RoundOutwards(low, high)
	return [2]Float{Float(low), Float(high)}
}

// TrainingError scores another network over the model's features on the sample: the root mean squared error, or the share
// of wrong classes. It is NaN for a result that has no rows.
func (r *Result) TrainingError(network models.Network) Float {
	if !r.hasRealSample() {
		return Float(math.NaN())
	}
	return r.sample.errorOf(r.Model, network.Evaluate(r.sample.X))
}

// ReweightedError is [Result.TrainingError] for a network that has the model's own units, under other output weights.
// It saves evaluating them again.
func (r *Result) ReweightedError(network models.Network) Float {
	if !r.hasRealSample() {
		return Float(math.NaN())
	}
	return r.sample.errorOf(r.Model, network.OutputsFrom(r.sample.Values))
}

func (s *Sample) errorOf(m *models.Model, scores dense.Matrix) Float {
	predictions := m.Interpret(scores)
	if !m.Classifies() {
		return Float(floats.Distance(predictions.Data, s.Y, 2) / math.Sqrt(float64(len(s.Y))))
	}
	wrong := 0
	for r, class := range likelihood.Likeliest(predictions) {
		if class != int(s.Y[r]) {
			wrong++
		}
	}
	return Float(wrong) / Float(len(s.Y))
}
