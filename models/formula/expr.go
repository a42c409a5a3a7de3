// Package formula holds the expression trees in which unit kinds state their formulas.
package formula

import "math"

// Expr is a unit's formula as a tree. Whatever writes a formula out walks
// this tree, and so needs to know no kind.
type Expr struct {
	Op    Op
	Name  string  // of an OpParam or OpMix: one of the kind's fields
	Value float64 // of an OpConstant
	Args  []Expr
}

// Op is what a node of an [Expr] does.
type Op int

// The operations. Inside OpSumInputs, OpFeature and per-input fields stand
// for the term of one input.
const (
	OpConstant Op = iota
	OpFeature
	OpParam
	OpSumInputs
	OpAdd
	OpSub
	OpMul
	OpSquare
	OpExp
	OpLogistic
	OpLog
	OpSine
	// OpMix is Σ_l M_jl·argument_l, for the square field M that it names.
	OpMix
	// OpShare is exp(argument) over the sum of that for all the block's units.
	OpShare
	// OpNone stands for a kind that has no formula.
	OpNone
)

// Feature is x_j.
var Feature = Expr{Op: OpFeature}

// Param is the named field of the unit.
func Param(name string) Expr { return Expr{Op: OpParam, Name: name} }

// Mix multiplies a term of a sum by a square field.
func Mix(name string, term Expr) Expr { return Expr{Op: OpMix, Name: name, Args: []Expr{term}} }

// Constant is a fixed number.
func Constant(v float64) Expr { return Expr{Op: OpConstant, Value: v} }

// Apply applies an operation.
func Apply(op Op, args ...Expr) Expr { return Expr{Op: op, Args: args} }

// Product recognises Σ_j param_j·x_j, which is one matrix product.
func (e Expr) Product() (param string, ok bool) {
	if e.Op != OpSumInputs {
		return "", false
	}
	term := e.Args[0]
	if term.Op != OpMul || term.Args[0].Op != OpParam || term.Args[1].Op != OpFeature {
		return "", false
	}
	return term.Args[0].Name, true
}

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
	return 1 / (1 + math.Exp(-z))
}
