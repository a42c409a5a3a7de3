package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// The radial units of the sphere. Each is g(offset − scale·D), where
// D = 1 + |t|² − 2x·t. That is |x − t|² on the sphere, and keeps a converted
// unit exact for a row beyond it.
var (
	// RadialSigmoid is 1/(1 + C·exp(λD)), a sigmoid's radial form. Its fields are t, λ and ln C.
	RadialSigmoid Kind = &spherical{
		About: About{"radial-sigmoid", "radial sigmoid", "sigmoid"}, activation: logistic,
		fields:  []Field{centreField, {Name: "lambda", Role: Offset}, {Name: "log_c", Role: Offset}},
		formula: formula.Apply(formula.OpLogistic, formula.Apply(formula.OpMul, formula.Constant(-1), formula.Apply(formula.OpAdd, formula.Param("log_c"), formula.Apply(formula.OpMul, formula.Param("lambda"), sphereDistance)))),
		scale:   func(p []float64) (float64, float64) { return p[0], 1 },
		offset:  func(p []float64) (float64, float64) { return -p[1], -1 },
	}
	// DummySigmoid is σ(−½|(x,1) − (t,v)|²), a sigmoid made radial by a constant input.
	DummySigmoid Kind = &spherical{
		About: About{"dummy-sigmoid", "dummy-input sigmoid", "sigmoid"}, activation: logistic,
		fields:  []Field{centreField, {Name: "v", Role: Offset}},
		formula: formula.Apply(formula.OpLogistic, formula.Apply(formula.OpMul, formula.Constant(-0.5), formula.Apply(formula.OpAdd, sphereDistance, formula.Apply(formula.OpSquare, formula.Apply(formula.OpSub, formula.Constant(1), formula.Param("v")))))),
		scale:   func([]float64) (float64, float64) { return 0.5, 0 },
		offset:  func(p []float64) (float64, float64) { return -(1 - p[0]) * (1 - p[0]) / 2, 1 - p[0] },
	}
	// SphericalGaussian is exp(−μ²D).
	SphericalGaussian Kind = sphericalGaussian(About{"spherical-gaussian", "spherical Gaussian", "gaussian"}, false)
	// Multiscale is the same, but all the units of a block share one centre.
	Multiscale Kind = sphericalGaussian(About{"multiscale", "multiscale Gaussian", "gaussian"}, true)

	centreField    = Field{Name: "t", Role: Position, PerInput: true}
	sphereDistance = formula.Apply(formula.OpSub,
		formula.Apply(formula.OpAdd, formula.Constant(1), formula.Apply(formula.OpSumInputs, formula.Apply(formula.OpSquare, formula.Param("t")))),
		formula.Apply(formula.OpMul, formula.Constant(2), formula.Apply(formula.OpSumInputs, formula.Apply(formula.OpMul, formula.Param("t"), formula.Feature))))
)

func sphericalGaussian(about About, shared bool) *spherical {
	centre := centreField
	centre.Shared = shared
	return &spherical{
		About: about, activation: exponential, fields: []Field{centre, {Name: "mu", Role: Offset}},
		formula: formula.Apply(formula.OpExp, formula.Apply(formula.OpMul, formula.Constant(-1), formula.Apply(formula.OpMul, formula.Apply(formula.OpSquare, formula.Param("mu")), sphereDistance))),
		scale:   func(p []float64) (float64, float64) { return p[0] * p[0], 2 * p[0] },
		offset:  func([]float64) (float64, float64) { return 0, 0 },
	}
}

type spherical struct {
	About
	activation
	fields  []Field // the centre, then single numbers
	formula formula.Expr
	// These take a unit's single numbers. scale also gives its derivative by
	// the first of them, and offset by the last.
	scale, offset func(p []float64) (value, derivative float64)
}

func (s *spherical) Fields() []Field       { return s.fields }
func (s *spherical) Formula() formula.Expr { return s.formula }

func (s *spherical) unit(b Block, k int) (centre, numbers []float64) {
	centres := b.Field(0)
	for i := 1; i < len(s.fields); i++ {
		numbers = append(numbers, b.Field(i).Data[k])
	}
	return centres.Row(min(k, centres.Rows-1)), numbers
}

func (s *spherical) Shape(b Block, k int) Shape {
	centre, numbers := s.unit(b, k)
	scale, _ := s.scale(numbers)
	offset, _ := s.offset(numbers)
	return Shape{
		Centre: centre, Weights: slices.Repeat([]float64{math.Sqrt(2 * math.Abs(scale))}, b.Inputs),
		Profile: func(r float64) float64 { return s.at(offset - math.Copysign(r*r/2, scale)) },
	}
}

// distances writes factor·D + shift for one centre.
func distances(dst []float64, x dense.Matrix, centre []float64, factor, shift float64) {
	row := dense.From(1, len(dst), dst)
	row.Fill([]float64{shift + factor*(1+floats.Dot(centre, centre))})
	row.AddProduct(-2*factor, dense.From(1, len(centre), centre), x)
}

func (s *spherical) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	for k := range b.Units {
		centre, numbers := s.unit(b, k)
		scale, _ := s.scale(numbers)
		offset, _ := s.offset(numbers)
		distances(dst.Row(k), x, centre, -scale, offset)
		s.activate(dst.Row(k))
	}
}

func (s *spherical) Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix) {
	dst.Fill(nil) // a shared centre sums over its units
	centres, term := b.Field(0), make([]float64, x.Cols)
	for k := range b.Units {
		centre, numbers := s.unit(b, k)
		factor, byFirst := s.scale(numbers)
		_, byLast := s.offset(numbers)
		slope := scale.Row(k)
		s.chain(slope, values.Row(k))
		for j, t := range centre {
			simd.MulAffine(term, slope, x.Row(j), 2*factor, t)
			simd.AddScaled(dst.Row(min(k, centres.Rows-1)*b.Inputs+j), term, 1)
		}
		distances(term, x, centre, -byFirst, 0)
		simd.MulAffine(dst.Row(len(centres.Data)+k), slope, term, 1, 0)
		simd.AddScaled(dst.Row(len(b.Params)-b.Units+k), slope, byLast)
	}
}

func (s *spherical) AddGradient(dst, b Block, x, values, scale dense.Matrix) {
	jacobian := dense.New(len(b.Params), x.Cols)
	s.Jacobian(jacobian, b, x, values, scale)
	for p, row := range jacobian.RowSlices() {
		dst.Params[p] += floats.Sum(row)
	}
}
