package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// These are the radial units of the sphere, which conversions make. Each is
//
//	g(offset − rate·D),  D = 1 + |t|² − 2x·t.
//
// D is |x − t|² on the sphere, and keeps a converted unit exact for a row beyond it.

// RadialSigmoid is the unit 1/(1 + C·exp(λD)), a sigmoid's radial form. Its fields are t, λ and ln C.
var RadialSigmoid Kind = &spherical{
	description: description{
		name: "radial-sigmoid", label: "radial sigmoid", family: SigmoidFamily,
		fields: []Field{
			centreField,
			{Name: "lambda", Symbol: "λ", Role: Offset},
			{Name: "log_c", Symbol: "ln C", Role: Offset},
		},
		formula: radialSigmoidFormula(),
	},
	activation: logistic,
	argument: func(b Block, unit int) sphericalArgument {
		lambda := b.Field(1).Data[unit]
		logC := b.Field(2).Data[unit]
		return sphericalArgument{rate: lambda, rateDerivative: 1, offset: -logC, offsetDerivative: -1}
	},
}

func radialSigmoidFormula() formula.Expr {
	exponent := formula.Add(formula.Param("log_c"), formula.Mul(formula.Param("lambda"), sphereDistance()))
	return formula.Logistic(formula.Scale(-1, exponent))
}

// DummySigmoid is the unit σ(−½|(x,1) − (t,v)|²), a sigmoid made radial by a constant input.
var DummySigmoid Kind = &spherical{
	description: description{
		name: "dummy-sigmoid", label: "dummy-input sigmoid", family: SigmoidFamily,
		fields:  []Field{centreField, {Name: "v", Role: Offset}},
		formula: dummySigmoidFormula(),
	},
	activation: logistic,
	argument: func(b Block, unit int) sphericalArgument {
		alongDummy := 1 - b.Field(1).Data[unit]
		return sphericalArgument{rate: 0.5, offset: -alongDummy * alongDummy / 2, offsetDerivative: alongDummy}
	},
}

func dummySigmoidFormula() formula.Expr {
	alongDummy := formula.Sub(formula.Constant(1), formula.Param("v"))
	square := formula.Add(sphereDistance(), formula.Square(alongDummy))
	return formula.Logistic(formula.Scale(-0.5, square))
}

// SphericalGaussian is the unit exp(−μ²D).
var SphericalGaussian Kind = sphericalGaussian("spherical-gaussian", "spherical Gaussian", centreField)

// Multiscale is [SphericalGaussian] with one centre for its block.
var Multiscale Kind = sphericalGaussian(
	"multiscale", "multiscale Gaussian",
	Field{Name: "t", Role: Position, PerInput: true, Shared: true},
)

func sphericalGaussian(name, label string, centre Field) *spherical {
	exponent := formula.Mul(formula.Square(formula.Param("mu")), sphereDistance())
	return &spherical{
		description: description{
			name: name, label: label, family: GaussianFamily,
			fields:  []Field{centre, {Name: "mu", Symbol: "μ", Role: Offset}},
			formula: formula.Exp(formula.Scale(-1, exponent)),
		},
		activation: exponential,
		argument: func(b Block, unit int) sphericalArgument {
			mu := b.Field(1).Data[unit]
			return sphericalArgument{rate: mu * mu, rateDerivative: 2 * mu}
		},
	}
}

// GatedGaussian is the unit exp(−μ²D)·(v·x + η), which stands in for a gated unit.
var GatedGaussian Kind = &gatedGaussian{derived{description: description{
	name: "gated-gaussian", label: "gated Gaussian", family: OtherFamily,
	fields:  slices.Concat(SphericalGaussian.Fields(), upProjectionArgument.fields),
	formula: formula.Mul(SphericalGaussian.Formula(), upProjectionArgument.formula),
}}}

// gatedGaussian has the fields of a [SphericalGaussian] first, so that kind serves for its gate.
type gatedGaussian struct{ derived }

