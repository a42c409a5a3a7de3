package unit

import (
	"cmp"
	"slices"

	"basislab/models/dense"
	"basislab/models/formula"
)

// Kind is a sort of hidden unit φ. It supplies the mathematics; storage,
// selection, merging and files follow from its [Field] list.
//
// Below, x is inputs × rows, and values and scale are units × rows.
type Kind interface {
	Description

	// Values writes φ_k(x_r) into dst.
	Values(dst dense.Matrix, b Block, x dense.Matrix)
	// Jacobian writes Σ_k scale_kr·∂φ_k(x_r)/∂p into dst, a row per parameter p.
	// It gets the values that Values gave, and may overwrite scale.
	Jacobian(dst dense.Matrix, b Block, x, values, scale dense.Matrix)
	// AddGradient adds the Jacobian's row sums to dst without forming it.
	AddGradient(dst, b Block, x, values, scale dense.Matrix)
	// Shape describes one unit of a block.
	Shape(b Block, unit int) Shape
}

// Description is what files, exports and pages know of a kind. They ask it
// for a property, and never ask which kind they have.
type Description interface {
	// Name is the kind's name in a model file.
	Name() string
	// Label is its name in prose: a noun whose plural adds an s, such as "linear unit".
	Label() string
	// Family is [SigmoidFamily], [GaussianFamily], [RidgeFamily] or [OtherFamily].
	Family() string
	// Fields lists the groups of its parameters, in the order in which a block stores them.
	Fields() []Field
	// Symbol is how a formula on a page writes the named field: θ for theta.
	Symbol(field string) string

	// Formula is φ for one unit, over the names of its fields, or [formula.None].
	Formula() formula.Expr
	// HasFormula reports whether Formula gives φ, which exports need.
	HasFormula() bool
	// ShortFormula is Formula as a page shows it, on one line. It is not for evaluation.
	ShortFormula() formula.Expr

	// HasWidth reports whether the Weights of a radial unit's [Shape] are inverse widths.
	HasWidth() bool
	// HasProfile reports whether the Profile of a unit's [Shape] is worth drawing.
	HasProfile() bool
}

// The families. A family decides a unit's colour, and whether models/sphere can convert it.
const (
	// SigmoidFamily holds the kinds that equal σ(w·x + θ) on the unit sphere.
	SigmoidFamily = "sigmoid"
	// GaussianFamily holds the kinds that equal exp(−½|Weights ⊙ (x − Centre)|²) there, in the terms of their [Shape].
	GaussianFamily = "gaussian"
	// RidgeFamily holds the other kinds of an [Activation], whether they are written as ridges or as radial units.
	RidgeFamily = "ridge"
	// OtherFamily holds the rest.
	OtherFamily = "other"
)

// Field is a named group of a kind's parameters. Its values are a matrix.
type Field struct {
	// Name is the field's name in a model file and in the kind's formula.
	Name string
	// Symbol, if set, stands for the name on a page.
	Symbol string
	Role   Role
	// PerInput gives the matrix a column for each input, in place of one column.
	PerInput bool
	// Shared gives it one row for the whole block, in place of a row for each unit.
	Shared bool
	// Square gives a shared field a row for each input.
	Square bool
}

// Role is what a parameter does, which decides the prior that it gets.
type Role int

// The roles of parameters.
const (
	Sensitivity Role = iota // how strongly a unit responds to an input; zero ignores it
	Position                // where a unit lies along an input
	Offset                  // a unit's threshold, or another number that belongs to no input
	OutputWeight
	OutputBias
)

// description implements [Description]. Every kind embeds one.
type description struct {
	name, label, family string
	fields              []Field
	formula             formula.Expr

	// The rest is optional.
	shortFormula       formula.Expr
	noWidth, noProfile bool
}

func (d *description) Name() string          { return d.name }
func (d *description) Label() string         { return d.label }
func (d *description) Family() string        { return d.family }
func (d *description) Fields() []Field       { return d.fields }
func (d *description) Formula() formula.Expr { return d.formula }
func (d *description) HasFormula() bool      { return d.formula.Op != formula.OpNone }
func (d *description) HasWidth() bool        { return !d.noWidth }
func (d *description) HasProfile() bool      { return !d.noProfile }

func (d *description) Symbol(field string) string {
	return cmp.Or(d.fields[fieldIndex(d.fields, field)].Symbol, field)
}

func (d *description) ShortFormula() formula.Expr {
	if len(d.shortFormula.Args) == 0 {
		return d.formula
	}
	return d.shortFormula
}

func fieldIndex(fields []Field, name string) int {
	return slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
}
