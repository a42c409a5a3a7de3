package formula

// Expr is a node of a formula's tree.
type Expr struct {
	Op    Op
	Name  string  // the field of an OpParam or OpMix, or the function of an OpNamed
	Value float64 // of an OpConstant
	Args  []Expr
}

// Op is what a node of an [Expr] does. Each has a constructor, which gives its meaning.
type Op int

// The operations.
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
	OpRectify
	OpELU
	OpGELU
	OpGELUTanh
	OpSiLU
	OpSoftplus
	OpTanh
	OpMix
	OpShare
	OpNone
	OpNamed

	opCount
)

// Feature is the input x_j.
var Feature = Expr{Op: OpFeature}

// None stands for the formula of a kind that has none.
var None = Expr{Op: OpNone}

// Constant is a fixed number.
func Constant(v float64) Expr { return Expr{Op: OpConstant, Value: v} }

// Param is the unit's value of the named field.
func Param(name string) Expr { return Expr{Op: OpParam, Name: name} }

// Sum is Σ_j term, over the inputs. The term must depend on j.
func Sum(term Expr) Expr { return apply(OpSumInputs, term) }

// Add is a + b.
func Add(a, b Expr) Expr { return apply(OpAdd, a, b) }

// Sub is a − b.
func Sub(a, b Expr) Expr { return apply(OpSub, a, b) }

// Mul is a·b.
func Mul(a, b Expr) Expr { return apply(OpMul, a, b) }

// Scale is factor·e.
func Scale(factor float64, e Expr) Expr { return Mul(Constant(factor), e) }

// Square is e².
func Square(e Expr) Expr { return apply(OpSquare, e) }

// Exp is exp(e). The engine holds e within ±150 and the exports do not, so they agree only
// within that range. Far from the data a unit must vanish or overflow there, as ln(1 + exp e) does not.
func Exp(e Expr) Expr { return apply(OpExp, e) }

// Logistic is σ(e) = 1/(1 + exp(−e)).
func Logistic(e Expr) Expr { return apply(OpLogistic, e) }

// Log is ln e.
func Log(e Expr) Expr { return apply(OpLog, e) }

// Sin is sin e.
func Sin(e Expr) Expr { return apply(OpSine, e) }

// Mix is Σ_l M_jl·term_l, for the square field M that it names. It belongs inside a [Sum].
func Mix(name string, term Expr) Expr { return Expr{Op: OpMix, Name: name, Args: []Expr{term}} }

// Share is exp(e) over the sum of that for all the units of a block: their softmax.
func Share(e Expr) Expr { return apply(OpShare, e) }

// Named is a function that is given by its name alone. It is for display, and has no value.
func Named(name string, argument Expr) Expr {
	return Expr{Op: OpNamed, Name: name, Args: []Expr{argument}}
}

func apply(op Op, args ...Expr) Expr { return Expr{Op: op, Args: args} }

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

// At evaluates a formula that has no [Sum], with [Feature] standing for z.
// param gives the value of a named field.
func (e *Expr) At(z float64, param func(name string) float64) float64 {
	switch e.Op {
	case OpConstant:
		return e.Value
	case OpFeature:
		return z
	case OpParam:
		return param(e.Name)
	case OpAdd:
		return e.Args[0].At(z, param) + e.Args[1].At(z, param)
	case OpSub:
		return e.Args[0].At(z, param) - e.Args[1].At(z, param)
	case OpMul:
		return e.Args[0].At(z, param) * e.Args[1].At(z, param)
	default:
		return e.Op.At(e.Args[0].At(z, param))
	}
}
