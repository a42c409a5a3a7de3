package models

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// derived is a kind given by formulas alone: a profile over one coordinate.
// Its values and derivatives come from a [tape], a few times slower than by hand.
type derived struct {
	About
	fields []Field
	// inner is the projection or, for a radial unit, the squared distance.
	inner Expr
	// formula is the profile of inner, and profile is the same of [Feature].
	formula, profile Expr
	// place sets the Weights, and the Centre or Offset.
	place func(b Block, unit int) Shape
	bent  bool
}

// geometry is a kind's coordinate, with the fields that it reads.
type geometry struct {
	fields []Field
	inner  Expr
	place  func(b Block, unit int) Shape
	// bent marks a coordinate that place only approximates.
	bent bool
}

func derive(about About, g geometry, profile func(Expr) Expr, more ...Field) *derived {
	return &derived{about, slices.Concat(g.fields, more), g.inner, profile(g.inner), profile(Feature), g.place, g.bent}
}

func (d *derived) Fields() []Field { return d.fields }
func (d *derived) Formula() Expr   { return d.formula }

func (d *derived) Shape(b Block, unit int) Shape {
	s := d.place(b, unit)
	s.Profile = func(coordinate float64) float64 {
		if s.Radial() {
			coordinate *= coordinate
		}
		return d.profile.at(b, unit, coordinate)
	}
	if d.bent {
		s.bent = func(x dense.Matrix) []float64 { return newTape(d.inner, b, x).forward(unit) }
	}
	return s
}

// at evaluates a formula that has no sum, with [Feature] standing for z.
func (e *Expr) at(b Block, unit int, z float64) float64 {
	switch e.Op {
	case OpConstant:
		return e.Value
	case OpFeature:
		return z
	case OpParam:
		return b.number(e.Name, unit)
	case OpAdd:
		return e.Args[0].at(b, unit, z) + e.Args[1].at(b, unit, z)
	case OpSub:
		return e.Args[0].at(b, unit, z) - e.Args[1].at(b, unit, z)
	case OpMul:
		return e.Args[0].at(b, unit, z) * e.Args[1].at(b, unit, z)
	}
	return e.Op.At(e.Args[0].at(b, unit, z))
}

func (d *derived) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	t := newTape(d.formula, b, x)
	for k := range b.Units {
		copy(dst.Row(k), t.forward(k))
	}
}

func (d *derived) Jacobian(dst dense.Matrix, b Block, x, _, scale dense.Matrix) {
	dst.Fill(nil)
	t := newTape(d.formula, b, x)
	for k := range b.Units {
		t.backward(k, scale.Row(k), func(param int, slopes []float64) { simd.AddScaled(dst.Row(param), slopes, 1) })
	}
}

func (d *derived) AddGradient(dst, b Block, x, _, scale dense.Matrix) {
	t := newTape(d.formula, b, x)
	for k := range b.Units {
		t.backward(k, scale.Row(k), func(param int, slopes []float64) { dst.Params[param] += floats.Sum(slopes) })
	}
}

func (b Block) row(name string, unit int) []float64 {
	return spreadRow(b.Field(b.fieldIndex(name)), unit)
}

func (b Block) number(name string, unit int) float64 { return b.row(name, unit)[0] }

func add(a, b Expr) Expr           { return Apply(OpAdd, a, b) }
func sub(a, b Expr) Expr           { return Apply(OpSub, a, b) }
func mul(a, b Expr) Expr           { return Apply(OpMul, a, b) }
func times(v float64, e Expr) Expr { return mul(Constant(v), e) }
func squared(e Expr) Expr          { return Apply(OpSquare, e) }
func total(e Expr) Expr            { return Apply(OpSumInputs, e) }
func unary(op Op) func(Expr) Expr  { return func(e Expr) Expr { return Apply(op, e) } }

// At applies an operation of one argument to a number. For [OpShare] it gives the numerator.
func (op Op) At(z float64) float64 {
	switch op {
	case OpSquare:
		return z * z
	case OpExp, OpShare:
		return math.Exp(z)
	case OpLog:
		return math.Log(z)
	case OpSine:
		return math.Sin(z)
	}
	return logistic.at(z)
}
