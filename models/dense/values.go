package dense

import (
	"math"
	"slices"
)

// Varies reports whether the values that are present differ.
func Varies(raw []float64) bool {
	first := slices.IndexFunc(raw, func(v float64) bool { return !math.IsNaN(v) })
	return first >= 0 && slices.ContainsFunc(raw, func(v float64) bool { return v < raw[first] || v > raw[first] })
}
