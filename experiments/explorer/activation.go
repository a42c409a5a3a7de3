package explorer

// This file has the unit φ(w·x + θ) for the activation that the state chooses, and its radial form.

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/sphere"
	"basislab/models/unit"
)

// Activation is a choice of φ.
type Activation struct {
	*unit.Activation
	// alpha is the factor on its values below zero, if it has one.
	alpha float64
	// floor is its limit far below zero, or 0 if it has none. Gaussians match what rises above that.
	floor float64
	// isCompact marks one that is exactly 0 below zero.
	isCompact bool
	// isLinearAboveZero marks one that is exactly z there.
	isLinearAboveZero bool
}

// leakySlope is ten times PyTorch's default, which a plot could not tell from a ReLU.
const leakySlope = 0.1

// Activations lists the choices. The first is the default.
var Activations = []Activation{
	{Activation: unit.Logistic},
	{Activation: unit.Tanh, floor: -1},
	{Activation: unit.ReLU, isCompact: true, isLinearAboveZero: true},
	{Activation: unit.LeakyReLU, alpha: leakySlope, isLinearAboveZero: true},
	{Activation: unit.ReLU2, isCompact: true},
	{Activation: unit.ELU, alpha: 1, floor: -1, isLinearAboveZero: true},
	{Activation: unit.GELU},
	{Activation: unit.SiLU},
	{Activation: unit.Softplus},
}

// ActivationNames lists the names that a query may give.
func ActivationNames() (names []string) {
	for _, a := range Activations {
		names = append(names, a.Name)
	}
	return names
}

func (a Activation) isSigmoid() bool { return a.Activation == unit.Logistic }

func (a Activation) at(z float64) float64 { return a.At(z, a.alpha) }

// radialUnit is φ(z₀ − λ|x − t|²).
type radialUnit struct {
	Activation
	centre []float64
	// peak is z₀, the argument at the centre.
	lambda, peak float64
}

// radialForm returns the unit that equals φ(w·x + θ) wherever |x| is the radius R. w must not be zero.
//
//	t = R·w/|w|,  λ = |w|/(2R),  z₀ = θ + R|w|
func (a Activation) radialForm(ridge sphere.Ridge, radius float64) radialUnit {
	norm := ridge.Norm()
	return radialUnit{
		Activation: a,
		centre:     floats.ScaleTo(make([]float64, len(ridge.W)), radius/norm, ridge.W),
		lambda:     norm / (2 * radius),
		peak:       ridge.Theta + radius*norm,
	}
}

// profile is the unit's value at a squared distance from its centre.
func (u radialUnit) profile(square float64) float64 { return u.at(u.peak - u.lambda*square) }

func (u radialUnit) atDistance(r float64) float64 { return u.profile(r * r) }

func (u radialUnit) distanceTo(x []float64) float64 { return floats.Distance(x, u.centre, 2) }

// edge is the distance √(z₀/λ) at which the argument is 0: a ReLU's radius of support. It is 0 if z₀ is negative.
func (u radialUnit) edge() float64 { return math.Sqrt(max(u.peak, 0) / u.lambda) }

// isNeverOn reports whether the unit is 0 on the whole sphere.
func (u radialUnit) isNeverOn() bool { return u.isCompact && u.peak <= 0 }
