package export

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"basislab/models/formula"
	"basislab/models/unit"
)

// vectorWriter writes the formula of all the units of a block at once, as a vector.
type vectorWriter struct {
	layerWriter
	block unit.Block
	// label is the superscript of the block's symbols, and x the name of its inputs.
	label, x string
	// named holds the name of each sum that has an equation of its own.
	named map[string]string
}

// expression writes a part of the formula. Within a sum over the features, j is the letter that counts them.
func (w vectorWriter) expression(e formula.Expr, j string) string {
	switch e.Op {
	case formula.OpConstant:
		return exactNumber(e.Value)
	case formula.OpFeature:
		return w.x + `_{` + j + `}`
	case formula.OpParam:
		return w.param(e.Name, j)
	case formula.OpSumInputs:
		if param, ok := e.Product(); ok {
			_, values := w.block.FieldNamed(param)
			return w.product(w.fieldSymbol(param), values, w.x)
		}
		return `\textstyle\sum_j ` + w.operand(e.Args[0], "j")
	case formula.OpMix:
		_, values := w.block.FieldNamed(e.Name)
		return `\textstyle\sum_l ` + w.listMatrix(w.fieldSymbol(e.Name), values) + `_{` + j + `l}\,` + w.operand(e.Args[0], "l")
	case formula.OpAdd:
		return w.expression(e.Args[0], j) + " + " + w.expression(e.Args[1], j)
	case formula.OpSub:
		return w.expression(e.Args[0], j) + " - " + w.operand(e.Args[1], j)
	case formula.OpMul:
		return w.multiplication(e.Args[0], e.Args[1], j)
	case formula.OpSquare:
		return bracketed(w.expression(e.Args[0], j)) + "^2"
	case formula.OpShare:
		return `\operatorname{softmax}` + bracketed(w.argument(e.Args[0], j))
	}
	return functionName(e.Op) + bracketed(w.argument(e.Args[0], j))
}

func (w vectorWriter) multiplication(left, right formula.Expr, j string) string {
	if left.Op != formula.OpConstant {
		return w.operand(left, j) + ` \odot ` + w.operand(right, j)
	}
	if left.Value == -1 {
		return "-" + w.operand(right, j)
	}
	return exactNumber(left.Value) + `\,` + w.operand(right, j)
}

func isSum(e formula.Expr) bool { return e.Op == formula.OpAdd || e.Op == formula.OpSub }

// hasOwnEquation picks the sums that hold a whole sum over the features, such as W·u + θ. Naming them keeps lines short.
func hasOwnEquation(e formula.Expr) bool { return isSum(e) && hasOp(e, formula.OpSumInputs) }

// argument writes what a function is applied to.
func (w vectorWriter) argument(e formula.Expr, j string) string {
	text := w.expression(e, j)
	if !hasOwnEquation(e) {
		return text
	}
	if w.named[text] == "" {
		w.named[text] = w.equate(fmt.Sprintf(`\zeta_{%d}^{(%s)}`, len(w.named)+1, w.label), text)
	}
	return w.named[text]
}

// operand writes a factor, or what is subtracted.
func (w vectorWriter) operand(e formula.Expr, j string) string {
	if isSum(e) && !hasOwnEquation(e) {
		return bracketed(w.expression(e, j))
	}
	return w.argument(e, j)
}

// param writes a field's vector or, if it has a column for each feature, its column j.
func (w vectorWriter) param(name, j string) string {
	field, values := w.block.FieldNamed(name)
	if field.PerInput {
		return w.listMatrix(w.fieldSymbol(name), values) + `_{:,` + j + `}`
	}
	return w.listVector(w.fieldSymbol(name), values.Col(0))
}

// fieldSymbol is a capital for a matrix, and otherwise the symbol that the pages use.
func (w vectorWriter) fieldSymbol(name string) string {
	symbol := w.block.Kind.Symbol(name)
	if fieldOf(w.block.Kind, name).PerInput {
		symbol = strings.ToUpper(symbol)
	}
	var text strings.Builder
	for _, r := range symbol {
		text.WriteString(cmp.Or(mathCharacters[r], string(r)))
	}
	if strings.ContainsFunc(symbol, unicode.IsSpace) { // such as ln C
		return `(` + upright(symbol) + `)^{(` + w.label + `)}`
	}
	return text.String() + `^{(` + w.label + `)}`
}
