package exchange

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers of onnx.proto that we use. They are few enough to read and
// write on the wire, with no generated code.
const (
	modelIRVersion, modelProducer, modelGraph, modelOpset               = 1, 2, 7, 8
	opsetDomain, opsetVersion                                           = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput     = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOp, nodeAttribute, nodeDomain            = 1, 2, 4, 5, 7
	attrName, attrFloat, attrInt, attrString, attrTensor                = 1, 2, 3, 4, 5
	attrFloats, attrInts, attrStrings, attrType                         = 7, 8, 9, 20
	tensorDims, tensorType, tensorFloats, tensorInt32s, tensorStrings   = 1, 2, 4, 5, 6
	tensorInt64s, tensorName, tensorRaw, tensorDoubles, tensorElsewhere = 7, 8, 9, 10, 14
	valueName, valueType, typeTensor, tensorElement, tensorShape        = 1, 2, 1, 1, 2
	shapeDim, dimValue, dimParam                                        = 1, 1, 2
)

// ONNX's element types.
const onnxFloat, onnxInt32, onnxInt64, onnxString, onnxDouble = 1, 6, 7, 8, 11

// message is a protocol buffer's fields, each as its bytes on the wire. A
// damaged one has no fields.
type message map[protowire.Number][][]byte

func parseMessage(wire []byte) message {
	m := message{}
	for len(wire) > 0 {
		number, kind, n := protowire.ConsumeTag(wire)
		if n < 0 {
			return nil
		}
		size := protowire.ConsumeFieldValue(number, kind, wire[n:])
		if size < 0 {
			return nil
		}
		value := wire[n : n+size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m[number], wire = append(m[number], value), wire[n+size:]
	}
	return m
}

func (m message) children(field protowire.Number) (children []message) {
	for _, wire := range m[field] {
		children = append(children, parseMessage(wire))
	}
	return children
}

func (m message) child(field protowire.Number) message { return parseMessage([]byte(m.text(field))) }

func (m message) texts(field protowire.Number) (texts []string) {
	for _, wire := range m[field] {
		texts = append(texts, string(wire))
	}
	return texts
}

func (m message) text(field protowire.Number) string { return append(m.texts(field), "")[0] }

// integers reads a field of varints, packed or not.
func (m message) integers(field protowire.Number) (values []float64) {
	for _, wire := range m[field] {
		for v, n := protowire.ConsumeVarint(wire); n > 0; v, n = protowire.ConsumeVarint(wire) {
			values, wire = append(values, float64(int64(v))), wire[n:]
		}
	}
	return values
}

func (m message) integer(field protowire.Number) int { return int(append(m.integers(field), 0)[0]) }

// fixed reads a field of little-endian numbers of one element type.
func (m message) fixed(field protowire.Number, element int) (values []float64) {
	size := map[int]int{onnxFloat: 4, onnxInt32: 4, onnxInt64: 8, onnxDouble: 8}[element]
	for _, wire := range m[field] {
		for ; size > 0 && len(wire) >= size; wire = wire[size:] {
			switch element {
			case onnxFloat:
				values = append(values, float64(math.Float32frombits(binary.LittleEndian.Uint32(wire))))
			case onnxDouble:
				values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(wire)))
			case onnxInt32:
				values = append(values, float64(int32(binary.LittleEndian.Uint32(wire))))
			default:
				values = append(values, float64(int64(binary.LittleEndian.Uint64(wire))))
			}
		}
	}
	return values
}
