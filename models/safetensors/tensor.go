package safetensors

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// Type is the format's name for a type of number.
type Type string

// The types that can be decoded. A file may list others.
const (
	F64  Type = "F64"
	F32  Type = "F32"
	F16  Type = "F16"
	BF16 Type = "BF16" // the upper half of a float32
)

// floatFormats gives each type's size in bytes, and the bits of its least magnitude that is not finite as a float32.
var floatFormats = map[Type]struct {
	size     int
	overflow uint64
}{
	F64:  {8, math.Float64bits(math.MaxFloat32) + 1},
	F32:  {4, 0x7f80_0000},
	F16:  {2, 0x7c00},
	BF16: {2, 0x7f80},
}

// IsFloat reports whether the type is one that can be decoded.
func (t Type) IsFloat() bool { return t.size() > 0 }

func (t Type) size() int { return floatFormats[t].size }

// Tensor is a tensor as the file holds it. Its methods need a type that [Type.IsFloat].
type Tensor struct {
	Type  Type
	Shape []int
	data  []byte
}

// Len returns the number of elements.
func (t Tensor) Len() int { return len(t.data) / t.Type.size() }

// Values returns all the elements, in row-major order.
func (t Tensor) Values() []float64 {
	values := make([]float64, t.Len())
	t.Decode(values, 0)
	return values
}

// Decode fills dst with the elements that start at an index.
func (t Tensor) Decode(dst []float64, from int) {
	data := t.data[from*t.Type.size():]
	switch t.Type {
	case F64:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i : 8*i+8]))
		}
	case F32:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i : 4*i+4])))
		}
	case F16:
		for i := range dst {
			dst[i] = float64(float16.Frombits(binary.LittleEndian.Uint16(data[2*i : 2*i+2])).Float32())
		}
	case BF16:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:2*i+2])) << 16))
		}
	default:
		panic("safetensors: cannot decode " + t.Type)
	}
}

// FitsFloat32 reports whether no element is NaN, infinite, or beyond the range of a float32.
//
// Magnitudes are ordered as their bits are, with NaN last. So adding sign − overflow to a magnitude carries
// into the place of its sign just when it is too large, and one addition tests all the elements of a word.
func (t Tensor) FitsFloat32() bool {
	const wordBytes = 8
	format := floatFormats[t.Type]
	bits := 8 * format.size
	sign := uint64(1) << (bits - 1)
	var signs, margins uint64
	for range wordBytes / format.size {
		signs = signs<<bits | sign
		margins = margins<<bits | (sign - format.overflow)
	}

	var carries uint64
	data := t.data
	for ; len(data) >= wordBytes; data = data[wordBytes:] {
		carries |= (binary.LittleEndian.Uint64(data) &^ signs) + margins
	}
	var last [wordBytes]byte
	copy(last[:], data)
	carries |= (binary.LittleEndian.Uint64(last[:]) &^ signs) + margins
	return carries&signs == 0
}

// FormatShape writes "3072 × 768".
func FormatShape(shape []int) string {
	if len(shape) == 0 {
		return "a single number"
	}
	lengths := make([]string, len(shape))
	for i, length := range shape {
		lengths[i] = strconv.Itoa(length)
	}
	return strings.Join(lengths, " × ")
}
