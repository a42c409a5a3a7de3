package onnx

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"basislab/internal/message"
)

// oldestOpset is the first in which arithmetic broadcasts as NumPy does.
const oldestOpset = 7

// maxParts bounds the messages and strings that are kept. A step has a few of them.
const maxParts = 20 * MaxSteps

var (
	errDamaged  = message.Errorf("the file is not a network in ONNX or JSON, or it is cut short")
	errTooLarge = message.Errorf("the graph is too large; the limits are %d steps and %d million numbers",
		MaxSteps, MaxNumbers/1_000_000)
)

// Read reads an ONNX file, and keeps the steps and the inputs that its outputs need.
func Read(file []byte) (*Graph, error) {
	model := wireMessage(file)
	body := model.last(modelGraph)
	if !model.isIntact() || !body.isIntact() || body.last(graphNode) == nil || body.last(graphOutput) == nil {
		return nil, errDamaged
	}
	r := new(reader)
	g := r.graph(model, body)
	if r.err != nil {
		return nil, r.err
	}
	var needed map[string]bool
	g.Steps, needed = g.stepsFor(g.Outputs, nil)
	g.Inputs = slices.DeleteFunc(g.Inputs, func(in Input) bool { return !needed[in.Name] })
	if err := g.checkNames(); err != nil {
		return nil, err
	}
	return g, g.foldConstants(r.numbers)
}

// checkNames makes sure that each tensor is made once, and before it is used.
func (g *Graph) checkNames() error {
	made := map[string]bool{"": true}
	for name := range g.constants {
		made[name] = true
	}
	for _, in := range g.Inputs {
		if made[in.Name] {
			return errDamaged
		}
		made[in.Name] = true
	}
	for _, step := range g.Steps {
		for _, name := range step.Operands {
			if !made[name] {
				return step.Errorf("needs %s, which is not an input, a weight or the first result of an earlier step",
					message.Quote(name))
			}
		}
		if made[step.Result] {
			return step.Errorf("makes %s a second time", message.Quote(step.Result))
		}
		made[step.Result] = true
	}
	for _, name := range g.Outputs {
		if name == "" || !made[name] {
			return message.Errorf("the graph's output %s is not the first result of any step", message.Quote(name))
		}
	}
	delete(g.constants, "")
	return nil
}

