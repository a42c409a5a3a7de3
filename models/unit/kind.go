// Package unit holds the kinds of hidden unit, and the blocks in which a network keeps them.
package unit

import (
	"math"

	"basislab/models/dense"
	"basislab/models/formula"
)

// Kind is a family of hidden units. It supplies the mathematics; storage,
// selection, merging and files follow from its [Field] list.
type Kind interface {
	Name() string
	Label() string
	Family() string
	Fields() []Field
	// Values writes φ_k(x_r) into dst.
	Values(dst dense.Matrix, b Block, x dense.Matrix)
	// Jacobian writes Σ_k scale_kr·∂φ_k(x_r)/∂p into dst, a row per parameter p.
	// It gets the values that Values gave, and may overwrite scale.
	Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix)
	// AddGradient adds the Jacobian's row sums to dst without forming it.
	AddGradient(dst, b Block, x, values, scale dense.Matrix)
	// Formula is φ for one unit, over the names of its fields.
	Formula() formula.Expr
	Shape(b Block, unit int) Shape
}

// Kinds lists every kind that a model file may name.
var Kinds = []Kind{
	Sigmoid, Gaussian, Linear, RadialSigmoid, DummySigmoid, SphericalGaussian, Multiscale,
	Exponential, Sine, ConstrainedSigmoid, SquareSigmoid, QuadraticSigmoid, Curve,
	RoundGaussian, EqualGaussian, UnitGaussian, MetricGaussian, RotatedGaussian, ThinPlate, FreeScales, CommonScales, RatioScales, Parzen, Neighbour,
}

// KindNamed returns the kind of a name, or nil.
func KindNamed(name string) Kind {
	for _, kind := range Kinds {
		if kind.Name() == name {
			return kind
		}
	}
	return nil
}

// About is a kind's names.
type About struct{ name, label, family string }

// Name is the kind's name in a model file.
func (a About) Name() string { return a.name }

// Label is its name in prose.
func (a About) Label() string { return a.label }

// Family is "sigmoid", "gaussian" or "other", and decides its colour.
func (a About) Family() string { return a.family }

// Role is what a parameter does, which decides the prior that it gets.
type Role int

// The roles of parameters.
const (
	Sensitivity Role = iota // how strongly a unit responds to an input; zero ignores it
	Position                // where a unit lies along an input
	Offset                  // a unit's threshold
	OutputWeight
	OutputBias
)

// Field is a named group of a kind's parameters: a matrix with a row per unit
// (one row if Shared) and a column per input (one column unless PerInput).
type Field struct {
	Name     string
	Role     Role
	PerInput bool
	Shared   bool
	// Square marks a shared field that has a row for each input too.
	Square bool
}

// Shape describes a unit as a profile over one coordinate: the distance
// |Weights ⊙ (x − Centre)| if it has a centre, else the projection
// Weights·x + Offset.
type Shape struct {
	Centre, Weights []float64
	Offset          float64
	Profile         func(coordinate float64) float64
	// Relative marks a unit whose value also depends on the others, so that Profile only suggests it.
	Relative bool

	// bent, if not nil, gives the projection or the squared distance where Weights alone cannot.
	bent func(x dense.Matrix) []float64
}

// Radial reports whether the coordinate is a distance.
func (s Shape) Radial() bool { return s.Centre != nil }

// Coordinates returns the coordinate of each column of x.
func (s Shape) Coordinates(x dense.Matrix) []float64 {
	out := dense.New(1, x.Cols)
	switch {
	case s.bent != nil:
		for from, to := range dense.Blocks(x.Cols) {
			copy(out.Data[from:], s.bent(x.ColRange(from, to)))
		}
	case s.Radial():
		x.SquaredDistances(out.Data, s.Weights, s.Centre)
	default:
		out.Fill([]float64{s.Offset})
		out.AddProduct(1, dense.From(1, x.Rows, s.Weights), x)
	}
	if !s.Radial() {
		return out.Data
	}
	for i, v := range out.Data {
		out.Data[i] = math.Sqrt(v)
	}
	return out.Data
}
