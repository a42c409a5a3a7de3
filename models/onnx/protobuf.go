package onnx

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers of onnx.proto that we use. They are few enough to read and
// write on the wire, with no generated code.
const (
	modelIRVersion, modelProducer, modelDoc, modelGraph, modelOpset     = 1, 2, 6, 7, 8
	opsetDomain, opsetVersion                                           = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput     = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeName, nodeOp, nodeAttribute, nodeDomain  = 1, 2, 3, 4, 5, 7
	attrName, attrFloat, attrInt, attrString, attrTensor                = 1, 2, 3, 4, 5
	attrFloats, attrInts, attrStrings, attrType                         = 7, 8, 9, 20
	tensorDims, tensorType, tensorFloats, tensorInt32s, tensorStrings   = 1, 2, 4, 5, 6
	tensorInt64s, tensorName, tensorRaw, tensorDoubles, tensorElsewhere = 7, 8, 9, 10, 14
	valueName, valueType, typeTensor, tensorElement, tensorShape        = 1, 2, 1, 1, 2
	shapeDim, dimValue, dimParam                                        = 1, 1, 2
)

// The types of attribute.
const (
	floatAttribute, intAttribute, stringAttribute, tensorAttribute = 1, 2, 3, 4
	floatsAttribute, intsAttribute, stringsAttribute               = 6, 7, 8
)

// message is a protocol buffer. Reading a field scans it and copies nothing, so
// a file of a great many fields takes no memory.
type wireMessage []byte

// next splits off the first field. ok is false if the message is damaged.
func (m wireMessage) next() (number protowire.Number, value []byte, rest wireMessage, ok bool) {
	number, kind, start := protowire.ConsumeTag(m)
	if start < 0 || kind == protowire.StartGroupType {
		return 0, nil, nil, false
	}
	size := protowire.ConsumeFieldValue(number, kind, m[start:])
	if size < 0 {
		return 0, nil, nil, false
	}
	value = m[start : start+size]
	if kind == protowire.BytesType {
		value, _ = protowire.ConsumeBytes(value)
	}
	return number, value, m[start+size:], true
}

// whole reports whether every field can be read.
func (m wireMessage) whole() bool {
	ok := true
	for ok && len(m) > 0 {
		_, _, m, ok = m.next()
	}
	return ok
}

// all yields each occurrence of a field.
func (m wireMessage) all(field protowire.Number) iter.Seq[wireMessage] {
	return func(yield func(wireMessage) bool) {
		for rest := m; len(rest) > 0; {
			number, value, after, ok := rest.next()
			if !ok || number == field && !yield(value) {
				return
			}
			rest = after
		}
	}
}

// last returns the occurrence that counts, of a field that does not repeat. It is nil if there is none.
func (m wireMessage) last(field protowire.Number) (value wireMessage) {
	for occurrence := range m.all(field) {
		value = occurrence
	}
	return value
}

func (m wireMessage) text(field protowire.Number) string { return string(m.last(field)) }

func (m wireMessage) integer(field protowire.Number) int {
	value, _ := protowire.ConsumeVarint(m.last(field))
	return int(value)
}

// words yields a repeated field of numbers, packed or not, as their bits. Each
// has width bytes, or is a varint if width is 0.
func (m wireMessage) words(field protowire.Number, width int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for packed := range m.all(field) {
			for len(packed) > 0 {
				word, size := firstWord(packed, width)
				if size < 0 || !yield(word) {
					return
				}
				packed = packed[size:]
			}
		}
	}
}

// firstWord returns a negative size if the bytes end too soon.
func firstWord(packed []byte, width int) (word uint64, size int) {
	if width == 0 {
		return protowire.ConsumeVarint(packed)
	}
	if len(packed) < width {
		return 0, -1
	}
	for i, b := range packed[:width] {
		word |= uint64(b) << (8 * i)
	}
	return word, width
}

func (m wireMessage) withBytes(field protowire.Number, value []byte) wireMessage {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m wireMessage) withTexts(field protowire.Number, values ...string) wireMessage {
	for _, value := range values {
		m = m.withBytes(field, []byte(value))
	}
	return m
}

func (m wireMessage) withIntegers(field protowire.Number, values ...int) wireMessage {
	for _, value := range values {
		m = protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
	}
	return m
}
