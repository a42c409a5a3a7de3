package unit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// derived is a kind given by formulas alone: a profile over one coordinate.
// Its values and derivatives come from a [tape], a few times slower than by hand.
type derived struct {
	About
	fields []Field
	// inner is the projection or, for a radial unit, the squared distance.
	inner formula.Expr
	// whole is the profile of inner, and profile is the same of [formula.Feature].
	whole, profile formula.Expr
	// place sets the Weights, and the Centre or Offset.
	place func(b Block, unit int) Shape
	bent  bool
}

// geometry is a kind's coordinate, with the fields that it reads.
type geometry struct {
	fields []Field
	inner  formula.Expr
	place  func(b Block, unit int) Shape
	// bent marks a coordinate that place only approximates.
	bent bool
}

func derive(about About, g geometry, profile func(formula.Expr) formula.Expr, more ...Field) *derived {
	return &derived{about, slices.Concat(g.fields, more), g.inner, profile(g.inner), profile(formula.Feature), g.place, g.bent}
}

func (d *derived) Fields() []Field       { return d.fields }
func (d *derived) Formula() formula.Expr { return d.whole }

func (d *derived) Shape(b Block, unit int) Shape {
	s := d.place(b, unit)
	s.Profile = func(coordinate float64) float64 {
		if s.Radial() {
			coordinate *= coordinate
		}
		return valueAt(&d.profile, b, unit, coordinate)
	}
	if d.bent {
		s.bent = func(x dense.Matrix) []float64 { return newTape(d.inner, b, x).forward(unit) }
	}
	return s
}

// valueAt evaluates a formula that has no sum, with [formula.Feature] standing for z.
func valueAt(e *formula.Expr, b Block, unit int, z float64) float64 {
	switch e.Op {
	case formula.OpConstant:
		return e.Value
	case formula.OpFeature:
		return z
	case formula.OpParam:
		return b.number(e.Name, unit)
	case formula.OpAdd:
		return valueAt(&e.Args[0], b, unit, z) + valueAt(&e.Args[1], b, unit, z)
	case formula.OpSub:
		return valueAt(&e.Args[0], b, unit, z) - valueAt(&e.Args[1], b, unit, z)
	case formula.OpMul:
		return valueAt(&e.Args[0], b, unit, z) * valueAt(&e.Args[1], b, unit, z)
	}
	return e.Op.At(valueAt(&e.Args[0], b, unit, z))
}

func (d *derived) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	t := newTape(d.whole, b, x)
	for k := range b.Units {
		copy(dst.Row(k), t.forward(k))
	}
}

func (d *derived) Jacobian(dst dense.Matrix, b Block, x, _, scale dense.Matrix) {
	dst.Fill(nil)
	t := newTape(d.whole, b, x)
	for k := range b.Units {
		t.backward(k, scale.Row(k), func(param int, slopes []float64) { simd.AddScaled(dst.Row(param), slopes, 1) })
	}
}

func (d *derived) AddGradient(dst, b Block, x, _, scale dense.Matrix) {
	t := newTape(d.whole, b, x)
	for k := range b.Units {
		t.backward(k, scale.Row(k), func(param int, slopes []float64) { dst.Params[param] += floats.Sum(slopes) })
	}
}

func (b Block) row(name string, unit int) []float64 {
	return spreadRow(b.Field(b.fieldIndex(name)), unit)
}

func (b Block) number(name string, unit int) float64 { return b.row(name, unit)[0] }

func add(a, b formula.Expr) formula.Expr           { return formula.Apply(formula.OpAdd, a, b) }
func sub(a, b formula.Expr) formula.Expr           { return formula.Apply(formula.OpSub, a, b) }
func mul(a, b formula.Expr) formula.Expr           { return formula.Apply(formula.OpMul, a, b) }
func times(v float64, e formula.Expr) formula.Expr { return mul(formula.Constant(v), e) }
func squared(e formula.Expr) formula.Expr          { return formula.Apply(formula.OpSquare, e) }
func total(e formula.Expr) formula.Expr            { return formula.Apply(formula.OpSumInputs, e) }
func unary(op formula.Op) func(formula.Expr) formula.Expr {
	return func(e formula.Expr) formula.Expr { return formula.Apply(op, e) }
}
