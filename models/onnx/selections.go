package onnx

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// slice takes every step-th element from start to end, along each of some axes.
func slice(c *call) (*Tensor, error) {
	x := c.operands[0]
	starts, startsErr := integers(c.setting("starts", 1))
	ends, endsErr := integers(c.setting("ends", 2))
	along, axesErr := integers(c.setting("axes", 3))
	steps, stepsErr := integers(c.operand(4))
	if along == nil {
		along = dense.Indices(len(starts))
	}
	if steps == nil {
		steps = slices.Repeat([]int{1}, len(starts))
	}
	alike := len(ends) == len(starts) && len(along) == len(starts) && len(steps) == len(starts)
	if errors.Join(startsErr, endsErr, axesErr, stepsErr) != nil || !alike {
		return nil, errShapes
	}
	shape := slices.Clone(x.Shape)
	strides := stridesOf(x.Shape)
	first := 0
	for i, step := range steps {
		axis, err := position(along[i], len(shape))
		if err != nil {
			return nil, err
		}
		if step < 1 {
			return nil, errors.New("is read only with steps that go forwards")
		}
		start := clamp(starts[i], shape[axis])
		end := max(clamp(ends[i], shape[axis]), start)
		first += start * strides[axis]
		shape[axis] = (end - start + step - 1) / step
		strides[axis] *= step
	}
	return c.view(x, shape, strides, first)
}

// split gives the step's piece of an axis. Unless their sizes are listed, the pieces are equal but for a shorter last one.
func split(c *call) (*Tensor, error) {
	x := c.operands[0]
	axis, err := c.axis(0)
	if err != nil {
		return nil, err
	}
	whole := x.Shape[axis]
	size := (whole + c.pieces - 1) / c.pieces
	start := c.piece * size
	size = min(size, whole-start)
	sizes := c.setting("split", 1)
	if sizes != nil {
		if len(sizes.Numbers) != c.pieces || floats.Min(sizes.Numbers) < 0 || floats.Sum(sizes.Numbers) != float64(whole) {
			return nil, errShapes
		}
		start = int(floats.Sum(sizes.Numbers[:c.piece]))
		size = int(sizes.Numbers[c.piece])
	}
	shape := slices.Clone(x.Shape)
	shape[axis] = size
	strides := stridesOf(x.Shape)
	return c.view(x, shape, strides, start*strides[axis])
}

func gather(c *call) (*Tensor, error) {
	axis, err := c.axis(0)
	if err != nil {
		return nil, err
	}
	return c.take(c.operands[0], axis, c.operands[1].Numbers, c.operands[1].Shape)
}

// take picks some indices along an axis, which gives way to axes of the indices' own shape.
func (c *call) take(x *Tensor, axis int, indices []float64, shape []int) (*Tensor, error) {
	result, err := c.newTensor(x.Type, slices.Concat(x.Shape[:axis], shape, x.Shape[axis+1:]))
	if err != nil {
		return nil, err
	}
	inner := product(x.Shape[axis+1:])
	for i := range result.Size() {
		picked := indices[i/inner%len(indices)]
		index, err := position(int(picked), x.Shape[axis])
		if err != nil {
			return nil, err
		}
		outer := i / inner / len(indices)
		from := (outer*x.Shape[axis]+index)*inner + i%inner
		if x.Type == String {
			result.Texts[i] = x.Texts[from]
		} else {
			result.Numbers[i] = x.Numbers[from]
		}
	}
	return result, nil
}

func concat(c *call) (*Tensor, error) {
	axis, err := c.axis(0)
	if err != nil {
		return nil, err
	}
	return c.join(c.operands, axis)
}

// join puts tensors side by side along an axis.
func (c *call) join(parts []*Tensor, axis int) (*Tensor, error) {
	shape := slices.Clone(parts[0].Shape)
	shape[axis] = 0
	for _, part := range parts {
		if part == nil || len(part.Shape) != len(shape) {
			return nil, errShapes
		}
		if !slices.Equal(part.Shape[:axis], shape[:axis]) || !slices.Equal(part.Shape[axis+1:], shape[axis+1:]) {
			return nil, errShapes
		}
		shape[axis] += part.Shape[axis]
	}
	result, err := c.newTensor(parts[0].Type, shape)
	if err != nil {
		return nil, err
	}
	filled := 0
	for outer := range product(shape[:axis]) {
		for _, part := range parts {
			width := product(part.Shape[axis:])
			filled += copy(result.Numbers[filled:], part.Numbers[outer*width:(outer+1)*width])
		}
	}
	return result, nil
}
