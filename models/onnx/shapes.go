package onnx

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"basislab/models/dense"
)

// offsets yields, for each element of a shape in row-major order, its index and start + Σ coordinate·stride.
func offsets(shape, strides []int, start int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		coordinates := make([]int, len(shape))
		offset := start
		for i := range product(shape) {
			if !yield(i, offset) {
				return
			}
			for axis := len(shape) - 1; axis >= 0; axis-- {
				coordinates[axis]++
				offset += strides[axis]
				if coordinates[axis] < shape[axis] {
					break
				}
				coordinates[axis] = 0
				offset -= shape[axis] * strides[axis]
			}
		}
	}
}

// view copies the numbers that lie at some [offsets].
func (c *call) view(x *Tensor, shape, strides []int, start int) (*Tensor, error) {
	result, err := c.newTensor(x.Type, shape)
	if err != nil {
		return nil, err
	}
	for i, at := range offsets(shape, strides, start) {
		result.Numbers[i] = x.Numbers[at]
	}
	return result, nil
}

// broadcastShape lines two shapes up at their last axes, and stretches the sizes that are 1.
func broadcastShape(a, b []int) ([]int, error) {
	if len(a) < len(b) {
		a, b = b, a
	}
	shape := slices.Clone(a)
	shared := shape[len(a)-len(b):]
	for axis, size := range b {
		if shared[axis] == 1 {
			shared[axis] = size
		} else if size != 1 && size != shared[axis] {
			return nil, errShapes
		}
	}
	return shape, nil
}

// broadcastStrides returns the strides that stretch a shape to a larger one.
func broadcastStrides(from, to []int) []int {
	strides := stridesOf(from)
	for axis, size := range from {
		if size == 1 {
			strides[axis] = 0
		}
	}
	return append(make([]int, len(to)-len(from)), strides...)
}

// reshaped returns the same elements in another shape.
func reshaped(x *Tensor, shape []int) (*Tensor, error) {
	size, err := sizeOf(shape)
	if err != nil || size != x.Size() {
		return nil, errShapes
	}
	result := *x
	result.Shape = shape
	return &result, nil
}

func identity(c *call) (*Tensor, error) { return reshaped(c.operands[0], c.operands[0].Shape) }

// constant gives its one attribute, whichever of the allowed names it has.
func constant(c *call) (*Tensor, error) {
	values := slices.Collect(maps.Values(c.attributes))
	if len(values) != 1 {
		return nil, errShapes
	}
	return reshaped(values[0], values[0].Shape)
}

// constantOfShape repeats its attribute, or else 0.
func constantOfShape(c *call) (*Tensor, error) {
	shape, err := integers(c.operands[0])
	if err != nil {
		return nil, err
	}
	value := cmp.Or(c.attributes["value"], &Tensor{Type: Float, Numbers: []float64{0}})
	if len(value.Numbers) != 1 {
		return nil, errShapes
	}
	return c.view(value, shape, make([]int, len(shape)), 0)
}

func cast(c *call) (*Tensor, error)     { return c.castTo(Type(c.Number("to", 0))) }
func castLike(c *call) (*Tensor, error) { return c.castTo(c.operands[1].Type) }

// castTo rounds a constant as the graph says, since that decides a weight. A value that varies keeps its double precision.
func (c *call) castTo(element Type) (*Tensor, error) {
	x := c.operands[0]
	if x.Type == element {
		return identity(c)
	}
	_, known := storages[element]
	if !known || x.Type == String {
		return nil, errShapes
	}
	if x.Varies && c.keepsValues(element) {
		return &Tensor{Type: element, Shape: x.Shape, Numbers: x.Numbers}, nil
	}
	result, err := c.apply(element.round, x)
	if err != nil {
		return nil, err
	}
	result.Type = element
	return result, nil
}

