package onnx

import (
	"errors"
	"math"
	"slices"

	"basislab/models/dense"
)

// productSpeed is about how many multiplications of a matrix product take the time of one element of a sum.
const productSpeed = 32

// defaultEpsilon is that of every normalisation, as the specification has it.
const defaultEpsilon = 1e-5

var errTraining = errors.New("is in training mode; call eval() on the network before exporting it")

func add(a, b float64) float64      { return a + b }
func subtract(a, b float64) float64 { return a - b }
func multiply(a, b float64) float64 { return a * b }
func divide(a, b float64) float64   { return a / b }

func negate(x float64) float64 { return -x }

// unary makes an operator that maps each element.
func unary(f func(float64) float64) func(*call) (*Tensor, error) {
	return func(c *call) (*Tensor, error) { return c.apply(f, c.operands[0]) }
}

// binary makes an operator that maps each pair of elements. Integers round towards zero.
func binary(f func(a, b float64) float64) func(*call) (*Tensor, error) {
	return func(c *call) (*Tensor, error) {
		a, b := c.operands[0], c.operands[1]
		if !a.Type.Floating() {
			return c.combine(func(a, b float64) float64 { return math.Trunc(f(a, b)) }, a, b)
		}
		return c.combine(f, a, b)
	}
}

// apply maps each element.
func (c *call) apply(f func(float64) float64, x *Tensor) (*Tensor, error) {
	result, err := c.newTensor(x.Type, x.Shape)
	if err != nil {
		return nil, err
	}
	for i, value := range x.Numbers {
		result.Numbers[i] = f(value)
	}
	return result, nil
}

// combine maps each pair of elements, broadcasting as NumPy does.
func (c *call) combine(f func(a, b float64) float64, a, b *Tensor) (*Tensor, error) {
	shape, err := broadcastShape(a.Shape, b.Shape)
	if err != nil || b.Type == String {
		return nil, errShapes
	}
	result, err := c.view(a, shape, broadcastStrides(a.Shape, shape), 0)
	if err != nil {
		return nil, err
	}
	for i, at := range offsets(shape, broadcastStrides(b.Shape, shape), 0) {
		result.Numbers[i] = f(result.Numbers[i], b.Numbers[at])
	}
	return result, nil
}

// Limits returns the least and the greatest value that a Relu, Max, Min or Clip step lets through.
// It reports whether the step has one source, and holds it to limits that are single numbers.
func (s *Step) Limits(values Values) (low, high float64, ok bool) {
	low = math.Inf(-1)
	high = math.Inf(1)
	var constants []float64
	for _, operand := range values.pick(s.Operands) {
		if operand == nil || operand.Varies {
			continue
		}
		if operand.Size() != 1 {
			return low, high, false
		}
		constants = append(constants, operand.Numbers[0])
	}
	if len(s.Sources(values)) != 1 {
		return low, high, false
	}
	switch s.Op {
	case "Relu":
		return 0, high, true
	case "Max":
		return constants[0], high, true
	case "Min":
		return low, constants[0], true
	}
	c := &call{Step: s, operands: values.pick(s.Operands)}
	low, high = c.bounds()
	return low, high, s.Op == "Clip" && values[s.Operands[0]].Varies
}

func (c *call) bounds() (low, high float64) {
	bound := func(t *Tensor, otherwise float64) float64 {
		if t == nil || len(t.Numbers) == 0 {
			return otherwise
		}
		return t.Numbers[0]
	}
	return bound(c.setting("min", 1), math.Inf(-1)), bound(c.setting("max", 2), math.Inf(1))
}

func clip(c *call) (*Tensor, error) {
	low, high := c.bounds()
	return c.apply(func(x float64) float64 { return min(max(x, low), high) }, c.operands[0])
}

// matMul multiplies the last axis of a tensor by a matrix or a vector.
func matMul(c *call) (*Tensor, error) {
	a, b := c.operands[0], c.operands[1]
	if len(a.Shape) == 0 || len(b.Shape) == 0 || len(b.Shape) > 2 || a.Size() == 0 || b.Size() == 0 {
		return nil, errShapes
	}
	outer, inner := a.Shape[:len(a.Shape)-1], a.Shape[len(a.Shape)-1]
	left := dense.From(product(outer), inner, a.Numbers)
	right := dense.From(b.Shape[0], product(b.Shape[1:]), b.Numbers)
	return c.multiplyMatrices(1, left, right, false, slices.Concat(outer, b.Shape[1:]))
}

