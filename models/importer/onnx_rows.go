package importer

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/onnx"
	"basislab/models/table/limits"
)

// usualBatch is how many rows a graph is given at once, unless it works only for the number that it declares.
const usualBatch = 32

// rowGraph is a graph as a function of rows of numbers. Its matrices have a row for each case.
type rowGraph struct {
	*onnx.Graph
	// widths holds each input's number of columns.
	widths []int
	// batch is the number of rows in one evaluation.
	batch int
	// sample is one evaluation of the whole graph, which shows each tensor's type and shape.
	sample onnx.Values
	rng    *rand.Rand
}

func newRowGraph(graph *onnx.Graph) (*rowGraph, error) {
	g := &rowGraph{Graph: graph, rng: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // repeatable by design
	if err := g.readWidths(); err != nil {
		return nil, err
	}
	declared := g.Inputs[0].Shape[0]
	if slices.ContainsFunc(g.Inputs, isOneRow) {
		return g, g.takeSample(1, 1)
	}
	err := g.takeSample(usualBatch, usualBatch/2)
	if err == nil || declared == 0 {
		return g, err
	}
	if declared > onnx.MaxNumbers/g.width() {
		return nil, message.Errorf("%v; if the graph works only for batches of %d rows, export it with fewer, or with any number",
			err, declared)
	}
	return g, g.takeSample(declared, declared)
}

// isOneRow reports whether an input is a list of a fixed length, and so has no axis for the rows.
func isOneRow(in onnx.Input) bool { return len(in.Shape) == 1 && in.Shape[0] > 0 }

func (g *rowGraph) readWidths() error {
	errColumns := message.Errorf("the graph's inputs must state their numbers of columns, from 1 to %d in all", limits.MaxColumns)
	if len(g.Inputs) == 0 {
		return message.Errorf("the graph's outputs depend on no input")
	}
	for _, in := range g.Inputs {
		if in.Type == onnx.String {
			return message.Errorf("the graph's input %s is text; export a network that takes numbers", message.Quote(in.Name))
		}
		if len(in.Shape) == 0 {
			return errColumns
		}
		dims := in.Shape[1:]
		if isOneRow(in) {
			dims = in.Shape
		}
		width := 1
		for _, size := range dims {
			if size < 1 || size > limits.MaxColumns/width {
				return errColumns
			}
			width *= size
		}
		g.widths = append(g.widths, width)
	}
	if g.width() > limits.MaxColumns {
		return errColumns
	}
	return nil
}

// width returns the number of columns of all the inputs.
func (g *rowGraph) width() (total int) {
	for _, width := range g.widths {
		total += width
	}
	return total
}

// widthOf returns the number of elements that a tensor has for each row.
func (g *rowGraph) widthOf(name string) int { return g.sample[name].Size() / g.batch }

// names returns the names of the columns, if the graph has an input for each of several, as one made from a DataFrame has.
func (g *rowGraph) names() (names []string) {
	if len(g.Inputs) == 1 || g.width() != len(g.Inputs) {
		return nil
	}
	for _, in := range g.Inputs {
		names = append(names, in.Name)
	}
	return names
}

func (g *rowGraph) randomRows(rows, width int) dense.Matrix {
	x := dense.New(rows, width)
	for i := range x.Data {
		x.Data[i] = g.rng.NormFloat64()
	}
	return x
}

// takeSample settles the size of a batch. It evaluates that one and another, which has
// the same first row, and refuses a step whose result for that row depends on the others or on their number.
func (g *rowGraph) takeSample(batch, otherBatch int) error {
	g.batch = batch
	first := g.randomRows(batch, g.width())
	second := g.randomRows(otherBatch, g.width())
	copy(second.Row(0), first.Row(0))
	sample, err := g.Evaluate(g.feed(first), g.Outputs...)
	if err != nil {
		return err
	}
	g.sample = sample
	other, err := g.Evaluate(g.feed(second), g.Outputs...)
	if err != nil {
		return err
	}
	for _, step := range g.Steps {
		a, b := g.sample[step.Result], other[step.Result]
		if a.Varies && !g.keepsRowsApart(a, b) {
			return step.Errorf("mixes the rows, or gives several answers for each; " +
				"a network must predict one number or one class for each row")
		}
	}
	return nil
}

// keepsRowsApart reports whether a tensor of the sample has an axis for the rows,
// and the same first row as that of the other batch.
func (g *rowGraph) keepsRowsApart(a, b *onnx.Tensor) bool {
	if g.batch == 1 || a.Size() == 0 {
		return a.Size() > 0
	}
	leading := slices.IndexFunc(a.Shape, func(size int) bool { return size != 1 })
	if leading < 0 || a.Shape[leading] != g.batch {
		return false
	}
	width := len(a.Numbers) / g.batch
	if len(b.Numbers) < width {
		return false
	}
	return floats.EqualFunc(a.Numbers[:width], b.Numbers[:width], func(x, y float64) bool {
		return x == y || near(x, y, math.Abs(x)+1) || math.IsNaN(x) && math.IsNaN(y)
	})
}

// feed shares one batch of rows out among the graph's inputs.
func (g *rowGraph) feed(rows dense.Matrix) onnx.Values {
	given := onnx.Values{}
	first := 0
	for i, in := range g.Inputs {
		shape := slices.Clone(in.Shape)
		if !isOneRow(in) {
			shape[0] = rows.Rows
		}
		columns := rows.ColRange(first, first+g.widths[i]).Clone()
		given[in.Name] = &onnx.Tensor{Type: in.Type, Shape: shape, Numbers: columns.Data, Varies: true}
		first += g.widths[i]
	}
	return given
}

// theInputs stands for all the graph's inputs, side by side, where the name of a tensor is expected.
const theInputs = ""

// batches evaluates the wanted tensors with the given rows as the values of the
// tensor from. It calls use with each batch's evaluation, and its range of rows.
func (g *rowGraph) batches(from string, rows dense.Matrix, wanted []string, use func(values onnx.Values, first, end int)) error {
	for first := 0; first < rows.Rows; first += g.batch {
		end := min(first+g.batch, rows.Rows)
		padded := dense.New(g.batch, rows.Cols)
		padded.RowRange(0, end-first).Copy(rows.RowRange(first, end))
		values, err := g.Evaluate(g.substitute(from, padded), wanted...)
		if err != nil {
			return err
		}
		for _, name := range wanted {
			if values[name].Type != g.sample[name].Type || !slices.Equal(values[name].Shape, g.sample[name].Shape) {
				return message.Errorf("the shape of the graph's tensor %s depends on the values in the rows", message.Quote(name))
			}
		}
		use(values, first, end)
	}
	return nil
}

// substitute returns what to give an evaluation in which the named tensor has these rows.
func (g *rowGraph) substitute(name string, rows dense.Matrix) onnx.Values {
	if name == theInputs {
		return g.feed(rows)
	}
	given := g.feed(dense.New(g.batch, g.width())) // a later step may ask for their shape
	like := g.sample[name]
	given[name] = &onnx.Tensor{Type: like.Type, Shape: like.Shape, Numbers: rows.Data, Varies: true}
	return given
}

// numbers returns the values of the tensor to, when the tensor from has the given rows.
func (g *rowGraph) numbers(from string, rows dense.Matrix, to string) (dense.Matrix, error) {
	result := dense.New(rows.Rows, g.widthOf(to))
	err := g.batches(from, rows, []string{to}, func(values onnx.Values, first, end int) {
		copy(result.Data[first*result.Cols:end*result.Cols], values[to].Numbers)
	})
	return result, err
}

// labels is [rowGraph.numbers] for a tensor that names one class for each row.
func (g *rowGraph) labels(from string, rows dense.Matrix, to string) (labels []string, err error) {
	err = g.batches(from, rows, []string{to}, func(values onnx.Values, first, end int) {
		for r := range end - first {
			labels = append(labels, values[to].Label(r))
		}
	})
	return labels, err
}

// affineMap is x → weights·(x − centre) + bias, for the centre at which it was measured.
type affineMap struct {
	weights dense.Matrix
	bias    []float64
}

// measure finds the map between two tensors that have only affine steps between them.
//
// Column j of the weights is (f(centre + h·e_j) − f(centre))/h. That is exact for any h,
// so h is taken so large that the bias is lost in rounding, and spoils no digit of a weight.
//
// Cost: an evaluation of those steps on a row for each element of from.
func (g *rowGraph) measure(from, to string, centre []float64) (affineMap, error) {
	const h = 0x1p200
	rows := dense.New(len(centre)+1, len(centre))
	for j, row := range rows.RowSlices() {
		copy(row, centre)
		if j < len(centre) {
			row[j] += h
		}
	}
	values, err := g.numbers(from, rows, to)
	if err != nil {
		return affineMap{}, err
	}
	bias := slices.Clone(values.Row(len(centre)))
	changes := values.RowRange(0, len(centre))
	for _, row := range changes.RowSlices() {
		floats.Sub(row, bias)
		floats.Scale(1/h, row)
	}
	return affineMap{weights: changes.Transposed(), bias: bias}, nil
}

// near reports whether two numbers agree to six digits of some size. Both come from double precision, so it is a wide margin.
func near(a, b, size float64) bool {
	const tolerance = 1e-6
	return math.Abs(a-b) <= tolerance*size
}
