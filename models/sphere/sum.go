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

const (
	// logisticCurvature is the largest |σ″|, 1/(6√3), rounded up.
	logisticCurvature = 0.0963

	// The grid of a bound grows finer with the sigmoid's steepness λ, within limits.
	// Any grid gives a true bound, and a finer one gives a tighter bound.
	boundStepsPerLambda = 400
	leastBoundSteps     = 2000
	mostBoundSteps      = 40_000
)

// Bound returns a number that |sigmoid − sum| never exceeds on the sphere, for a
// unit whose centre lies on it. Between grid points a distance h apart in r², the
// error strays from the line through them by at most h²/8 times its second derivative.
func (g Sum) Bound(sigmoid Radial) float64 {
	steps := int(min(max(boundStepsPerLambda*sigmoid.Lambda, leastBoundSteps), mostBoundSteps))
	h := antipode / float64(steps)
	var bound, previousCurvature float64
	for i := range steps + 1 {
		difference, curvature := g.errorAt(sigmoid, float64(i)*h)
		stray := h * h / 8 * max(curvature, previousCurvature)
		bound = max(bound, math.Abs(difference)+stray)
		previousCurvature = curvature
	}
	return bound
}

// errorAt returns sigmoid − sum at a squared distance, and a bound on its second
// derivative by r² from there outwards, where every Gaussian only falls.
func (g Sum) errorAt(sigmoid Radial, square float64) (difference, curvature float64) {
	difference = sigmoid.ProfileAt(square)
	curvature = logisticCurvature * sigmoid.Lambda * sigmoid.Lambda
	for j, scale := range g.Scales {
		term := g.Heights[j] * math.Exp(-scale*square)
		difference -= term
		curvature += math.Abs(term) * scale * scale
	}
	return difference, curvature
}
