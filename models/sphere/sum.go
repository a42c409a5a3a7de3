package sphere

import "math"

// Sum is the sum of Gaussians Σ Heights_j·exp(−Scales_j·r²), all on one centre.
type Sum struct {
	Scales, Heights []float64
	// SquaredError is the weighted sum of squared errors on the samples that it was fitted to: the memo's H.
	SquaredError float64
	// Epsilon is that over the weighted sum of the profile's own squares.
	Epsilon float64
}

// At returns the sum at a squared distance.
func (g Sum) At(square float64) float64 {
	sum := 0.0
	for j, scale := range g.Scales {
		sum += g.Heights[j] * math.Exp(-scale*square)
	}
	return sum
}
