package sphere

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/unit"
)

// ErrNoCentre is the error for a unit that is constant on the sphere.
var ErrNoCentre = errors.New("w is zero, so the unit is constant and has no centre")

// Ridge is the argument w·x + θ of a ridge unit.
type Ridge struct {
	W     []float64
	Theta float64
}

// RidgeAt returns one of some projections.
func RidgeAt(p unit.Projections, k int) Ridge {
	return Ridge{W: p.Weights.Row(k), Theta: p.Thresholds[k]}
}

// At returns w·x + θ.
func (r Ridge) At(x []float64) float64 { return floats.Dot(r.W, x) + r.Theta }

// Norm returns |w|.
func (r Ridge) Norm() float64 { return floats.Norm(r.W, 2) }

// Mirror returns −w and −θ. Since σ(z) = 1 − σ(−z), a sigmoid has a second centre there.
func (r Ridge) Mirror() Ridge { return Ridge{W: dense.Scaled(-1, r.W), Theta: -r.Theta} }

// ByDistance writes w·x + θ as z₀ − λ|x − t|², which makes a unit of any activation radial:
//
//	t = w/|w|,  λ = |w|/2,  z₀ = θ + |w|.
//
// A zero w gives a zero t.
func (r Ridge) ByDistance() (centre []float64, lambda, peak float64) {
	norm := r.Norm()
	centre = make([]float64, len(r.W))
	for j, w := range r.W {
		if w != 0 {
			centre[j] = w / norm
		}
	}
	return centre, norm / 2, r.Theta + norm
}

// CentreOf returns the centre of some Gaussians that were matched to the unit: its own, or the antipode.
func (r Ridge) CentreOf(gaussians match.Sum) []float64 {
	if gaussians.IsMirrored() {
		r = r.Mirror()
	}
	centre, _, _ := r.ByDistance()
	return centre
}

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
//
// A zero w has no centre and gives [ErrNoCentre].
func (r Ridge) Radial() (Radial, error) {
	centre, lambda, peak := r.ByDistance()
	if lambda == 0 {
		return Radial{}, ErrNoCentre
	}
	return Radial{Centre: centre, Lambda: lambda, LogC: -peak}, nil
}

// RadialWith returns the radial form for any λ ≠ 0 (eq. 19):
//
//	t = w/(2λ),  ln C = −(θ + λ + |w|²/(4λ)).
func (r Ridge) RadialWith(lambda float64) Radial {
	return Radial{
		Centre: dense.Scaled(1/(2*lambda), r.W),
		Lambda: lambda,
		LogC:   -(r.Theta + lambda + floats.Dot(r.W, r.W)/(4*lambda)),
	}
}

// Ridge undoes [Ridge.RadialWith]:
//
//	w = 2λt,  θ = −λ(1 + |t|²) − ln C.
func (r Radial) Ridge() Ridge {
	distance := DistanceAsRidge(r.Centre)
	return Ridge{W: dense.Scaled(2*r.Lambda, distance.W), Theta: 2*r.Lambda*distance.Theta - r.LogC}
}

// DistanceAsRidge returns the ridge z for which |x − t|² = −2z, so that any
// radial unit H(|x − t|²) is the ridge unit H(−2z).
func DistanceAsRidge(centre []float64) Ridge {
	return Ridge{W: centre, Theta: -(1 + floats.Dot(centre, centre)) / 2}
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

func squaredDistance(a, b []float64) float64 {
	distance := floats.Distance(a, b, 2)
	return distance * distance
}

// Diameter is the greatest distance between two points of the unit sphere.
const Diameter = match.Diameter
