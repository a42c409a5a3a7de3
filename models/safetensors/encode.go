package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"
)

// dataAlignment lets a reader that maps the file use the numbers where they lie.
const dataAlignment = 8

// Array is a tensor to be written.
type Array struct {
	Shape  []int
	Values []float64 // in row-major order
}

// Encode returns a file that holds the arrays as F32, in the order of their names. The metadata may be nil.
// It panics if an array's shape does not fit its values.
func Encode(arrays map[string]Array, metadata map[string]string) []byte {
	names := slices.Sorted(maps.Keys(arrays))
	members := map[string]any{}
	if len(metadata) > 0 {
		members[metadataName] = metadata
	}
	dataBytes := 0
	for _, name := range names {
		array := arrays[name]
		if elements(array.Shape) != len(array.Values) {
			panic("safetensors: " + name + " has the wrong shape")
		}
		end := dataBytes + F32.size()*len(array.Values)
		shape := append([]int{}, array.Shape...) // A scalar's is [], not null.
		members[name] = entry{Type: F32, Shape: shape, Offsets: []int{dataBytes, end}}
		dataBytes = end
	}
	header, _ := json.Marshal(members) // Strings and integers cannot fail.
	for len(header)%dataAlignment != 0 {
		header = append(header, ' ')
	}

	file := make([]byte, 0, lengthBytes+len(header)+dataBytes)
	file = binary.LittleEndian.AppendUint64(file, uint64(len(header)))
	file = append(file, header...)
	for _, name := range names {
		for _, value := range arrays[name].Values {
			file = binary.LittleEndian.AppendUint32(file, math.Float32bits(float32(value)))
		}
	}
	return file
}

func elements(shape []int) int {
	count := 1
	for _, length := range shape {
		count *= length
	}
	return count
}
