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
	// places numbers the steps' results from 1, in their order.
	places map[string]int
	rng    *rand.Rand
}

func newRowGraph(graph *onnx.Graph) (*rowGraph, error) {
	g := &rowGraph{Graph: graph, rng: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // repeatable by design
	g.places = map[string]int{}
	for i, step := range g.Steps {
		g.places[step.Result] = i + 1
	}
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

// widthOf returns the number of elements that some tensors have for each row.
func (g *rowGraph) widthOf(names ...string) (total int) {
	for _, name := range names {
		total += g.sample[name].Size() / g.batch
	}
	return total
}

// inputNames lists the tensors that are given.
func (g *rowGraph) inputNames() (names []string) {
	for _, in := range g.Inputs {
		names = append(names, in.Name)
	}
	return names
}

// tensorNames lists the inputs, and then each step's result.
func (g *rowGraph) tensorNames() []string {
	names := g.inputNames()
	for _, step := range g.Steps {
		names = append(names, step.Result)
	}
	return names
}

// makerOf returns the step that makes a tensor, or nil for an input or a constant.
func (g *rowGraph) makerOf(name string) *onnx.Step {
	if g.places[name] == 0 {
		return nil
	}
	return g.Steps[g.places[name]-1]
}

// descendants marks a tensor, and all whose elements depend on it.
func (g *rowGraph) descendants(source string) map[string]bool {
	isMarked := map[string]bool{source: true}
	for _, step := range g.Steps[g.places[source]:] {
		isMarked[step.Result] = slices.ContainsFunc(step.Read(), func(name string) bool { return isMarked[name] })
	}
	return isMarked
}

// imageShape returns the height and the width of a lone input that is a one-channel image, or else nil.
// The channel's axis may come first, as in PyTorch, or last, or be left out.
func (g *rowGraph) imageShape() []int {
	sides := slices.DeleteFunc(slices.Clone(g.Inputs[0].Shape[1:]), func(size int) bool { return size == 1 })
	if len(g.Inputs) > 1 || len(sides) != 2 {
		return nil
	}
	return sides
}

// names returns the names of the columns, if the graph has an input for each of several, as one made from a DataFrame has.
func (g *rowGraph) names() []string {
	if len(g.Inputs) == 1 || g.width() != len(g.Inputs) {
		return nil
	}
	return g.inputNames()
}

func (g *rowGraph) randomRows(rows, width int) dense.Matrix {
	x := dense.New(rows, width)
	for i := range x.Data {
		x.Data[i] = g.rng.NormFloat64()
	}
	return x
}

// spreadRows returns random rows that take the given standard deviations in turn.
func (g *rowGraph) spreadRows(rows, width int, spreads []float64) dense.Matrix {
	x := g.randomRows(rows, width)
	for r, row := range x.RowSlices() {
		floats.Scale(spreads[r%len(spreads)], row)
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
			return step.Errorf("mixes the rows, or gives several answers for each; "+
				"a network must predict one number or one class for each row; %s", blockAdvice)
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

// batches evaluates the wanted tensors on some number of rows of the tensors from, which fill writes side by side.
// It calls use with each batch's evaluation, and its range of rows.
func (g *rowGraph) batches(from []string, rows int, wanted []string,
	fill func(r int, row []float64), use func(values onnx.Values, first, end int),
) error {
	part := g.Part(g.sample, from, wanted)
	for first := 0; first < rows; first += g.batch {
		end := min(first+g.batch, rows)
		padded := dense.New(g.batch, g.widthOf(from...))
		for r := first; r < end; r++ {
			fill(r, padded.Row(r-first))
		}
		values, err := part.Evaluate(g.substitute(from, padded))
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

// substitute shares one batch of rows out among some tensors.
func (g *rowGraph) substitute(names []string, rows dense.Matrix) onnx.Values {
	given := onnx.Values{}
	first := 0
	for _, name := range names {
		like := g.sample[name]
		columns := rows.ColRange(first, first+g.widthOf(name)).Clone()
		given[name] = &onnx.Tensor{Type: like.Type, Shape: like.Shape, Numbers: columns.Data, Varies: true}
		first += columns.Cols
	}
	return given
}

// numbers returns the values of the tensors to, side by side, when the tensors from have the given rows.
func (g *rowGraph) numbers(from []string, rows dense.Matrix, to ...string) (dense.Matrix, error) {
	return g.numbersFor(from, rows.Rows, to, func(r int, row []float64) { copy(row, rows.Row(r)) })
}

// numbersFor is [rowGraph.numbers] for rows that fill writes one at a time.
func (g *rowGraph) numbersFor(from []string, rows int, to []string, fill func(r int, row []float64)) (dense.Matrix, error) {
	result := dense.New(rows, g.widthOf(to...))
	err := g.batches(from, rows, to, fill, func(values onnx.Values, first, end int) {
		column := 0
		for _, name := range to {
			width := g.widthOf(name)
			result.RowRange(first, end).ColRange(column, column+width).Copy(dense.From(end-first, width, values[name].Numbers))
			column += width
		}
	})
	return result, err
}

// labels returns the class that the tensor to names for each index from 0 to count − 1, as the value of the tensor from.
func (g *rowGraph) labels(from string, count int, to string) (labels []string, err error) {
	fill := func(class int, row []float64) { row[0] = float64(class) }
	err = g.batches([]string{from}, count, []string{to}, fill, func(values onnx.Values, first, end int) {
		for r := range end - first {
			labels = append(labels, values[to].Label(r))
		}
	})
	return labels, err
}
