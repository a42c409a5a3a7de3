// Package number holds the type in which results keep their numbers.
package number

import (
	"math"
	"strconv"

	"basislab/models/dense"
)

// Float is a number that JSON can always hold: NaN and the infinities are null.
type Float float64

// MarshalJSON writes the shortest text that reads back exactly.
func (f Float) MarshalJSON() ([]byte, error) {
	if !dense.IsFinite(float64(f)) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(f), 'g', -1, 64), nil
}

// UnmarshalJSON reads null as NaN.
func (f *Float) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*f = Float(math.NaN())
		return nil
	}
	v, err := strconv.ParseFloat(string(text), 64)
	*f = Float(v)
	return err
}

// OrNaN returns a score that may be nil, as one that was not finite is after it has been stored.
func (f *Float) OrNaN() Float {
	if f == nil {
		return Float(math.NaN())
	}
	return *f
}

// Cast copies numbers between float64 and [Float].
func Cast[To, From ~float64](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}
