package onnx

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"basislab/internal/message"
)

// stepWork is the cost of running a step, however small its tensors.
const stepWork = 200

// The faults of a step. Each ends a sentence that starts with its name.
var (
	errShapes = errors.New("has tensors whose shapes or types do not fit")
	errMemory = fmt.Errorf("is too large; the limit is %d million numbers", MaxNumbers/1_000_000)
	errWork   = errors.New("takes too long to evaluate")
)

// Evaluate computes the wanted tensors, and returns them with all that it used
// on the way. The given tensors are the graph's inputs and any others that are
// to stand in for the results of steps; their Varies must be set.
func (g *Graph) Evaluate(given Values, wanted ...string) (Values, error) {
	values := maps.Clone(g.constants)
	maps.Copy(values, given)
	g.work += stepWork * (len(values) + len(g.Steps))
	steps, _ := g.stepsFor(wanted, given)
	room := MaxNumbers
	for _, step := range steps {
		result, err := g.run(step, values, &room)
		if err != nil {
			return nil, err
		}
		values[step.Result] = result
	}
	if g.work > maxWork {
		return nil, message.Errorf("the graph %v", errWork)
	}
	return values, nil
}

// stepsFor walks back from the wanted tensors as far as the given ones. It
// returns the steps that it passes, in their order, and the names that it meets.
func (g *Graph) stepsFor(wanted []string, given Values) (steps []*Step, needed map[string]bool) {
	needed = map[string]bool{}
	for _, name := range wanted {
		needed[name] = true
	}
	for _, step := range slices.Backward(g.Steps) {
		if step.Result == "" || !needed[step.Result] || given[step.Result] != nil {
			continue
		}
		steps = append(steps, step)
		for _, name := range step.Operands {
			needed[name] = true
		}
	}
	slices.Reverse(steps)
	return steps, needed
}

// foldConstants runs, once and for all, the steps that need no input. stored is how many numbers the graph holds already.
func (g *Graph) foldConstants(stored int) error {
	room := MaxNumbers - stored
	var rest []*Step
	for _, step := range g.Steps {
		needsInput := slices.ContainsFunc(step.Operands, func(name string) bool {
			return name != "" && g.constants[name] == nil
		})
		if needsInput || !step.Known() {
			rest = append(rest, step)
			continue
		}
		result, err := g.run(step, g.constants, &room)
		if err != nil {
			return err
		}
		g.constants[step.Result] = result
	}
	g.Steps = rest
	return nil
}

// run evaluates one step. room is how many more numbers may be made.
func (g *Graph) run(step *Step, values Values, room *int) (*Tensor, error) {
	op := operators[step.Op]
	c := &call{Step: step, graph: g, operands: values.pick(step.Operands), room: room}
	if err := op.check(c); err != nil {
		return nil, step.Errorf("%v", err)
	}
	result, err := op.run(c)
	if err != nil {
		return nil, step.Errorf("%v", err)
	}
	result.Varies = len(step.Sources(values)) > 0
	return result, nil
}

// check refuses a step that the operator's run function would not read whole, and charges for reading its operands.
func (op operator) check(c *call) error {
	if op.run == nil {
		return errors.New("is not one that Basis Lab can evaluate")
	}
	for _, name := range slices.Sorted(maps.Keys(c.attributes)) {
		if !slices.Contains(strings.Fields(op.attributes), name) {
			return fmt.Errorf("has the attribute %s, which is not read", message.Quote(name))
		}
	}
	if len(c.operands) < op.least || len(c.operands) > op.most || slices.Contains(c.operands[:op.least], nil) {
		return errors.New("has the wrong number of operands")
	}
	work := stepWork
	for i, operand := range c.operands {
		if operand == nil {
			continue
		}
		if operand.Keys != nil && c.Op != "Identity" || operand.Type == String && (!op.takesText || i > 0) {
			return errShapes
		}
		work += operand.Size() / productSpeed
	}
	return c.spend(work)
}

// call is a step with the values of its operands.
type call struct {
	*Step
	graph    *Graph
	operands []*Tensor
	room     *int
}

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
	if value := c.attributes[attribute]; value != nil {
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

// axis returns the attribute of that name, as an axis of the first operand.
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