// gemm is alpha·A·B + beta·C, where A and B may be stored transposed.
func gemm(c *call) (*Tensor, error) {
	a, b := c.operands[0], c.operands[1]
	addend := c.operand(2)
	if len(a.Shape) != 2 || len(b.Shape) != 2 {
		return nil, errShapes
	}
	if c.Number("transA", 0) != 0 {
		transposed, err := c.permute(a, []int{1, 0})
		if err != nil {
			return nil, err
		}
		a = transposed
	}
	left := dense.From(a.Shape[0], a.Shape[1], a.Numbers)
	right := dense.From(b.Shape[0], b.Shape[1], b.Numbers)
	transposed := c.Number("transB", 0) != 0
	shape := []int{left.Rows, right.Cols}
	if transposed {
		shape[1] = right.Rows
	}
	result, err := c.multiplyMatrices(c.Number("alpha", 1), left, right, transposed, shape)
	if err != nil || addend == nil {
		return result, err
	}
	beta := c.Number("beta", 1)
	return c.combine(func(ab, addend float64) float64 { return ab + beta*addend }, result, addend)
}

// multiplyMatrices returns alpha·left·right, or alpha·left·rightᵀ if transposed, as a tensor of the given shape.
func (c *call) multiplyMatrices(alpha float64, left, right dense.Matrix, transposed bool, shape []int) (*Tensor, error) {
	const leastRows = 8 // fewer take as long, since reading the weights is then the cost
	inner, cols := right.Rows, right.Cols
	if transposed {
		inner, cols = cols, inner
	}
	if left.Cols != inner {
		return nil, errShapes
	}
	used := usedColumns(left)
	multiplications := max(left.Rows, leastRows) * len(used) * max(cols, leastRows)
	if err := c.spend(multiplications/productSpeed + len(left.Data)/productSpeed); err != nil {
		return nil, err
	}
	result, err := c.newTensor(c.operands[0].Type, shape)
	if err != nil {
		return nil, err
	}
	sums := dense.From(left.Rows, cols, result.Numbers)
	switch {
	case len(used) == inner && transposed:
		sums.AddDots(alpha, left, right)
	case len(used) == inner:
		sums.AddProduct(alpha, left, right)
	case transposed:
		sums.AddDots(alpha, left.PickCols(used), right.PickCols(used))
	default:
		sums.AddProduct(alpha, left.PickCols(used), right.PickRows(used))
	}
	return result, nil
}

// usedColumns lists the columns that a product must read: those that are not all zero if they are few, and else all.
// A layer's weights are measured with rows that have one element each, for which this saves nearly all the work.
func usedColumns(m dense.Matrix) []int {
	const columnsPerUsedOne = 8 // with more in use, copying them out gains little
	isUsed := make([]bool, m.Cols)
	for _, row := range m.RowSlices() {
		for j, value := range row {
			isUsed[j] = isUsed[j] || value != 0
		}
	}
	used := slices.DeleteFunc(dense.Indices(m.Cols), func(j int) bool { return !isUsed[j] })
	if len(used) == 0 || len(used)*columnsPerUsedOne > m.Cols {
		return dense.Indices(m.Cols)
	}
	return used
}

// batchNormalise is scale·(x − mean)/√(variance + epsilon) + bias, with those four given along axis 1.
func batchNormalise(c *call) (*Tensor, error) {
	if c.Number("training_mode", 0) != 0 {
		return nil, errTraining
	}
	x := c.operands[0]
	if len(x.Shape) < 2 || slices.ContainsFunc(c.operands[1:], func(t *Tensor) bool { return t.Size() != x.Shape[1] }) {
		return nil, errShapes
	}
	result, err := c.newTensor(x.Type, x.Shape)
	if err != nil {
		return nil, err
	}
	scale, bias := c.operands[1].Numbers, c.operands[2].Numbers
	mean, variance := c.operands[3].Numbers, c.operands[4].Numbers
	epsilon := c.Number("epsilon", defaultEpsilon)
	stride := product(x.Shape[2:])
	for i, value := range x.Numbers {
		k := i / stride % x.Shape[1]
		result.Numbers[i] = scale[k]*(value-mean[k])/math.Sqrt(variance[k]+epsilon) + bias[k]
	}
	return result, nil
}

func dropout(c *call) (*Tensor, error) {
	training := c.operand(2)
	if training != nil && !slices.Equal(training.Numbers, []float64{0}) {
		return nil, errTraining
	}
	return identity(c)
}
