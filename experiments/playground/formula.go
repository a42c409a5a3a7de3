package playground

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"basislab/internal/message"
)

const (
	// maxTerms bounds the numbers, names and operations in a formula, and so the cost of a request.
	maxTerms = 100
	// maxValue leaves room to square and sum the values.
	maxValue = 1e50
)

var (
	functionsOfOne = map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "tanh": math.Tanh, "atan": math.Atan,
		"exp": math.Exp, "log": math.Log, "sqrt": math.Sqrt, "abs": math.Abs, "floor": math.Floor,
	}
	functionsOfTwo = map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max}
	arithmetic     = map[string]func(a, b float64) float64{
		"+":  func(a, b float64) float64 { return a + b },
		"-":  func(a, b float64) float64 { return a - b },
		"*":  func(a, b float64) float64 { return a * b },
		"/":  func(a, b float64) float64 { return a / b },
		"^":  math.Pow,
		"**": math.Pow,
	}
	comparisons = map[string]func(a, b float64) bool{
		"<":  func(a, b float64) bool { return a < b },
		">":  func(a, b float64) bool { return a > b },
		"<=": func(a, b float64) bool { return a <= b },
		">=": func(a, b float64) bool { return a >= b },
	}
	connectives = map[string]func(a, b bool) bool{
		"and": func(a, b bool) bool { return a && b },
		"&&":  func(a, b bool) bool { return a && b },
		"or":  func(a, b bool) bool { return a || b },
		"||":  func(a, b bool) bool { return a || b },
	}
)

var (
	errForeign = message.Errorf(
		"a formula holds only numbers, x, y, + - * / ^, comparisons by < or >, and functions such as sin")
	errNotCondition = message.Errorf(
		"a comparison must come before ?, and beside and, or and not, as in x > 0 and y > 0 ? 1 : 0")
	errNotNumber = message.Errorf("a comparison is not a number; give its two values, as in x > 0 ? 1 : 0")
	errTooLong   = message.Errorf("the formula has more than %d numbers, names and operations", maxTerms)
)

// A term is a part of a formula, as a function of x and y: a number, or a condition.
type term[T any] func(x, y float64) T

// formula is arithmetic in x and y. A library parses it. Its meaning is given here, so that the rest of that library's
// language, such as ranges and strings, is refused, and so that every refusal is in a user's words.
type formula struct {
	value term[float64]
	usesY bool
	terms int
}

func parseFormula(source string) (*formula, error) {
	if strings.TrimSpace(source) == "" {
		return nil, message.Errorf("type a formula, such as sin(3*x), or give three points or more")
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, unreadable(source, err)
	}
	f := &formula{}
	f.value, err = f.number(tree.Node)
	return f, err
}

// unreadable words a syntax error.
func unreadable(source string, err error) error {
	if strings.Count(source, "(") != strings.Count(source, ")") {
		return message.Errorf("the formula cannot be read: its brackets do not pair up")
	}
	const advice = "an operator needs a value on each side, and a product needs its *, as in 2*x"
	characters := []rune(source)
	if fault, ok := errors.AsType[*file.Error](err); ok && fault.From >= 0 && fault.From < len(characters) {
		return message.Errorf("the formula cannot be read at %s; %s", message.Quote(string(characters[fault.From:])), advice)
	}
	return message.Errorf("the formula cannot be read to its end; %s", advice)
}

func (f *formula) at(x, y float64) (float64, error) {
	value := f.value(x, y)
	if math.Abs(value) < maxValue {
		return value, nil
	}
	if f.usesY {
		return 0, message.Errorf("the formula has no finite value at x = %.3g, y = %.3g", x, y)
	}
	return 0, message.Errorf("the formula has no finite value at x = %.3g", x)
}

// number translates a node that must give a number.
func (f *formula) number(node ast.Node) (term[float64], error) {
	f.terms++
	if f.terms > maxTerms {
		return nil, errTooLong
	}
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(float64(n.Value)), nil
	case *ast.FloatNode:
		return constant(n.Value), nil
	case *ast.IdentifierNode:
		return f.variable(n.Value)
	case *ast.UnaryNode:
		return f.signed(n)
	case *ast.BinaryNode:
		if operation, ok := arithmetic[n.Operator]; ok {
			return combine(operation, f.number, n.Left, n.Right)
		}
		if comparisons[n.Operator] != nil || connectives[n.Operator] != nil {
			return nil, errNotNumber
		}
	case *ast.BuiltinNode:
		return f.call(n.Name, n.Arguments)
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			return f.call(name.Value, n.Arguments)
		}
	case *ast.ConditionalNode:
		return f.choice(n)
	}
	return nil, errForeign
}

