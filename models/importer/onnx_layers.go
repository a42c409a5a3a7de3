package importer

import (
	"maps"
	"slices"

	"basislab/models/onnx"
)

// layerPlan says which part of a graph becomes one layer of the model. With no units, the layer is linear.
type layerPlan struct {
	// inputs and outputs name the tensors that the layer reads and writes, side by side.
	inputs, outputs []string
	// normalisation may be nil. If it is not, the units read nothing else.
	normalisation *nonlinearity
	// units has several entries where parallel branches have the same kind of unit.
	units []*nonlinearity
}

func (p layerPlan) unitResults() (results signals) {
	for _, n := range p.units {
		results = append(results, n.result)
	}
	return results
}

// planner cuts a flow into a list of layers, each of which reads only the outputs of the one before.
type planner struct {
	*flow
	// pending lists the nonlinearities that no layer has yet.
	pending []*nonlinearity
	// end is the tensor that the last layer must give, and state names the next layer's inputs.
	end   string
	state []string
}

// planLayers gives an activation on the one output a layer of its own, after those that compute its argument.
func (f *flow) planLayers() []layerPlan {
	p := &planner{flow: f, pending: slices.Clone(f.nonlinear), end: f.scores, state: f.inputNames()}
	activation := f.outputActivation()
	if activation == nil {
		return p.plan()
	}
	p.pending = p.pending[:len(p.pending)-1]
	p.end = activation.arguments[0].name
	last := layerPlan{inputs: []string{p.end}, outputs: []string{f.scores}, units: []*nonlinearity{activation}}
	return append(p.plan(), last)
}

// outputActivation returns the last nonlinearity, if that only bends the network's one output.
func (f *flow) outputActivation() *nonlinearity {
	last := f.nonlinear[len(f.nonlinear)-1]
	isOneUnit := last.activation != nil && len(last.arguments) == 1 && f.widthOf(last.result.name) == 1
	if isOneUnit && !f.isHidden(last) && slices.Equal(f.reads([]string{f.scores}, nil), []string{last.result.name}) {
		return last
	}
	return nil
}

func (p *planner) plan() (plans []layerPlan) {
	end := []string{p.end}
	for len(p.pending) > 0 {
		layer := p.takeLayer()
		if len(p.pending) == 0 && p.canEndWith(layer) {
			layer.outputs = end
			return append(plans, layer)
		}
		p.state = p.nextState()
		layer.outputs = p.state
		plans = append(plans, layer)
	}
	return append(plans, layerPlan{inputs: p.state, outputs: end})
}

// takeLayer takes the first pending nonlinearity, with the units that belong in its layer.
func (p *planner) takeLayer() layerPlan {
	layer := layerPlan{inputs: p.state}
	first := p.pending[0]
	read := first.reads
	if first.sphere != nil {
		layer.normalisation = first
		read = []string{first.result.name}
		p.pending = p.pending[1:]
	}
	var rest []*nonlinearity
	for _, n := range p.pending {
		isAlike := n.activation != nil && (layer.units == nil || n.isLike(layer.units[0]))
		if isAlike && slices.Equal(n.reads, read) {
			layer.units = append(layer.units, n)
		} else {
			rest = append(rest, n)
		}
	}
	p.pending = rest
	return layer
}

// isLike reports whether two sets of units are of one kind.
func (n *nonlinearity) isLike(other *nonlinearity) bool {
	return n.activation == other.activation && len(n.arguments) == len(other.arguments)
}

// canEndWith reports whether nothing passes around a layer on its way to the end. If something does, a linear head follows.
func (p *planner) canEndWith(layer layerPlan) bool {
	own := layer.unitResults().names()
	if own == nil {
		own = []string{layer.normalisation.result.name}
	}
	return isSubset(p.reads([]string{p.end}, nil), own)
}

// nextState lists the tensors that can be computed by now, and through which all that is pending depends on
// the inputs. In a plain MLP that is the last units' values, and in a residual network it is the residual stream.
func (p *planner) nextState() []string {
	isReady := p.readyTensors()
	isKept := map[string]bool{}
	for _, step := range p.affine {
		for _, name := range step.Sources(p.sample) {
			isKept[name] = isKept[name] || isReady[name] && !isReady[step.Result]
		}
	}
	weighted := []string{p.end}
	for _, n := range p.pending {
		argument := n.arguments[0].name
		if n.sphere == nil {
			weighted = append(weighted, n.arguments.names()...)
		} else if isReady[argument] {
			isKept[argument] = true
		}
	}
	for _, name := range weighted {
		if isReady[name] {
			isKept[p.denseInput(name)] = true
		}
	}
	return p.withoutDerived(isKept)
}

// readyTensors marks those that need no pending nonlinearity.
func (p *planner) readyTensors() map[string]bool {
	isReady := marksOn(p.inputNames())
	for _, n := range p.nonlinear {
		isReady[n.result.name] = !slices.Contains(p.pending, n) && p.places[n.result.name] <= p.places[p.end]
	}
	for _, step := range p.affine {
		isReady[step.Result] = areMarked(step.Sources(p.sample), isReady)
	}
	return isReady
}

// denseInput returns what the dense layer that makes a tensor reads. Where that is the
// values of earlier units, it looks past any BatchNorm or dropout, which then fold into the weights.
func (p *planner) denseInput(name string) string {
	output, step := p.pastSimpleSteps(name)
	if step == nil || !step.Multiplies() || len(step.Sources(p.sample)) > 1 {
		return output
	}
	input := step.Sources(p.sample)[0]
	start, step := p.pastSimpleSteps(input)
	if step == nil {
		return start
	}
	return input
}

// pastSimpleSteps walks back to a matrix product or a join of two tensors, and returns that step with its result.
// The step is nil if the walk first comes to the result of a nonlinearity, or to an input of the layer.
func (p *planner) pastSimpleSteps(name string) (string, *onnx.Step) {
	for {
		step := p.affineMaker[name]
		if step == nil || slices.Contains(p.state, name) {
			return name, nil
		}
		sources := step.Sources(p.sample)
		if step.Multiplies() || len(sources) > 1 {
			return name, step
		}
		name = sources[0]
	}
}

// withoutDerived lists the marked tensors in the graph's order, but for each that is an affine function of the others.
func (p *planner) withoutDerived(isKept map[string]bool) []string {
	isKnown := maps.Clone(isKept)
	isDerived := map[string]bool{}
	for _, step := range p.affine {
		if areMarked(step.Sources(p.sample), isKnown) {
			isKnown[step.Result] = true
			isDerived[step.Result] = true
		}
	}
	return slices.DeleteFunc(p.tensorNames(), func(name string) bool { return !isKept[name] || isDerived[name] })
}
