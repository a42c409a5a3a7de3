package dense

import "math"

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
