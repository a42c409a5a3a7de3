package match

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Sum is a constant and some Gaussians on one centre, as a function of z:
//
//	Constant + Σ_j Heights_j·exp(Rate·Ratio^j·(z − Origin))
type Sum struct {
	Constant float64   `json:"constant"`
	Heights  []float64 `json:"heights"`
	Rate     float64   `json:"rate"`
	Origin   float64   `json:"origin"`
}

// Write makes it a [StandIn].
func (s Sum) Write(dst, z, up []float64) {
	dense.RowVector(dst).Fill([]float64{s.Constant})
	rate := s.Rate
	for _, height := range s.Heights {
		simd.AddExp(dst, z, height, rate, s.Origin)
		rate *= Ratio
	}
	multiplyByUp(dst, up)
}

// From returns the same sum, written from another origin.
func (s Sum) From(origin float64) Sum {
	moved := Sum{Constant: s.Constant, Rate: s.Rate, Origin: origin}
	rate := s.Rate
	for _, height := range s.Heights {
		moved.Heights = append(moved.Heights, height*math.Exp(rate*(origin-s.Origin)))
		rate *= Ratio
	}
	return moved
}

// IsMirrored reports whether its centre is the unit's antipode.
func (s Sum) IsMirrored() bool { return s.Rate < 0 }

// Gaussians are a sum as a function of the distance r from its centre:
//
//	Σ_j Heights_j·exp(−Scales_j·(r² − Nearest))
//
// Nearest is about the least r² of the rows.
type Gaussians struct {
	Heights, Scales []float64
	Nearest         float64
}

// Gaussians rewrites the sum for the unit to which it was fitted. Its constant stays as it is.
func (s Sum) Gaussians(u Unit) Gaussians {
	g := Gaussians{Heights: s.Heights, Nearest: u.SquaredDistance(s.Origin, s.IsMirrored())}
	scale := math.Abs(s.Rate) * u.Norm / 2
	for range s.Heights {
		g.Scales = append(g.Scales, scale)
		scale *= Ratio
	}
	return g
}

// SquaredDistance is the r² at which z has some value, from the unit's centre or from its antipode.
// It is negative for a row that lies beyond the sphere.
func (u Unit) SquaredDistance(z float64, fromAntipode bool) float64 {
	switch {
	case u.Norm == 0:
		return 0
	case fromAntipode:
		return 2 * (z - u.Trough()) / u.Norm
	}
	return 2 * (u.Peak() - z) / u.Norm
}

// ZAt is z at some distance from the unit's centre, or from its antipode.
func (u Unit) ZAt(distance float64, fromAntipode bool) float64 {
	fall := u.Norm * distance * distance / 2
	if fromAntipode {
		return u.Trough() + fall
	}
	return u.Peak() - fall
}

const (
	// The grid of a bound grows finer with the unit's steepness |w|, within limits.
	// Any grid gives a true bound, and a finer one gives a tighter bound.
	boundStepsPerNorm = 200
	leastBoundSteps   = 2000
	mostBoundSteps    = 40_000
)

// Bound returns a number that |φ − sum| never exceeds on the sphere. Between grid points a distance h apart, the
// error strays from the line through them by at most h²/8 times its second derivative, and h/4 times any kink.
func (s Sum) Bound(u Unit) float64 {
	steps := int(min(max(boundStepsPerNorm*u.Norm, leastBoundSteps), mostBoundSteps))
	z := floats.Span(make([]float64, steps+1), u.Trough(), u.Peak())
	h := 2 * u.Norm / float64(steps)
	errors := make([]float64, len(z))
	s.Write(errors, z, nil)
	floats.Sub(errors, u.Profile(z))

	// Each Gaussian's second derivative is monotonic, and grows by at most a factor of exp(|rate|·h) within a step.
	curvatures := make([]float64, len(z))
	rate := s.Rate
	for _, height := range s.Heights {
		simd.AddExp(curvatures, z, math.Abs(height)*rate*rate*math.Exp(math.Abs(rate)*h), rate, s.Origin)
		rate *= Ratio
	}
	ownCurvature, kink := u.Activation.Bends(u.Alpha)
	bound := 0.0
	for i, curvature := range curvatures {
		bound = max(bound, math.Abs(errors[i])+h*h/8*(curvature+ownCurvature)+h/4*kink)
	}
	return bound
}
