package onnx

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func sumOfSquares(lane []float64) float64 { return floats.Dot(lane, lane) }
func mean(lane []float64) float64         { return floats.Sum(lane) / float64(len(lane)) }
func length(lane []float64) float64       { return math.Sqrt(sumOfSquares(lane)) }

// lanes is a tensor seen as lists, each running along some neighbouring axes.
type lanes struct {
	// A lane has size elements, which lie stride apart.
	count, size, stride int
}

// lanesAlong returns the lanes of the axes from first up to, but not including, end.
func lanesAlong(x *Tensor, first, end int) (lanes, error) {
	if x.Size() == 0 {
		return lanes{}, errShapes
	}
	size := product(x.Shape[first:end])
	return lanes{count: x.Size() / size, size: size, stride: product(x.Shape[end:])}, nil
}

// offset returns where element i of a lane lies.
func (l lanes) offset(lane, i int) int {
	outer, inner := lane/l.stride, lane%l.stride
	return (outer*l.size+i)*l.stride + inner
}

// each calls f with a copy of each lane in turn.
func (l lanes) each(x *Tensor, f func(lane int, values []float64)) {
	values := make([]float64, l.size)
	for lane := range l.count {
		for i := range values {
			values[i] = x.Numbers[l.offset(lane, i)]
		}
		f(lane, values)
	}
}

// mapLanes lets f change each lane of the first operand.
func (c *call) mapLanes(first, end int, f func(values []float64)) (*Tensor, error) {
	x := c.operands[0]
	l, err := lanesAlong(x, first, end)
	if err != nil {
		return nil, err
	}
	result, err := c.newTensor(x.Type, x.Shape)
	if err != nil {
		return nil, err
	}
	l.each(x, func(lane int, values []float64) {
		f(values)
		for i, value := range values {
			result.Numbers[l.offset(lane, i)] = value
		}
	})
	return result, nil
}

// reduceLanes turns each lane of the first operand into one number.
func (c *call) reduceLanes(element Type, first, end int, f func(values []float64) float64) (*Tensor, error) {
	x := c.operands[0]
	l, err := lanesAlong(x, first, end)
	if err != nil {
		return nil, err
	}
	if err := c.spend(x.Size()); err != nil {
		return nil, err
	}
	var kept []int
	if c.Number("keepdims", 1) != 0 {
		kept = slices.Repeat([]int{1}, end-first)
	}
	result, err := c.newTensor(element, slices.Concat(x.Shape[:first], kept, x.Shape[end:]))
	if err != nil {
		return nil, err
	}
	l.each(x, func(lane int, values []float64) { result.Numbers[lane] = f(values) })
	return result, nil
}

// reduce makes an operator that works along one axis, or by default along all.
func reduce(f func([]float64) float64) func(*call) (*Tensor, error) {
	return func(c *call) (*Tensor, error) {
		x := c.operands[0]
		listed, err := integers(c.setting("axes", 1))
		if err != nil {
			return nil, err
		}
		if len(listed) == 0 && c.Number("noop_with_empty_axes", 0) == 0 {
			return c.reduceLanes(x.Type, 0, len(x.Shape), f)
		}
		if len(listed) != 1 {
			return nil, errors.New("is read only along one axis, or along all")
		}
		axis, err := position(listed[0], len(x.Shape))
		if err != nil {
			return nil, err
		}
		return c.reduceLanes(x.Type, axis, axis+1, f)
	}
}

func argMax(c *call) (*Tensor, error) {
	axis, err := c.axis(0)
	if err != nil {
		return nil, err
	}
	takesLast := c.Number("select_last_index", 0) != 0
	return c.reduceLanes(Int64, axis, axis+1, func(values []float64) float64 {
		if takesLast {
			slices.Reverse(values)
			return float64(len(values) - 1 - floats.MaxIdx(values))
		}
		return float64(floats.MaxIdx(values))
	})
}

// logSoftmax works along one axis. Before opset 13 it works along that axis and all later ones together.
func logSoftmax(c *call) (*Tensor, error) {
	takeLogShares := func(values []float64) { floats.AddConst(-floats.LogSumExp(values), values) }
	const firstOpsetWithOneAxis = 13
	if c.graph.opset < firstOpsetWithOneAxis {
		axis, err := c.axis(1)
		if err != nil {
			return nil, err
		}
		return c.mapLanes(axis, len(c.operands[0].Shape), takeLogShares)
	}
	axis, err := c.axis(-1)
	if err != nil {
		return nil, err
	}
	return c.mapLanes(axis, axis+1, takeLogShares)
}

func softmax(c *call) (*Tensor, error) {
	logs, err := logSoftmax(c)
	if err != nil {
		return nil, err
	}
	return c.apply(math.Exp, logs)
}

func lpNormalise(c *call) (*Tensor, error) {
	axis, err := c.axis(-1)
	if err != nil {
		return nil, err
	}
	return c.normalise(axis, c.Number("p", 2))
}

// normalise divides each lane by its p-norm, and leaves one of zeros as it is.
func (c *call) normalise(axis int, p float64) (*Tensor, error) {
	if p != 1 && p != 2 {
		return nil, errors.New("divides by a norm other than L1 or L2")
	}
	return c.mapLanes(axis, axis+1, func(values []float64) {
		norm := floats.Norm(values, p)
		if norm != 0 {
			floats.Scale(1/norm, values)
		}
	})
}

// rmsNormalise is scale·x/√(mean(x²) + epsilon), along an axis and all later ones together.
func rmsNormalise(c *call) (*Tensor, error) { return c.standardise(false) }

// layerNormalise takes the mean off first, and may add a bias.
func layerNormalise(c *call) (*Tensor, error) {
	result, err := c.standardise(true)
	if err != nil || c.operand(2) == nil {
		return result, err
	}
	return c.combine(add, result, c.operand(2))
}

func (c *call) standardise(centres bool) (*Tensor, error) {
	axis, err := c.axis(-1)
	if err != nil {
		return nil, err
	}
	epsilon := c.Number("epsilon", defaultEpsilon)
	result, err := c.mapLanes(axis, len(c.operands[0].Shape), func(values []float64) {
		if centres {
			floats.AddConst(-mean(values), values)
		}
		floats.Scale(1/math.Sqrt(sumOfSquares(values)/float64(len(values))+epsilon), values)
	})
	if err != nil {
		return nil, err
	}
	return c.combine(multiply, result, c.operands[1])
}
