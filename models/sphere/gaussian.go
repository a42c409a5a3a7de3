package sphere

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// Gaussian is Height·exp(−Scale·|x − Centre|²).
type Gaussian struct {
	Height, Scale float64
	Centre        []float64
}

// At returns the unit's value.
func (g Gaussian) At(x []float64) float64 {
	return g.Height * math.Exp(-g.Scale*squaredDistance(x, g.Centre))
}

// Stretch spends the Gaussian's spare parameter. For any λ > 0 the result has
// the centre t/λ and the scale λμ², and the same values on the sphere. Its height is multiplied by
//
//	exp(−μ²(1 − λ)(1 − |t|²/λ)).
func (g Gaussian) Stretch(lambda float64) Gaussian {
	factor := math.Exp(-g.Scale * (1 - lambda) * (1 - floats.Dot(g.Centre, g.Centre)/lambda))
	return Gaussian{Height: g.Height * factor, Scale: lambda * g.Scale, Centre: dense.Scaled(1/lambda, g.Centre)}
}

// Sigmoid returns height·σ(w·x + θ), which is within bound of the Gaussian on
// the whole sphere. A larger C gives a smaller bound, and a larger height.
func (g Gaussian) Sigmoid(logC float64) (height float64, r Ridge, bound float64, err error) {
	norm := floats.Norm(g.Centre, 2)
	if norm == 0 || g.Scale == 0 {
		return 0, r, 0, ErrNoCentre
	}
	onSphere := g.Stretch(norm)
	radial := Radial{Centre: onSphere.Centre, Lambda: onSphere.Scale, LogC: logC}
	height = onSphere.Height * (1 + math.Exp(logC)) // The radial form peaks at 1/(1 + C).
	bound = math.Abs(onSphere.Height) * Gap(logC)
	return height, radial.Ridge(), bound, nil
}

// Exponential returns the Gaussian that equals height·exp(w·x + θ). That is
// height·exp(δ)·exp(−½|x − w|²), for the δ of [Ridge.Dummy].
func (r Ridge) Exponential(height float64) Gaussian {
	delta, _, _ := r.Dummy()
	return Gaussian{Height: height * math.Exp(delta), Scale: 0.5, Centre: r.W}
}