// keepsValues reports whether a cast of the first operand changes at most its precision.
func (c *call) keepsValues(element Type) bool {
	x := c.operands[0]
	return element.Floating() || element == x.Type || element == Int64 && (x.whole || !x.Type.Floating())
}

// clamp turns a bound of a slice, which counts from the end if it is negative, into one of 0 to count.
func clamp(bound, count int) int {
	if bound < 0 {
		bound += count
	}
	return min(max(bound, 0), count)
}

func shapeOf(c *call) (*Tensor, error) {
	shape := c.operands[0].Shape
	start := clamp(int(c.Number("start", 0)), len(shape))
	givenEnd := int(min(c.Number("end", maxRank), maxRank))
	end := max(clamp(givenEnd, len(shape)), start)
	result := &Tensor{Type: Int64, Shape: []int{end - start}}
	for _, size := range shape[start:end] {
		result.Numbers = append(result.Numbers, float64(size))
	}
	return result, nil
}

// reshape takes 0 for the size that the axis had, and −1 for whatever size remains.
func reshape(c *call) (*Tensor, error) {
	x := c.operands[0]
	shape, err := integers(c.operands[1])
	if err != nil {
		return nil, err
	}
	for axis, size := range shape {
		if size == 0 && axis < len(x.Shape) && c.Number("allowzero", 0) == 0 {
			shape[axis] = x.Shape[axis]
		}
	}
	open := slices.Index(shape, -1)
	if open >= 0 {
		shape[open] = 1
		rest, err := sizeOf(shape)
		if err != nil || rest == 0 {
			return nil, errShapes
		}
		shape[open] = x.Size() / rest
	}
	return reshaped(x, shape)
}

func flatten(c *call) (*Tensor, error) {
	x := c.operands[0]
	axis := clamp(int(c.Number("axis", 1)), len(x.Shape))
	return reshaped(x, []int{product(x.Shape[:axis]), product(x.Shape[axis:])})
}

func squeeze(c *call) (*Tensor, error) {
	x := c.operands[0]
	list := c.setting("axes", 1)
	dropped, err := axes(list, len(x.Shape))
	if err != nil {
		return nil, err
	}
	var shape []int
	for axis, size := range x.Shape {
		isDropped := dropped[axis] || list == nil && size == 1 // with no list, every axis of size 1 goes
		if !isDropped {
			shape = append(shape, size)
		}
	}
	return reshaped(x, shape)
}

func unsqueeze(c *call) (*Tensor, error) {
	x := c.operands[0]
	list := c.setting("axes", 1)
	if list == nil {
		return nil, errShapes
	}
	added, err := axes(list, len(x.Shape)+list.Size())
	if err != nil {
		return nil, err
	}
	shape := slices.Clone(x.Shape)
	for axis, isAdded := range added {
		if isAdded {
			shape = slices.Insert(shape, axis, 1)
		}
	}
	return reshaped(x, shape)
}

func transpose(c *call) (*Tensor, error) {
	x := c.operands[0]
	order, err := integers(c.attributes["perm"])
	if err != nil {
		return nil, err
	}
	if order == nil {
		order = dense.Indices(len(x.Shape))
		slices.Reverse(order)
	}
	return c.permute(x, order)
}

// permute puts the axes in another order.
func (c *call) permute(x *Tensor, order []int) (*Tensor, error) {
	if !slices.Equal(slices.Sorted(slices.Values(order)), dense.Indices(len(x.Shape))) {
		return nil, errShapes
	}
	return c.view(x, dense.Pick(x.Shape, order), dense.Pick(stridesOf(x.Shape), order), 0)
}

func expand(c *call) (*Tensor, error) {
	x := c.operands[0]
	wanted, err := integers(c.operands[1])
	if err != nil {
		return nil, err
	}
	shape, err := broadcastShape(x.Shape, wanted)
	if err != nil {
		return nil, err
	}
	return c.view(x, shape, broadcastStrides(x.Shape, shape), 0)
}