// reader counts what it keeps, and reads nothing more after its first error.
type reader struct {
	parts, numbers int
	err            error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// keep counts one more part, and reports whether reading may go on.
func (r *reader) keep() bool {
	r.parts++
	if r.parts > maxParts {
		r.fail(errTooLarge)
	}
	return r.err == nil
}

// children yields the messages of a repeated field.
func (r *reader) children(m wireMessage, field protowire.Number) iter.Seq[wireMessage] {
	return func(yield func(wireMessage) bool) {
		count := 0
		for child := range m.all(field) {
			count++
			if count > MaxSteps {
				r.fail(errTooLarge)
			}
			if !child.isIntact() {
				r.fail(errDamaged)
			}
			if !r.keep() || !yield(child) {
				return
			}
		}
	}
}

func (r *reader) texts(m wireMessage, field protowire.Number) (texts []string) {
	for text := range m.all(field) {
		if !r.keep() {
			return nil
		}
		texts = append(texts, string(text))
	}
	return texts
}

// decode counts some numbers before it takes memory for them.
func (r *reader) decode(words iter.Seq[uint64], decode func(uint64) float64) []float64 {
	before := r.numbers
	for range words {
		r.numbers++
		if r.numbers > MaxNumbers {
			r.fail(errTooLarge)
			return nil
		}
	}
	numbers := make([]float64, 0, r.numbers-before)
	for word := range words {
		numbers = append(numbers, decode(word))
	}
	return numbers
}

// ownDomain reports whether a domain is that of ONNX's own operators.
func ownDomain(domain string) bool { return domain == "" || domain == "ai.onnx" }

func (r *reader) graph(model, body wireMessage) *Graph {
	g := &Graph{opset: r.opset(model), constants: Values{}}
	for stored := range r.children(body, graphInitializer) {
		g.constants[stored.text(tensorName)] = r.tensor(stored)
	}
	for declared := range r.children(body, graphInput) {
		if g.constants[declared.text(valueName)] == nil { // an old exporter lists the weights as inputs too
			g.Inputs = append(g.Inputs, r.input(declared))
		}
	}
	for declared := range r.children(body, graphOutput) {
		g.Outputs = append(g.Outputs, declared.text(valueName))
	}
	for node := range r.children(body, graphNode) {
		g.Steps = append(g.Steps, r.steps(node)...)
		if len(g.Steps) > MaxSteps {
			r.fail(errTooLarge)
		}
	}
	return g
}

func (r *reader) opset(model wireMessage) (version int) {
	for opset := range r.children(model, modelOpset) {
		if ownDomain(opset.text(opsetDomain)) {
			version = opset.integer(opsetVersion)
		}
	}
	if version < oldestOpset {
		r.fail(message.Errorf("the graph has opset %d; export it again with opset %d or later", version, oldestOpset))
	}
	return version
}

func (r *reader) input(declared wireMessage) Input {
	tensor := declared.last(valueType).last(typeTensor)
	in := Input{Name: declared.text(valueName), Type: Type(tensor.integer(tensorElement))}
	for dim := range r.children(tensor.last(tensorShape), shapeDim) {
		in.Shape = append(in.Shape, max(dim.integer(dimValue), 0))
	}
	return in
}

// steps returns a node as one step, or a Split as one for each of its results.
func (r *reader) steps(node wireMessage) []*Step {
	step := &Step{Op: node.text(nodeOp), Name: node.text(nodeName), Operands: r.texts(node, nodeInput), attributes: Values{}}
	domain := node.text(nodeDomain)
	if !ownDomain(domain) && domain != MachineLearning {
		step.Op = domain + "." + step.Op
	}
	results := r.texts(node, nodeOutput)
	if len(results) > 0 {
		step.Result = results[0]
	}
	for attribute := range r.children(node, nodeAttribute) {
		step.attributes[attribute.text(attrName)] = r.attribute(attribute)
	}
	if step.Op != "Split" {
		return []*Step{step}
	}
	var pieces []*Step
	for i, result := range results {
		piece := *step
		piece.Result = result
		piece.piece, piece.pieces = i, len(results)
		pieces = append(pieces, &piece)
	}
	return pieces
}

// attribute reads a value of any type as a tensor. One that has no such form, such as a subgraph, is empty.
func (r *reader) attribute(m wireMessage) *Tensor {
	var value Tensor
	switch m.integer(attrType) {
	case tensorAttribute:
		return r.tensor(m.last(attrTensor))
	case floatAttribute:
		bits, _ := protowire.ConsumeFixed32(m.last(attrFloat))
		return &Tensor{Type: Float, Numbers: []float64{fromFloat32(uint64(bits))}}
	case intAttribute:
		return &Tensor{Type: Int64, Numbers: []float64{float64(m.integer(attrInt))}}
	case stringAttribute:
		return &Tensor{Type: String, Texts: []string{m.text(attrString)}}
	case floatsAttribute:
		value = Tensor{Type: Float, Numbers: r.decode(m.words(attrFloats, storages[Float].width), fromFloat32)}
	case intsAttribute:
		value = Tensor{Type: Int64, Numbers: r.decode(m.words(attrInts, varint), fromInteger[int64])}
	case stringsAttribute:
		value = Tensor{Type: String, Texts: r.texts(m, attrStrings)}
	}
	value.Shape = []int{value.Size()}
	return &value
}

func (r *reader) tensor(m wireMessage) *Tensor {
	t := &Tensor{Type: Type(m.integer(tensorType))}
	for dim := range m.words(tensorDims, varint) {
		t.Shape = append(t.Shape, int(dim))
		if len(t.Shape) > maxRank {
			break
		}
	}
	name := message.Quote(m.text(tensorName))
	size, err := sizeOf(t.Shape)
	stored, known := storages[t.Type]
	switch {
	case m.integer(tensorLocation) == externalLocation:
		r.fail(message.Errorf("the network's weights are in a second file; export it again with external_data=False"))
	case err != nil:
		r.fail(message.Errorf("the graph's tensor %s %v", name, err))
	case t.Type == String:
		t.Texts = r.texts(m, tensorStrings)
	case !known:
		r.fail(message.Errorf("the graph's tensor %s has elements of ONNX's type %d, which is not read", name, t.Type))
	case m.last(tensorRaw) != nil:
		t.Numbers = r.decode(m.words(tensorRaw, stored.width), stored.decode)
	default:
		t.Numbers = r.decode(m.words(stored.field, stored.fieldWidth), stored.decode)
	}
	if t.Size() != size {
		r.fail(message.Errorf("the graph's tensor %s has %d elements, and its shape needs %d", name, t.Size(), size))
	}
	return t
}
