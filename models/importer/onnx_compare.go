package importer

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/onnx"
)

// probeRows is the number of rows on which two computations are compared.
const probeRows = 24

// probeSpreads are the probes' distances from 0, in standard deviations. Some find the units unsaturated whatever the scale.
var probeSpreads = []float64{0.001, 0.1, 1, 10}

// near reports whether two numbers agree to six digits of some size. Both come from double
// precision, so the margin is for constants that a graph has in single precision, such as a GELU's √2.
func near(a, b, size float64) bool {
	const tolerance = 1e-6
	return math.Abs(a-b) <= tolerance*size
}

// snap returns a round value in place of a measured one that differs from it only by rounding, at some size.
func snap(measured, round, size float64) float64 {
	const rounding = 1e-12
	if math.Abs(measured-round) <= rounding*size {
		return round
	}
	return measured
}

func errDiffers(step *onnx.Step) error {
	return step.Errorf("gives other numbers than the network that was read from the graph, so that is not imported")
}

// termSizes bounds, for each column of features, the terms that a network adds up in an output.
// Their sum may be far smaller than they are, and its error is not.
func termSizes(n models.Network, features dense.Matrix) []float64 {
	largestSum := 0.0
	for _, weights := range n.Weights.RowSlices() {
		largestSum = max(largestSum, floats.Norm(weights, 1))
	}
	sizes := make([]float64, features.Cols)
	for _, b := range n.Blocks {
		for r, values := range b.Values(features).Transposed().RowSlices() {
			sizes[r] = max(sizes[r], largestSum*max(1, floats.Norm(values, math.Inf(1))))
		}
	}
	floats.AddConst(floats.Norm(n.Bias, math.Inf(1)), sizes)
	return sizes
}

// compare checks one layer against its steps, on probes of its own. In a deep network the whole graph's
// probes are not enough: earlier layers may never reach some of its units, and later ones may hide a difference.
func (l *layerReader) compare() error {
	if err := checkWeights(l.layer); err != nil {
		return err
	}
	rows := l.from.tensorsOf(l.spreadRows(probeRows, l.widthOf(l.inputs...), probeSpreads))
	tensors, err := l.numbers(l.inputs, rows, l.outputs...)
	if err != nil {
		return err
	}
	x := l.from.valuesOf(rows).Transposed()
	got := l.layer.Apply(x).Transposed()
	sizes := termSizes(l.layer.Network, l.layer.Features(x))
	for r, want := range l.to.valuesOf(tensors).RowSlices() {
		size := sizes[r] + floats.Norm(want, math.Inf(1)) // What skips the units is no term of theirs.
		if !floats.EqualFunc(got.Row(r), want, func(a, b float64) bool { return near(a, b, size) }) {
			return errDiffers(l.makerOf(l.outputs[len(l.outputs)-1]))
		}
	}
	return nil
}

// compare is the last word on an import: the whole graph, from its inputs to its outputs, against the finished model.
func (r *onnxReader) compare(m *models.Model) error {
	rows := r.probes(m)
	raw := rows.Transposed()
	answers := m.Interpret(m.Scores(raw)).Transposed().RowSlices()
	sizes := termSizes(m.Network, m.Features(raw))
	for i, size := range sizes {
		size *= float64(len(m.Layers())) // Each layer adds its own error.
		sizes[i] = m.Target.Scale*size + math.Abs(m.Target.Mean)
		if m.Classifies() {
			sizes[i] = max(size, 1)
		}
	}
	for _, output := range r.outputs {
		values, err := r.numbers(r.inputNames(), rows, output.name)
		if err != nil {
			return err
		}
		if !output.states(values, answers, sizes) {
			return errDiffers(r.makerOf(output.name))
		}
	}
	return nil
}

// probes draws rows around the inputs' means. Some have gaps where the graph fills them.
func (r *onnxReader) probes(m *models.Model) dense.Matrix {
	const cellsPerGap = 4 // so that most rows have both gaps and values
	rows := r.spreadRows(probeRows, r.width(), probeSpreads)
	for _, row := range rows.RowSlices() {
		for j, in := range m.Inputs {
			row[j] = in.Restore(row[j])
			if r.scaling.imputed[j] && !r.scaling.fillsRoughly && r.rng.IntN(cellsPerGap) == 0 {
				row[j] = math.NaN()
			}
		}
	}
	return rows
}
