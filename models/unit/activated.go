package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// argument is one way to write an affine function of the inputs: as a projection, or through a distance on the sphere.
type argument struct {
	fields  []Field
	formula formula.Expr
	// isRadial marks the form peak − rate·D, whose fields are the centre, the rate and the peak.
	isRadial bool
}

var (
	alphaField = Field{Name: "alpha", Symbol: "α", Role: Offset}

	projectionArgument   = newProjectionArgument(weightsField, thresholdField)
	upProjectionArgument = newProjectionArgument(
		Field{Name: "v", Role: Sensitivity, PerInput: true},
		Field{Name: "eta", Symbol: "η", Role: Offset},
	)
	radialArgument = newRadialArgument(
		centreField,
		Field{Name: "lambda", Symbol: "λ", Role: Offset},
		Field{Name: "z0", Symbol: "z₀", Role: Offset},
	)
	upRadialArgument = newRadialArgument(
		Field{Name: "s", Role: Position, PerInput: true},
		Field{Name: "kappa", Symbol: "κ", Role: Offset},
		Field{Name: "y0", Symbol: "y₀", Role: Offset},
	)
)

func newProjectionArgument(weights, threshold Field) argument {
	sum := formula.Sum(formula.Mul(formula.Param(weights.Name), formula.Feature))
	return argument{fields: []Field{weights, threshold}, formula: formula.Add(sum, formula.Param(threshold.Name))}
}

func newRadialArgument(centre, rate, peak Field) argument {
	fall := formula.Mul(formula.Param(rate.Name), sphereDistanceFrom(centre.Name))
	return argument{fields: []Field{centre, rate, peak}, formula: formula.Sub(formula.Param(peak.Name), fall), isRadial: true}
}

// projectionsIn returns the argument of each of a block's units. The radial form has w = 2λt and θ = z₀ − λ(1 + |t|²).
func (a argument) projectionsIn(b Block) Projections {
	field := func(i int) dense.Matrix {
		_, values := b.FieldNamed(a.fields[i].Name)
		return values
	}
	if !a.isRadial {
		return Projections{Weights: field(0), Thresholds: field(1).Data}
	}
	p := Projections{Weights: field(0).Clone(), Thresholds: slices.Clone(field(2).Data)}
	for k, rate := range field(1).Data {
		centre := p.Weights.Row(k)
		p.Thresholds[k] -= rate * (1 + floats.Dot(centre, centre))
		floats.Scale(2*rate, centre)
	}
	return p
}

// activated is a kind φ(z), or φ(z)·y if it is gated, for affine z and y. Its values take
// a matrix product or two. Only a fine-tuning needs its derivatives, so those come from its formula.
type activated struct {
	derived
	activation *Activation
	// arguments holds z, and then y if there is one.
	arguments []argument
}

func newActivated(a *Activation, namePrefix, labelPrefix string, arguments ...argument) *activated {
	about := description{name: namePrefix + a.Name, label: labelPrefix + a.Label + " unit", family: RidgeFamily, noWidth: true}
	about.formula = a.formulaOf(arguments[0].formula)
	about.fields = slices.Clone(arguments[0].fields)
	for _, up := range arguments[1:] {
		about.formula = formula.Mul(about.formula, up.formula)
		about.fields = append(about.fields, up.fields...)
	}
	if a.hasAlpha {
		about.fields = append(about.fields, alphaField)
	}
	return &activated{derived: derived{description: about}, activation: a, arguments: arguments}
}

// alphaOf returns a unit's α, or 0 if its activation has none.
func (a *activated) alphaOf(b Block, unit int) float64 {
	if !a.activation.hasAlpha {
		return 0
	}
	return b.scalar(alphaField.Name, unit)
}

func (a *activated) Values(dst dense.Matrix, b Block, x dense.Matrix) {
	a.arguments[0].projectionsIn(b).Write(dst, x)
	for k := range b.Units {
		a.activation.Apply(dst.Row(k), a.alphaOf(b, k))
	}
	for _, up := range a.arguments[1:] {
		multiplyByProjections(dst, up.projectionsIn(b), x)
	}
}

func multiplyByProjections(dst dense.Matrix, p Projections, x dense.Matrix) {
	factors := dense.New(dst.Rows, dst.Cols)
	p.Write(factors, x)
	for k := range dst.Rows {
		simd.MulAffine(dst.Row(k), dst.Row(k), factors.Row(k), 1, 0)
	}
}

// Shape describes a gated unit by its gate.
func (a *activated) Shape(b Block, unit int) Shape {
	alpha := a.alphaOf(b, unit)
	s := projection.shape(b, unit)
	s.Profile = func(z float64) float64 { return a.activation.At(z, alpha) }
	if a.arguments[0].isRadial {
		rate := b.Field(1).Data[unit]
		peak := b.Field(2).Data[unit]
		s = roundShape(b.Field(0).Row(unit), math.Sqrt(2*math.Abs(rate)))
		s.Profile = func(r float64) float64 { return a.activation.At(peak-math.Copysign(r*r/2, rate), alpha) }
	}
	s.Relative = len(a.arguments) > 1
	return s
}
