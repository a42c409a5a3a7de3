// Package mathml typesets the formula of a unit kind, and that of a regression's prediction.
package mathml

import (
	"html"
	"strings"
	"unicode/utf8"

	"github.com/a-h/templ"

	"basislab/experiments/views/display"
	"basislab/models"
	"basislab/models/formula"
	"basislab/models/unit"
)

// Formula is a kind's expression tree as a math element.
func Formula(kind unit.Kind) templ.Component {
	t := typesetter{kind: kind}
	return templ.Raw("<math>" + t.expression(kind.ShortFormula()) + "</math>")
}

// Prediction is the equation of a regression: its link undone, around the sum of its units.
// groups names the column whose offset is a term of the sum, or is empty.
func Prediction(target models.Variable, groups string) templ.Component {
	term := subscript(identifier("a"), identifier("k")) + subscript(identifier("φ"), identifier("k")) + bracket(identifier("x"))
	sum := subscript(identifier("a"), "<mn>0</mn>") + plus + subscript(sumSign, identifier("k")) + term
	if groups != "" {
		sum += plus + subscript(identifier("b"), columnName(groups, "group"))
	}
	switch target.Link {
	case models.LogLink:
		sum = identifier(functionNames[formula.OpExp]) + bracket(sum)
	case models.LogitLink:
		sum = identifier(functionNames[formula.OpLogistic]) + bracket(sum)
		if *target.Ceiling != 1 {
			sum = "<mn>" + display.Number(*target.Ceiling, maxDigits) + "</mn><mo>·</mo>" + sum
		}
	}
	return templ.Raw("<math>" + columnName(target.Name, "prediction") + "<mo>=</mo>" + sum + "</math>")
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
	formula.OpRectify:  "ReLU",
	formula.OpELU:      "ELU",
	formula.OpGELU:     "GELU",
	formula.OpSiLU:     "SiLU",
	formula.OpSoftplus: "softplus",
	formula.OpTanh:     "tanh",
}

var numberSigns = strings.NewReplacer("-", "−", "0.5", "½")

type typesetter struct {
	kind unit.Kind
	// vectors writes x for the whole vector, where x_j would stand for one input. It is set under a matrix product.
	vectors bool
}

func (t typesetter) expression(e formula.Expr) string {
	if short, ok := t.abbreviation(e); ok {
		return short
	}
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
	case formula.OpGELUTanh:
		return subscript(identifier("GELU"), identifier("tanh")) + bracket(t.expression(e.Args[0]))
	case formula.OpNone:
		return ""
	}
	return t.call(functionNames[e.Op], e.Args[0])
}

// operand writes a factor, or what is subtracted. A sum needs brackets there.
func (t typesetter) operand(e formula.Expr) string {
	_, isAbbreviated := t.abbreviation(e)
	if !isAbbreviated && (e.Op == formula.OpAdd || e.Op == formula.OpSub) {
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
	if letter, ok := strings.CutSuffix(t.kind.Symbol(name), "₀"); ok { // As two characters, it would be set upright.
		symbol = subscript(identifier(letter), "<mn>0</mn>")
	}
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

// columnName writes a user's name, or a word in place of one that is too long: an equation cannot wrap on a phone.
func columnName(name, otherwise string) string {
	const longest = 12
	if utf8.RuneCountInString(name) > longest {
		name = otherwise
	}
	return "<mtext>" + html.EscapeString(name) + "</mtext>"
}

func subscript(element, below string) string { return "<msub>" + element + below + "</msub>" }

func subscriptJ(element string) string { return subscript(element, identifier("j")) }

func bracket(content string) string {
	return `<mrow><mo stretchy="false">(</mo>` + content + `<mo stretchy="false">)</mo></mrow>`
}
