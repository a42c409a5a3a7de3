package onnx

import (
	"math"
	"strconv"

	"github.com/x448/float16"
	"google.golang.org/protobuf/encoding/protowire"
)

// Type is the type of a tensor's elements.
type Type int

// The types that are read, by their numbers in onnx.proto.
const (
	Float    Type = 1
	Uint8    Type = 2
	Int8     Type = 3
	Int16    Type = 5
	Int32    Type = 6
	Int64    Type = 7
	String   Type = 8
	Bool     Type = 9
	Float16  Type = 10
	Double   Type = 11
	BFloat16 Type = 16
)

// storage is how the numbers of one type lie in a file.
type storage struct {
	// width is a number's size in bytes, among raw data.
	width int
	// field holds the numbers if there is no raw data: with fieldWidth bytes each, or as a [varint].
	field      protowire.Number
	fieldWidth int
	// precision is the number of bits in the significand, and 0 for whole numbers.
	precision int
	decode    func(bits uint64) float64
}

var storages = map[Type]storage{
	Double:   {width: 8, field: tensorDoubles, fieldWidth: 8, precision: 53, decode: math.Float64frombits},
	Float:    {width: 4, field: tensorFloats, fieldWidth: 4, precision: 24, decode: fromFloat32},
	Float16:  {width: 2, field: tensorInt32s, fieldWidth: varint, precision: 11, decode: fromFloat16},
	BFloat16: {width: 2, field: tensorInt32s, fieldWidth: varint, precision: 8, decode: fromBFloat16},
	Int64:    {width: 8, field: tensorInt64s, fieldWidth: varint, decode: fromInteger[int64]},
	Int32:    {width: 4, field: tensorInt32s, fieldWidth: varint, decode: fromInteger[int32]},
	Int16:    {width: 2, field: tensorInt32s, fieldWidth: varint, decode: fromInteger[int16]},
	Int8:     {width: 1, field: tensorInt32s, fieldWidth: varint, decode: fromInteger[int8]},
	Uint8:    {width: 1, field: tensorInt32s, fieldWidth: varint, decode: fromInteger[uint8]},
	Bool:     {width: 1, field: tensorInt32s, fieldWidth: varint, decode: fromInteger[uint8]},
}

func fromInteger[T int64 | int32 | int16 | int8 | uint8](bits uint64) float64 {
	return float64(T(bits))
}

func fromFloat32(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }

func fromFloat16(bits uint64) float64 { return float64(float16.Frombits(uint16(bits)).Float32()) }

// fromBFloat16 reads the upper half of a float32.
func fromBFloat16(bits uint64) float64 { return fromFloat32(bits << 16) }

// Floating reports whether the type holds fractions.
func (t Type) Floating() bool { return storages[t].precision > 0 }

// round returns the value that a cast to the type gives.
func (t Type) round(value float64) float64 {
	const (
		largestFloat16       = 65504
		leastFloat16Exponent = -13 // as math.Frexp counts it; smaller numbers are subnormal, and lose bits
	)
	switch {
	case t == Bool && value != 0:
		return 1
	case !t.Floating():
		return math.Trunc(value)
	}
	_, exponent := math.Frexp(value)
	if t == Float16 {
		exponent = max(exponent, leastFloat16Exponent)
	}
	shift := storages[t].precision - exponent
	value = math.Ldexp(math.RoundToEven(math.Ldexp(value, shift)), -shift)
	if t == Float16 && math.Abs(value) > largestFloat16 {
		return math.Copysign(math.Inf(1), value)
	}
	return value
}

// Tensor is an array in row-major order. Once made, it is never changed.
type Tensor struct {
	Type  Type
	Shape []int
	// Texts holds the elements of a String tensor, and Numbers those of any other.
	Numbers []float64
	Texts   []string
	// Keys names the columns of a ZipMap's result.
	Keys []string
	// Varies marks a tensor whose elements depend on those of the graph's inputs.
	Varies bool

	// whole marks a floating tensor that holds only integers' values, so that casting it back rounds nothing.
	whole bool
}

// Size returns the number of elements.
func (t *Tensor) Size() int { return len(t.Numbers) + len(t.Texts) }

// Label returns an element as the name of a class.
func (t *Tensor) Label(i int) string {
	switch {
	case t.Type == String:
		return t.Texts[i]
	case t.Type == Bool && t.Numbers[i] != 0:
		return "True"
	case t.Type == Bool:
		return "False"
	}
	return strconv.FormatFloat(t.Numbers[i], 'f', -1, 64)
}

// Labels returns every element as the name of a class.
func (t *Tensor) Labels() []string {
	labels := make([]string, t.Size())
	for i := range labels {
		labels[i] = t.Label(i)
	}
	return labels
}

func product(dims []int) int {
	size := 1
	for _, dim := range dims {
		size *= dim
	}
	return size
}

// stridesOf returns how far apart the elements lie along each axis.
func stridesOf(shape []int) []int {
	strides := make([]int, len(shape))
	for axis := range shape {
		strides[axis] = product(shape[axis+1:])
	}
	return strides
}
