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
	return g.runAll(steps, values)
}

// Part is the steps that lead from some tensors of a graph to others. It is for evaluating them many times.
type Part struct {
	graph *Graph
	steps []*Step
	// fixed holds the operands that do not vary, and those of which only the shape or the type is read.
	fixed Values
}

// Part returns the steps that compute the wanted tensors from the given ones, on which alone they must depend.
// sample is an evaluation of the whole graph, and the part works for tensors of the same shapes.
func (g *Graph) Part(sample Values, given, wanted []string) *Part {
	g.work += stepWork * len(g.Steps)
	p := &Part{graph: g, fixed: Values{}}
	isGiven := map[string]bool{}
	for _, name := range given {
		isGiven[name] = true
	}
	needed := map[string]bool{}
	for _, name := range wanted {
		needed[name] = true
		p.fixed[name] = sample[name]
	}
	for _, step := range slices.Backward(g.Steps) {
		if !needed[step.Result] || isGiven[step.Result] {
			continue
		}
		p.steps = append(p.steps, step)
		for _, name := range step.Operands {
			p.fixed[name] = sample[name]
		}
		for _, name := range step.Sources(sample) {
			needed[name] = true
		}
	}
	slices.Reverse(p.steps)
	return p
}

// Evaluate is [Graph.Evaluate] for the part's given and wanted tensors.
func (p *Part) Evaluate(given Values) (Values, error) {
	values := maps.Clone(p.fixed)
	maps.Copy(values, given)
	p.graph.work += stepWork * len(values)
	return p.graph.runAll(p.steps, values)
}

// runAll adds the results of some steps to the values.
func (g *Graph) runAll(steps []*Step, values Values) (Values, error) {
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
	countFits := len(c.operands) >= op.least && len(c.operands) <= op.most
	if !countFits || slices.Contains(c.operands[:op.least], nil) {
		return errors.New("has the wrong number of operands")
	}
	work := stepWork
	for i, operand := range c.operands {
		if operand == nil {
			continue
		}
		isStrayMap := operand.Keys != nil && c.Op != "Identity"
		isStrayText := operand.Type == String && (!op.takesText || i > 0)
		if isStrayMap || isStrayText {
			return errShapes
		}
		if !c.Multiplies() { // A product is charged for the weights that it reads.
			work += operand.Size() / productSpeed
		}
	}
	return c.spend(work)
}
