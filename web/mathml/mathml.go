// Package mathml typesets the formula of a unit kind.
package mathml

import (
	"html"
	"strings"

	"github.com/a-h/templ"

	"basislab/experiments/views/display"
	"basislab/models/formula"
	"basislab/models/unit"
)

// Formula is a kind's expression tree as a math element.
func Formula(kind unit.Kind) templ.Component {
	t := typesetter{kind: kind}
	return templ.Raw("<math>" + t.expression(kind.ShortFormula()) + "</math>")
}

const (
	plus      = "<mo>+</mo>"
	minus     = "<mo>−</mo>"
	sumSign   = `<mo largeop="false">∑</mo>`
	maxDigits = 6 // of a constant
)

var functionNames = map[formula.Op]string{
	formula.OpExp:      "exp",
	formula.OpLogistic: "σ",
	formula.OpLog:      "ln",
	formula.OpSine:     "sin",
	formula.OpShare:    "softmax",
}

var numberSigns = strings.NewReplacer("-", "−", "0.5", "½")

type typesetter struct {
	kind unit.Kind
	// vectors writes x for the whole vector, where x_j would stand for one input. It is set under a matrix product.
	vectors bool
}

func (t typesetter) expression(e formula.Expr) string {
	switch e.Op {
	case formula.OpConstant:
		return constant(e.Value)
	case formula.OpFeature:
		return t.perInput(identifier("x"))
	case formula.OpParam:
		return t.parameter(e.Name)
	case formula.OpSumInputs:
		return subscriptJ(sumSign) + t.expression(e.Args[0])
	case formula.OpAdd:
		return t.expression(e.Args[0]) + plus + t.expression(e.Args[1])
	case formula.OpSub:
		return t.expression(e.Args[0]) + minus + t.operand(e.Args[1])
	case formula.OpMul:
		return t.operand(e.Args[0]) + t.operand(e.Args[1])
	case formula.OpSquare:
		return "<msup>" + t.base(e.Args[0]) + "<mn>2</mn></msup>"
	case formula.OpMix:
		inner := typesetter{kind: t.kind, vectors: true}
		return subscriptJ(bracket(inner.call(e.Name, e.Args[0])))
	case formula.OpNamed:
		return t.call(e.Name, e.Args[0])
	case formula.OpNone:
		return ""
	}
	return t.call(functionNames[e.Op], e.Args[0])
}

// operand writes a factor, or what is subtracted. A sum needs brackets there.
func (t typesetter) operand(e formula.Expr) string {
	if e.Op == formula.OpAdd || e.Op == formula.OpSub {
		return bracket(t.expression(e))
	}
	return t.expression(e)
}

// base writes what is raised to a power. All but a single symbol need brackets there.
func (t typesetter) base(e formula.Expr) string {
	if len(e.Args) > 0 {
		return bracket(t.expression(e))
	}
	return t.expression(e)
}

func (t typesetter) call(function string, argument formula.Expr) string {
	return identifier(function) + bracket(t.expression(argument))
}

func (t typesetter) parameter(name string) string {
	symbol := identifier(t.kind.Symbol(name))
	for _, field := range t.kind.Fields() {
		if field.Name == name && field.PerInput {
			return t.perInput(symbol)
		}
	}
	return symbol
}

// perInput writes a symbol that has a value for each input.
func (t typesetter) perInput(symbol string) string {
	if t.vectors {
		return symbol
	}
	return subscriptJ(symbol)
}

// constant writes −1 as a bare sign, since it occurs only as a factor.
func constant(value float64) string {
	if value == -1 {
		return minus
	}
	return "<mn>" + numberSigns.Replace(display.Number(value, maxDigits)) + "</mn>"
}

func identifier(name string) string { return "<mi>" + html.EscapeString(name) + "</mi>" }

func subscriptJ(element string) string { return "<msub>" + element + "<mi>j</mi></msub>" }

func bracket(content string) string {
	return `<mrow><mo stretchy="false">(</mo>` + content + `<mo stretchy="false">)</mo></mrow>`
}
