package unit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// derived is a kind that is given by formulas alone: a profile over a coordinate.
// Its values and derivatives come from a [formula.Tape], a few times slower than by hand.
type derived struct {
	description
	coordinate coordinate
	// profile is the unit's formula with [formula.Feature] in place of the coordinate's.
	profile formula.Expr
}

// derive makes the kind profile(coordinate). The profile of a radial unit gets the squared distance.
// The description needs no formula, and lists only the fields that the profile adds to the coordinate's.
func derive(about description, over coordinate, profile func(formula.Expr) formula.Expr) *derived {
	about.fields = slices.Concat(over.fields, about.fields)
	about.formula = profile(over.formula)
	return &derived{description: about, coordinate: over, profile: profile(formula.Feature)}
}

func (d *derived) Shape(b Block, unit int) Shape {
	s := d.coordinate.shape(b, unit)
	param := func(name string) float64 { return b.scalar(name, unit) }
	if s.Radial() {
		s.Profile = func(distance float64) float64 { return d.profile.At(distance*distance, param) }
	} else {
		s.Profile = func(z float64) float64 { return d.profile.At(z, param) }
	}
	if d.coordinate.approximate {
		s.exact = func(x dense.Matrix) []float64 {
			return formula.NewTape(d.coordinate.formula, b.locateField, x).Forward(unit)
		}
	}
	return s
}

func (d *derived) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	tape := formula.NewTape(d.formula, b.locateField, x)
	for k := range b.Units {
		copy(dst.Row(k), tape.Forward(k))
	}
}

func (d *derived) Jacobian(dst dense.Matrix, b Block, x, _, scale dense.Matrix) {
	dst.Fill(nil)
	d.differentiate(b, x, scale, func(param int, derivatives []float64) {
		simd.AddScaled(dst.Row(param), derivatives, 1)
	})
}

func (d *derived) AddGradient(dst, b Block, x, _, scale dense.Matrix) {
	d.differentiate(b, x, scale, func(param int, derivatives []float64) {
		dst.Params[param] += floats.Sum(derivatives)
	})
}

func (d *derived) differentiate(b Block, x, scale dense.Matrix, add formula.Accumulator) {
	tape := formula.NewTape(d.formula, b.locateField, x)
	for k := range b.Units {
		tape.Backward(k, scale.Row(k), add)
	}
}
