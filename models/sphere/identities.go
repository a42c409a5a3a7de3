// Package sphere turns sigmoid units into radial ones and back, after Maruyama,
// Girosi and Poggio (1992), A.I. Memo 1291. Everything here rests on
//
//	|x − t|² = 1 + |t|² − 2x·t   for |x| = 1.
package sphere

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
)

// ErrNoCentre is the error for a unit that is constant on the sphere.
var ErrNoCentre = errors.New("w is zero, so the unit is constant and has no centre")

// Ridge is the argument w·x + θ of a ridge unit.
type Ridge struct {
	W     []float64
	Theta float64
}

// At returns w·x + θ.
func (r Ridge) At(x []float64) float64 { return floats.Dot(r.W, x) + r.Theta }

// Norm returns |w|.
func (r Ridge) Norm() float64 { return floats.Norm(r.W, 2) }

// Mirror returns −w and −θ. Since σ(z) = 1 − σ(−z), a sigmoid has a second centre there.
func (r Ridge) Mirror() Ridge { return Ridge{scaled(-1, r.W), -r.Theta} }

// Logistic is σ(z).
func Logistic(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Radial is the unit 1/(1 + C·exp(λ|x − t|²)). C is kept as a logarithm
// because it overflows for steep units.
type Radial struct {
	Centre       []float64
	Lambda, LogC float64
}

// At returns the unit's value.
func (r Radial) At(x []float64) float64 { return r.ProfileAt(squaredDistance(x, r.Centre)) }

// ProfileAt returns the unit's value at a squared distance from its centre.
func (r Radial) ProfileAt(square float64) float64 { return Logistic(-r.LogC - r.Lambda*square) }

// Radial returns the radial form of σ(w·x + θ) that has the greatest C (eq. 21):
//
//	t = w/|w|,  λ = |w|/2,  ln C = −(θ + |w|).
func (r Ridge) Radial() (Radial, error) {
	norm := r.Norm()
	if norm == 0 {
		return Radial{}, ErrNoCentre
	}
	centre := make([]float64, len(r.W))
	for j, w := range r.W {
		centre[j] = w / norm
	}
	return Radial{centre, norm / 2, -(r.Theta + norm)}, nil
}

// RadialWith returns the radial form for any λ ≠ 0 (eq. 19):
//
//	t = w/(2λ),  ln C = −(θ + λ + |w|²/(4λ)).
func (r Ridge) RadialWith(lambda float64) Radial {
	return Radial{scaled(1/(2*lambda), r.W), lambda, -(r.Theta + lambda + floats.Dot(r.W, r.W)/(4*lambda))}
}

// Ridge undoes [Ridge.RadialWith].
func (r Radial) Ridge() Ridge {
	distance := DistanceAsRidge(r.Centre)
	return Ridge{scaled(2*r.Lambda, distance.W), 2*r.Lambda*distance.Theta - r.LogC}
}

// DistanceAsRidge returns the ridge z for which |x − t|² = −2z, so that any
// radial unit H(|x − t|²) is the ridge unit H(−2z).
func DistanceAsRidge(centre []float64) Ridge {
	return Ridge{centre, -(1 + floats.Dot(centre, centre)) / 2}
}

// Dummy returns δ = (1 + |w|²)/2 + θ. If δ ≤ 0, then for v = 1 ± √(−2δ)
//
//	σ(w·x + θ) = σ(−|(x,1) − (w,v)|²/2).
func (r Ridge) Dummy() (delta float64, v [2]float64, exists bool) {
	delta = r.Theta - DistanceAsRidge(r.W).Theta
	root := math.Sqrt(-2 * delta)
	return delta, [2]float64{1 + root, 1 - root}, delta <= 0
}

// ConstrainedTheta is the θ of the memo's constrained MLP, whose unit is σ(−|x − w/2|²).
func ConstrainedTheta(norm float64) float64 { return -(norm*norm/4 + 1) }

// Profile is the radial form scaled to start at 1: (1 + C)/(1 + C·exp(r²)).
func Profile(logC, r float64) float64 {
	if logC > 0 { // over C, so that nothing overflows
		return (math.Exp(-logC) + 1) / (math.Exp(-logC) + math.Exp(r*r))
	}
	return (1 + math.Exp(logC)) / (1 + math.Exp(logC+r*r))
}

// Gap is the most by which [Profile] exceeds exp(−r²), over all r: 1/(√(1+C) + √C)².
func Gap(logC float64) float64 {
	root := math.Exp(logC / 2)
	sum := math.Hypot(1, root) + root
	return 1 / sum / sum
}

// WidestAt is the r at which that gap is reached: r² = ln(1 + √(1 + 1/C)).
func WidestAt(logC float64) float64 {
	if logC < -1000 {
		return math.Sqrt(-logC / 2)
	}
	return math.Sqrt(math.Log1p(math.Hypot(1, math.Exp(-logC/2))))
}

// GapOnSphere is the largest gap where r² ≤ 2|w|, which is all that the sphere reaches.
func GapOnSphere(logC, norm float64) float64 {
	if r := WidestAt(logC); r*r <= 2*norm {
		return Gap(logC)
	}
	u := math.Exp(-2 * norm)
	return -math.Expm1(-2*norm) * u / (u + math.Exp(logC))
}

// LogCFor is the ln C whose [Gap] is the given one, between 0 and 1.
func LogCFor(gap float64) float64 { return 2*math.Log1p(-gap) - math.Log(4*gap) }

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
// the centre t/λ and the scale λμ², and the same values on the sphere.
func (g Gaussian) Stretch(lambda float64) Gaussian {
	factor := math.Exp(-g.Scale * (1 - lambda) * (1 - floats.Dot(g.Centre, g.Centre)/lambda))
	return Gaussian{g.Height * factor, lambda * g.Scale, scaled(1/lambda, g.Centre)}
}

// Sigmoid returns height·σ(w·x + θ), which is within bound of the Gaussian on
// the whole sphere. A larger C gives a smaller bound, and a larger height.
func (g Gaussian) Sigmoid(logC float64) (height float64, r Ridge, bound float64, err error) {
	norm := floats.Norm(g.Centre, 2)
	if norm == 0 || g.Scale == 0 {
		return 0, r, 0, ErrNoCentre
	}
	g = g.Stretch(norm)
	return g.Height * (1 + math.Exp(logC)), Radial{g.Centre, g.Scale, logC}.Ridge(), math.Abs(g.Height) * Gap(logC), nil
}

// Exponential returns the Gaussian that equals height·exp(w·x + θ).
func (r Ridge) Exponential(height float64) Gaussian {
	delta, _, _ := r.Dummy()
	return Gaussian{height * math.Exp(delta), 0.5, r.W}
}

func scaled(factor float64, v []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(v)), factor, v)
}

func squaredDistance(a, b []float64) float64 {
	distance := floats.Distance(a, b, 2)
	return distance * distance
}
