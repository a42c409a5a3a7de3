package models

// Expr is a unit's formula as a tree. Whatever writes a formula out walks
// this tree, and so needs to know no kind.
type Expr struct {
	Op    Op
	Name  string  // of an OpParam: one of the kind's fields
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
)

// Feature is x_j.
var Feature = Expr{Op: OpFeature}

// Param is the named field of the unit.
func Param(name string) Expr { return Expr{Op: OpParam, Name: name} }

// Constant is a fixed number.
func Constant(v float64) Expr { return Expr{Op: OpConstant, Value: v} }

// Apply applies an operation.
func Apply(op Op, args ...Expr) Expr { return Expr{Op: op, Args: args} }