func (*gatedGaussian) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	SphericalGaussian.Values(dst, b, x)
	multiplyByProjections(dst, upProjectionArgument.projectionsIn(b), x)
}

func (*gatedGaussian) Shape(b Block, unit int) Shape {
	shape := SphericalGaussian.Shape(b, unit)
	shape.Relative = true
	return shape
}

// sphereDistance is D.
func sphereDistance() formula.Expr { return sphereDistanceFrom(centreField.Name) }

// sphereDistanceFrom is D for the centre that a field holds.
func sphereDistanceFrom(centre string) formula.Expr {
	t := formula.Param(centre)
	lengths := formula.Add(formula.Constant(1), squaredNorm(t))
	product := formula.Sum(formula.Mul(t, formula.Feature))
	return formula.Sub(lengths, formula.Scale(2, product))
}

// spherical is a kind g(offset − rate·D). Its fields are the centre, and then one or two with a number for each unit.
type spherical struct {
	description
	activation lastStep
	argument   func(b Block, unit int) sphericalArgument
}

// sphericalArgument holds the coefficients of one unit's offset − rate·D.
type sphericalArgument struct {
	// The rate may depend on the field that follows the centre, and the offset on the last field.
	rate, offset float64
	// These are their derivatives by those fields.
	rateDerivative, offsetDerivative float64
}

func (s *spherical) Shape(b Block, unit int) Shape {
	z := s.argument(b, unit)
	shape := roundShape(b.Field(0).BroadcastRow(unit), math.Sqrt(2*math.Abs(z.rate)))
	shape.Profile = func(r float64) float64 { return s.activation.at(z.offset - math.Copysign(r*r/2, z.rate)) }
	return shape
}

// writeSphereDistances writes factor·D + shift for one centre.
func writeSphereDistances(dst []float64, x dense.Matrix, centre []float64, factor, shift float64) {
	row := dense.RowVector(dst)
	row.Fill([]float64{shift + factor*(1+floats.Dot(centre, centre))})
	row.AddProduct(-2*factor, dense.RowVector(centre), x)
}

func (s *spherical) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	centres := b.Field(0)
	products := dense.New(centres.Rows, x.Cols)
	products.AddProduct(1, centres, x)
	for k := range b.Units {
		z := s.argument(b, k)
		centre := centres.BroadcastRow(k)
		row := dst.Row(k)
		dense.RowVector(row).Fill([]float64{z.offset - z.rate*(1+floats.Dot(centre, centre))})
		simd.AddScaled(row, products.BroadcastRow(k), 2*z.rate)
		s.activation.apply(row)
	}
}

// Jacobian uses ∂z/∂t_j = 2·rate·(x_j − t_j), ∂z/∂rate = −D and ∂z/∂offset = 1, for the argument z.
func (s *spherical) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	dst.Fill(nil) // A shared centre sums over its units.
	centres := b.Field(0)
	firstRate := b.fieldStart(1)
	firstOffset := b.fieldStart(len(s.fields) - 1)
	term := make([]float64, x.Cols)
	for k := range b.Units {
		z := s.argument(b, k)
		byArgument := scale.Row(k)
		s.activation.chain(byArgument, values.Row(k))

		centreRow := min(k, centres.Rows-1)
		centre := centres.Row(centreRow)
		for j, t := range centre {
			simd.MulAffine(term, byArgument, x.Row(j), 2*z.rate, t)
			simd.AddScaled(dst.Row(centreRow*b.Inputs+j), term, 1)
		}

		writeSphereDistances(term, x, centre, -z.rateDerivative, 0)
		simd.MulAffine(dst.Row(firstRate+k), byArgument, term, 1, 0)
		simd.AddScaled(dst.Row(firstOffset+k), byArgument, z.offsetDerivative)
	}
}

func (s *spherical) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	jacobian := dense.New(len(b.Params), x.Cols)
	s.Jacobian(jacobian, b, x, values, scale)
	for p, row := range jacobian.RowSlices() {
		dst.Params[p] += floats.Sum(row)
	}
}
