package onnx

// call is a step with the values of its operands.
type call struct {
	*Step
	graph    *Graph
	operands []*Tensor
	// room is how many more numbers the evaluation may make.
	room *int
}

// spend counts work against the graph's limit.
func (c *call) spend(work int) error {
	c.graph.work += work
	if c.graph.work > maxWork {
		return errWork
	}
	return nil
}

// sizeOf returns the number of elements in a shape. Only a list may be empty, so that no loop is longer than its tensor.
func sizeOf(shape []int) (int, error) {
	if len(shape) > maxRank {
		return 0, errShapes
	}
	size := 1
	for _, dim := range shape {
		if dim < 0 || dim == 0 && len(shape) > 1 {
			return 0, errShapes
		}
		if dim > MaxNumbers || size*dim > MaxNumbers {
			return 0, errMemory
		}
		size *= dim
	}
	return size, nil
}

// newTensor charges for a tensor of zeros, and then makes it.
func (c *call) newTensor(element Type, shape []int) (*Tensor, error) {
	size, err := sizeOf(shape)
	if err != nil {
		return nil, err
	}
	*c.room -= size
	if *c.room < 0 {
		return nil, errMemory
	}
	if err := c.spend(size); err != nil {
		return nil, err
	}
	if element == String {
		return &Tensor{Type: element, Shape: shape, Texts: make([]string, size)}, nil
	}
	return &Tensor{Type: element, Shape: shape, Numbers: make([]float64, size)}, nil
}

// operand returns nil for an optional operand that is left out.
func (c *call) operand(i int) *Tensor {
	if i >= len(c.operands) {
		return nil
	}
	return c.operands[i]
}

// setting returns what old opsets give as an attribute and new ones as an operand. It is nil if there is neither.
func (c *call) setting(attribute string, operand int) *Tensor {
	if value, ok := c.attributes[attribute]; ok {
		return value
	}
	return c.operand(operand)
}

// integers reads a list that has an entry for each axis at most, such as a shape. A nil tensor is an empty list.
func integers(t *Tensor) ([]int, error) {
	const largest = 1 << 40 // stands for INT64_MAX, which a float64 rounds up
	if t == nil {
		return nil, nil
	}
	if t.Size() > maxRank || t.Type == String || t.Type.Floating() {
		return nil, errShapes
	}
	list := make([]int, len(t.Numbers))
	for i, value := range t.Numbers {
		list[i] = int(min(max(value, -largest), largest))
	}
	return list, nil
}

// position turns an axis or an index, which counts from the end if it is negative, into one of 0 to count − 1.
func position(index, count int) (int, error) {
	if index < -count || index >= count {
		return 0, errShapes
	}
	return (index + count) % count, nil
}

// axis returns the attribute "axis", as an axis of the first operand.
func (c *call) axis(otherwise float64) (int, error) {
	return position(int(c.Number("axis", otherwise)), len(c.operands[0].Shape))
}

// axes marks the listed axes of a tensor of some rank.
func axes(list *Tensor, rank int) ([]bool, error) {
	listed, err := integers(list)
	if err != nil {
		return nil, err
	}
	marked := make([]bool, rank)
	for _, axis := range listed {
		at, err := position(axis, rank)
		if err != nil || marked[at] {
			return nil, errShapes
		}
		marked[at] = true
	}
	return marked, nil
}
