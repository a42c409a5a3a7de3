package onnx

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// wireMessage is a protocol buffer, still encoded. Reading a field scans it and copies nothing, so a file of a great many
// fields takes no memory, and the reader can count them before it keeps any.
//
// Generated types cannot do that. They decode a whole file at once, and an empty node of two bytes then takes over a hundred.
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

// isIntact reports whether every field can be read.
func (m wireMessage) isIntact() bool {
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
			if !ok {
				return
			}
			if number == field && !yield(value) {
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

// varint is the width of a number that takes as many bytes as it needs.
const varint = 0

// words yields a repeated field of numbers, packed or not, as their bits. Each has width bytes, or is a [varint].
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
	if width == varint {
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

// The methods that start with "with" append a field, as append does.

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
