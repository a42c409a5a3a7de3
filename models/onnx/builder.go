package onnx

import (
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Builder writes an ONNX file. Its methods return the name of the tensor that they make.
type Builder struct {
	// Opset is the version of ONNX's own operators.
	Opset int
	// Doc describes the graph to its user.
	Doc string

	body  wireMessage
	names int
}

// Node is a step to be written. Name and Domain may be empty, and so may Result, for any new name.
type Node struct {
	Op, Domain, Name string
	Operands         []string
	Result           string
	Attributes       []Attribute
}

// Attribute is a named setting of a node.
type Attribute struct{ encoded wireMessage }

func newAttribute(name string, kind int) wireMessage {
	return wireMessage{}.withTexts(attrName, name).withIntegers(attrType, kind)
}

// Int returns an attribute that is one integer.
func Int(name string, value int) Attribute {
	return Attribute{encoded: newAttribute(name, intAttribute).withIntegers(attrInt, value)}
}

// Ints returns an attribute that is a list of integers.
func Ints(name string, values ...int) Attribute {
	return Attribute{encoded: newAttribute(name, intsAttribute).withIntegers(attrInts, values...)}
}

// Text returns an attribute that is one string.
func Text(name, value string) Attribute {
	return Attribute{encoded: newAttribute(name, stringAttribute).withTexts(attrString, value)}
}

// Texts returns an attribute that is a list of strings.
func Texts(name string, values ...string) Attribute {
	return Attribute{encoded: newAttribute(name, stringsAttribute).withTexts(attrStrings, values...)}
}

// newName starts with a control character, which no column's name holds.
func (b *Builder) newName() string {
	b.names++
	return fmt.Sprint("\t", b.names)
}

// Add writes a node.
func (b *Builder) Add(n Node) string {
	if n.Result == "" {
		n.Result = b.newName()
	}
	node := wireMessage{}.
		withTexts(nodeInput, n.Operands...).
		withTexts(nodeOutput, n.Result).
		withTexts(nodeName, n.Name).
		withTexts(nodeOp, n.Op).
		withTexts(nodeDomain, n.Domain)
	for _, attribute := range n.Attributes {
		node = node.withBytes(nodeAttribute, attribute.encoded)
	}
	b.body = b.body.withBytes(graphNode, node)
	return n.Result
}

// Op writes a node that has no attribute.
func (b *Builder) Op(op string, operands ...string) string {
	return b.Add(Node{Op: op, Operands: operands})
}

// OpWith writes a node that has one attribute.
func (b *Builder) OpWith(op string, attribute Attribute, operands ...string) string {
	return b.Add(Node{Op: op, Operands: operands, Attributes: []Attribute{attribute}})
}

func (b *Builder) initializer(element Type, shape []int, elements wireMessage) string {
	return b.store(b.newName(), element, shape, elements)
}

func (b *Builder) store(name string, element Type, shape []int, elements wireMessage) string {
	tensor := elements.withIntegers(tensorDims, shape...).withIntegers(tensorType, int(element)).withTexts(tensorName, name)
	b.body = b.body.withBytes(graphInitializer, tensor)
	return name
}

// Doubles stores a constant. With no shape it is a scalar.
func (b *Builder) Doubles(values []float64, shape ...int) string {
	raw := make([]byte, 0, storages[Double].width*len(values))
	for _, value := range values {
		raw = protowire.AppendFixed64(raw, math.Float64bits(value))
	}
	return b.initializer(Double, shape, wireMessage{}.withBytes(tensorRaw, raw))
}

// Scalar stores one double.
func (b *Builder) Scalar(value float64) string { return b.Doubles([]float64{value}) }

// Indices stores a list of integers.
func (b *Builder) Indices(values ...int) string {
	return b.initializer(Int64, []int{len(values)}, wireMessage{}.withIntegers(tensorInt64s, values...))
}

// These name the sizes that a graph leaves open. A runtime may take two sizes of one name to be equal.
const (
	anyRows      = "N"
	anyRowsOrOne = "N_or_1"
)

// Input declares an input. In its shape, 0 stands for the number of rows.
func (b *Builder) Input(name string, element Type, shape ...int) string {
	return b.declare(graphInput, name, element, shape, anyRows)
}

// OptionalTexts declares a column of strings that a caller may leave out, and that is then one empty string.
// In ONNX an initializer that has an input's name is that input's default.
func (b *Builder) OptionalTexts(name string) string {
	b.store(name, String, []int{1, 1}, wireMessage{}.withTexts(tensorStrings, ""))
	return b.declare(graphInput, name, String, []int{0, 1}, anyRowsOrOne)
}

// Output declares an output, as [Builder.Input] does an input.
func (b *Builder) Output(name string, element Type, shape ...int) string {
	return b.declare(graphOutput, name, element, shape, anyRows)
}

func (b *Builder) declare(field protowire.Number, name string, element Type, shape []int, rows string) string {
	var dims wireMessage
	for _, size := range shape {
		dim := wireMessage{}.withIntegers(dimValue, size)
		if size == 0 {
			dim = wireMessage{}.withTexts(dimParam, rows)
		}
		dims = dims.withBytes(shapeDim, dim)
	}
	tensor := wireMessage{}.withIntegers(tensorElement, int(element)).withBytes(tensorShape, dims)
	declaredType := wireMessage{}.withBytes(typeTensor, tensor)
	value := wireMessage{}.withTexts(valueName, name).withBytes(valueType, declaredType)
	b.body = b.body.withBytes(field, value)
	return name
}

// File returns what has been written.
func (b *Builder) File() []byte {
	const machineLearningOpset = 2 // the first whose LabelEncoder maps between any types
	return wireMessage{}.
		withIntegers(modelIRVersion, irVersion(b.Opset)).
		withTexts(modelProducer, "Basis Lab").
		withTexts(modelDoc, b.Doc).
		withBytes(modelGraph, b.body.withTexts(graphName, "network")).
		withBytes(modelOpset, opsetMessage("", b.Opset)).
		withBytes(modelOpset, opsetMessage(MachineLearning, machineLearningOpset))
}

// irVersion returns the version of the file format to declare. An older one lets more runtimes open the file.
func irVersion(opset int) int {
	const firstOpsetOfVersion9 = 19
	if opset >= firstOpsetOfVersion9 {
		return 9
	}
	return 8
}

func opsetMessage(domain string, version int) wireMessage {
	return wireMessage{}.withTexts(opsetDomain, domain).withIntegers(opsetVersion, version)
}
