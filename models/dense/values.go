package dense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Varies reports whether the values that are present, which are those other than NaN, differ.
func Varies(raw []float64) bool {
	first := math.NaN()
	for _, v := range raw {
		if math.IsNaN(first) {
			first = v
		} else if v != first && !math.IsNaN(v) {
			return true
		}
	}
	return false
}

// Present returns a copy of the values without the gaps, which are NaN.
func Present(raw []float64) []float64 { return slices.DeleteFunc(slices.Clone(raw), math.IsNaN) }

// Scaled returns a copy of values times a factor.
func Scaled(factor float64, values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), factor, values)
}

// IsFinite reports whether v is neither NaN nor infinite.
func IsFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// AllFinite reports whether every value is.
func AllFinite(values []float64) bool {
	for _, v := range values {
		if !IsFinite(v) {
			return false
		}
	}
	return true
}

// CountNonZero counts the values that are not 0.
func CountNonZero(values []float64) int {
	return floats.Count(func(v float64) bool { return v != 0 }, values)
}
