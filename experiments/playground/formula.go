package playground

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"basislab/models/table"
)

// formula is arithmetic in x and y.
type formula struct {
	program *vm.Program
	names   map[string]any
	usesY   bool
	unknown string
	foreign bool // whether it holds more than arithmetic
}

func parseFormula(source string) (*formula, error) {
	f := &formula{names: map[string]any{
		"x": 0.0, "y": 0.0, "pi": math.Pi, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "tanh": math.Tanh, "atan": math.Atan,
		"exp": math.Exp, "log": math.Log, "sqrt": math.Sqrt, "abs": math.Abs, "floor": math.Floor, "min": math.Min, "max": math.Max,
	}}
	var err error
	f.program, err = expr.Compile(source, expr.Env(f.names), expr.AsFloat64(), expr.DisableAllBuiltins(), expr.MaxNodes(100), expr.Optimize(false), expr.Patch(f))
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return nil, table.Errorf("the formula cannot be read: %s", reason)
	}
	if f.unknown != "" {
		return nil, table.Errorf("the formula has the unknown name %s; the names are %s", f.unknown, strings.Join(slices.Sorted(maps.Keys(f.names)), ", "))
	}
	if f.foreign {
		return nil, table.Errorf("a formula holds only numbers, x, y, arithmetic, comparisons and functions such as sin")
	}
	return f, nil
}

// Visit refuses the rest of the library's language, such as ranges and strings, which could cost any amount.
func (f *formula) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if f.usesY = f.usesY || n.Value == "y"; f.names[n.Value] == nil {
			f.unknown = n.Value
		}
	case *ast.IntegerNode: // so that no product wraps around
		ast.Patch(node, &ast.FloatNode{Value: float64(n.Value)})
	case *ast.BinaryNode:
		f.foreign = f.foreign || !slices.Contains([]string{"+", "-", "*", "/", "^", "**", "<", ">", "<=", ">=", "and", "or"}, n.Operator)
	case *ast.FloatNode, *ast.UnaryNode, *ast.CallNode, *ast.ConditionalNode:
	default:
		f.foreign = true
	}
}

func (f *formula) at(x, y float64) (float64, error) {
	f.names["x"], f.names["y"] = x, y
	result, err := expr.Run(f.program, f.names)
	if value, ok := result.(float64); err == nil && ok && math.Abs(value) < 1e50 {
		return value, nil
	}
	if f.usesY {
		return 0, table.Errorf("the formula has no finite value at x = %.3g, y = %.3g", x, y)
	}
	return 0, table.Errorf("the formula has no finite value at x = %.3g", x)
}
