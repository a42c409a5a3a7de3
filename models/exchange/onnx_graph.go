package exchange

import (
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// wire is a protocol buffer message being written.
type wire []byte

func (w wire) bytes(field protowire.Number, value []byte) wire {
	return protowire.AppendBytes(protowire.AppendTag(w, field, protowire.BytesType), value)
}

func (w wire) texts(field protowire.Number, values ...string) wire {
	for _, value := range values {
		w = w.bytes(field, []byte(value))
	}
	return w
}

func (w wire) integers(field protowire.Number, values ...int) wire {
	for _, value := range values {
		w = protowire.AppendVarint(protowire.AppendTag(w, field, protowire.VarintType), uint64(value))
	}
	return w
}

// ONNX's attribute types.
const intAttribute, intsAttribute, stringsAttribute = 2, 7, 8

func newAttribute(name string, kind int) wire {
	return wire{}.texts(attrName, name).integers(attrType, kind)
}
func intNamed(name string, value int) wire {
	return newAttribute(name, intAttribute).integers(attrInt, value)
}

const machineLearning = "ai.onnx.ml"

// graph collects an ONNX graph. Its methods return the name of the tensor that they make.
type graph struct {
	body  wire
	count int
}

// fresh starts with a control character, which no column's name holds.
func (g *graph) fresh() string {
	g.count++
	return fmt.Sprint("\t", g.count)
}

func (g *graph) node(output, op, domain string, inputs []string, attributes ...wire) string {
	node := wire{}.texts(nodeInput, inputs...).texts(nodeOutput, output).texts(nodeOp, op).texts(nodeDomain, domain)
	for _, a := range attributes {
		node = node.bytes(nodeAttribute, a)
	}
	g.body = g.body.bytes(graphNode, node)
	return output
}

func (g *graph) op(op string, inputs ...string) string { return g.node(g.fresh(), op, "", inputs) }

func (g *graph) opWith(op string, attribute wire, inputs ...string) string {
	return g.node(g.fresh(), op, "", inputs, attribute)
}

func (g *graph) initializer(tensor wire) string {
	name := g.fresh()
	g.body = g.body.bytes(graphInitializer, tensor.texts(tensorName, name))
	return name
}

func (g *graph) doubles(values []float64, dims ...int) string {
	raw := make([]byte, 0, 8*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(v))
	}
	return g.initializer(wire{}.integers(tensorDims, dims...).integers(tensorType, onnxDouble).bytes(tensorRaw, raw))
}

func (g *graph) scalar(v float64) string { return g.doubles([]float64{v}) }

func (g *graph) indices(values ...int) string {
	return g.initializer(wire{}.integers(tensorDims, len(values)).integers(tensorType, onnxInt64).integers(tensorInt64s, values...))
}

// declare adds an input or an output of the shape [N, width].
func (g *graph) declare(field protowire.Number, name string, element, width int) string {
	shape := wire{}.bytes(shapeDim, wire{}.texts(dimParam, "N")).bytes(shapeDim, wire{}.integers(dimValue, width))
	tensor := wire{}.integers(tensorElement, element).bytes(tensorShape, shape)
	g.body = g.body.bytes(field, wire{}.texts(valueName, name).bytes(valueType, wire{}.bytes(typeTensor, tensor)))
	return name
}

func (g *graph) file() []byte {
	const irVersion, opset, machineLearningOpset = 8, 17, 2
	return wire{}.integers(modelIRVersion, irVersion).texts(modelProducer, "Basis Lab").
		bytes(modelGraph, g.body.texts(graphName, "network")).
		bytes(modelOpset, wire{}.texts(opsetDomain, "").integers(opsetVersion, opset)).
		bytes(modelOpset, wire{}.texts(opsetDomain, machineLearning).integers(opsetVersion, machineLearningOpset))
}