// condition translates a node that must be true or false.
func (f *formula) condition(node ast.Node) (term[bool], error) {
	switch n := node.(type) {
	case *ast.BinaryNode:
		if compare, ok := comparisons[n.Operator]; ok {
			return combine(compare, f.number, n.Left, n.Right)
		}
		if connect, ok := connectives[n.Operator]; ok {
			return combine(connect, f.condition, n.Left, n.Right)
		}
	case *ast.UnaryNode:
		if n.Operator == "not" || n.Operator == "!" {
			return apply(func(holds bool) bool { return !holds }, f.condition, n.Node)
		}
	}
	if _, err := f.number(node); err != nil {
		return nil, err
	}
	return nil, errNotCondition
}

func (f *formula) variable(name string) (term[float64], error) {
	switch {
	case name == "x":
		return func(x, _ float64) float64 { return x }, nil
	case name == "y":
		f.usesY = true
		return func(_, y float64) float64 { return y }, nil
	case name == "pi":
		return constant(math.Pi), nil
	case functionsOfOne[name] != nil || functionsOfTwo[name] != nil:
		return f.call(name, nil)
	}
	return nil, unknown(name)
}

func (f *formula) signed(n *ast.UnaryNode) (term[float64], error) {
	switch n.Operator {
	case "+":
		return f.number(n.Node)
	case "-":
		return apply(func(value float64) float64 { return -value }, f.number, n.Node)
	}
	return nil, errNotNumber
}

func (f *formula) call(name string, arguments []ast.Node) (term[float64], error) {
	if function, ok := functionsOfOne[name]; ok {
		if len(arguments) != 1 {
			return nil, message.Errorf("%s takes one number, as in %[1]s(x)", name)
		}
		return apply(function, f.number, arguments[0])
	}
	if function, ok := functionsOfTwo[name]; ok {
		if len(arguments) != 2 {
			return nil, message.Errorf("%s takes two numbers, as in %[1]s(x, 0)", name)
		}
		return combine(function, f.number, arguments[0], arguments[1])
	}
	if _, err := f.variable(name); err != nil {
		return nil, err
	}
	return nil, message.Errorf("%s is not a function; a product needs its *, as in %[1]s*(x + 1)", name)
}

func (f *formula) choice(n *ast.ConditionalNode) (term[float64], error) {
	holds, err := f.condition(n.Cond)
	if err != nil {
		return nil, err
	}
	then, err := f.number(n.Exp1)
	if err != nil {
		return nil, err
	}
	otherwise, err := f.number(n.Exp2)
	if err != nil {
		return nil, err
	}
	return func(x, y float64) float64 {
		if holds(x, y) {
			return then(x, y)
		}
		return otherwise(x, y)
	}, nil
}

func unknown(name string) error {
	names := []string{"x", "y", "pi"}
	names = append(names, slices.Sorted(maps.Keys(functionsOfOne))...)
	names = append(names, slices.Sorted(maps.Keys(functionsOfTwo))...)
	return message.Errorf("the formula has the unknown name %s; the names are %s", name, strings.Join(names, ", "))
}

func constant(value float64) term[float64] {
	return func(_, _ float64) float64 { return value }
}

// A translator turns a node of the syntax tree into a term.
type translator[T any] func(ast.Node) (term[T], error)

// apply translates a node, and returns a function of it.
func apply[T any](function func(T) T, translate translator[T], node ast.Node) (term[T], error) {
	inner, err := translate(node)
	if err != nil {
		return nil, err
	}
	return func(x, y float64) T { return function(inner(x, y)) }, nil
}

// combine translates two nodes, and returns a function of both.
func combine[T, R any](function func(a, b T) R, translate translator[T], left, right ast.Node) (term[R], error) {
	a, err := translate(left)
	if err != nil {
		return nil, err
	}
	b, err := translate(right)
	if err != nil {
		return nil, err
	}
	return func(x, y float64) R { return function(a(x, y), b(x, y)) }, nil
}
