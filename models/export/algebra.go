package export

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"basislab/models/formula"
	"basislab/models/unit"
)

// sum is a constant plus multiples of symbols. Working in these folds the
// scaling into the weights, so that a formula comes out in the user's units.
type sum struct {
	constant float64
	terms    []term
}

type term struct {
	factor float64
	*symbol
}

// symbol is LaTeX with the value that it has for a row of raw inputs.
type symbol struct {
	text  string
	value func(raw []float64) float64
}

// symbolic returns the sum that is one new symbol.
func symbolic(text string, value func(raw []float64) float64) sum {
	return sum{terms: []term{{factor: 1, symbol: &symbol{text: text, value: value}}}}
}

func (s sum) isConstant() bool { return len(s.terms) == 0 }

func (s sum) times(factor float64) sum { return sum{}.plus(s, factor) }

// plus returns s + factor·other.
func (s sum) plus(other sum, factor float64) sum {
	return combine([]sum{s, other}, []float64{1, factor})
}

// combine returns Σ weights_i·parts_i, with the terms of one symbol gathered.
func combine(parts []sum, weights []float64) sum {
	var total sum
	places := map[*symbol]int{}
	for i, part := range parts {
		total.constant += weights[i] * part.constant
		for _, t := range part.terms {
			factor := weights[i] * t.factor
			if at, ok := places[t.symbol]; ok {
				total.terms[at].factor += factor
			} else if factor != 0 {
				places[t.symbol] = len(total.terms)
				total.terms = append(total.terms, term{factor: factor, symbol: t.symbol})
			}
		}
	}
	return total
}

// addUp returns the sum of some parts.
func addUp(parts []sum) sum { return combine(parts, slices.Repeat([]float64{1}, len(parts))) }

// standardised returns (s − centre)/scale.
func (s sum) standardised(centre, scale float64) sum {
	return s.plus(sum{constant: centre}, -1).times(1 / scale)
}

func (s sum) evaluate(raw []float64) float64 {
	value := s.constant
	for _, t := range s.terms {
		value += t.factor * t.value(raw)
	}
	return value
}

// typesetter writes numbers with a fixed count of significant digits.
type typesetter struct{ digits int }

func (p typesetter) round(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', p.digits-1, 64), 64)
	return rounded
}

func (p typesetter) number(v float64) string {
	const smallestPlain, largestPlain = 1e-5, 1e9 // beyond these, the zeros would be hard to count
	v = p.round(v)
	if v == 0 || math.Abs(v) >= smallestPlain && math.Abs(v) < largestPlain {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return mantissa + ` \times 10^{` + strconv.Itoa(power) + `}`
}

// print writes a sum as one symbol. Its value is what a reader would compute from the rounded numbers.
func (p typesetter) print(s sum) *symbol {
	var writer sumWriter
	rounded := sum{constant: p.round(s.constant)}
	for _, t := range s.terms {
		rounded.terms = append(rounded.terms, term{factor: p.round(t.factor), symbol: t.symbol})
		writer.add(t.factor < 0, p.number(math.Abs(t.factor)), t.text)
	}
	if s.constant != 0 || s.isConstant() {
		writer.add(s.constant < 0, p.number(math.Abs(s.constant)), "")
	}
	return &symbol{text: strings.TrimSpace(writer.text.String()), value: rounded.evaluate}
}

// sumWriter writes terms with their signs, and breaks the lines between them.
type sumWriter struct {
	text strings.Builder
	// lineWidth is about how many characters the present line prints.
	lineWidth int
}

// continuedLine breaks an equation's right side.
const continuedLine = ` \\` + "\n" + `  &\qquad`

// unprinted matches the commands and braces, which take no room on the page.
var unprinted = regexp.MustCompile(`\\[a-z]+|[{}^_\\,]`)

func printedWidth(latex string) int { return len(unprinted.ReplaceAllString(latex, "")) }

// add writes ±magnitude·symbol. The symbol of a constant is empty.
func (w *sumWriter) add(negative bool, magnitude, symbol string) {
	const widestLine = 58 // about what fits beside an equation's left side
	width := len(" + ") + printedWidth(magnitude+symbol)
	w.lineWidth += width
	if w.lineWidth > widestLine && w.text.Len() > 0 {
		w.text.WriteString(continuedLine)
		w.lineWidth = width
	}
	if negative {
		w.text.WriteString(" - ")
	} else if w.text.Len() > 0 {
		w.text.WriteString(" + ")
	}
	switch {
	case symbol == "":
		w.text.WriteString(magnitude)
	case magnitude == "1":
		w.text.WriteString(symbol)
	default:
		w.text.WriteString(magnitude + `\,` + symbol)
	}
}

// function is a function of one number, with what stands before and after the brackets around its argument.
type function struct {
	before, after string
	at            func(float64) float64
}

var square = function{after: "^2", at: func(v float64) float64 { return v * v }}

// functionNames has a share as its numerator alone; the block's sum is divided out where the units are listed.
var functionNames = map[formula.Op]string{
	formula.OpExp:      `\exp`,
	formula.OpShare:    `\exp`,
	formula.OpLog:      `\ln`,
	formula.OpSine:     `\sin`,
	formula.OpLogistic: `\sigma`,
	formula.OpTanh:     `\tanh`,
}

func functionName(op formula.Op) string {
	if f, ok := definitionOf(op); ok {
		return f.symbol
	}
	return functionNames[op]
}

func bracketed(text string) string { return `\bigl(` + text + `\bigr)` }

// apply returns f(s).
func (p typesetter) apply(f function, s sum) sum {
	if s.isConstant() {
		return sum{constant: f.at(s.constant)}
	}
	argument := p.print(s)
	value := func(raw []float64) float64 { return f.at(argument.value(raw)) }
	return symbolic(f.before+bracketed(argument.text)+f.after, value)
}

func (p typesetter) multiply(a, b sum) sum {
	if a.isConstant() {
		return b.times(a.constant)
	}
	if b.isConstant() {
		return a.times(b.constant)
	}
	left := p.print(a)
	right := p.print(b)
	value := func(raw []float64) float64 { return left.value(raw) * right.value(raw) }
	return symbolic(bracketed(left.text)+bracketed(right.text), value)
}

// squareOf takes the factor of a lone term out of the square, since a²(x − centre)² shows the centre.
func (p typesetter) squareOf(base sum) sum {
	factor := 1.0
	if len(base.terms) == 1 {
		factor = base.terms[0].factor
	}
	return p.apply(square, base.times(1/factor)).times(factor * factor)
}

// unitWriter writes the formula of one unit of a block.
type unitWriter struct {
	typesetter
	block    unit.Block
	unit     int
	features []sum
}

// expression writes a part of the formula. Within a sum over the features, j is that of the present term.
func (w unitWriter) expression(e formula.Expr, j int) sum {
	arg := func(i int) sum { return w.expression(e.Args[i], j) }
	switch e.Op {
	case formula.OpConstant:
		return sum{constant: e.Value}
	case formula.OpFeature:
		return w.features[j]
	case formula.OpParam:
		_, values := w.block.FieldNamed(e.Name)
		return sum{constant: values.BroadcastRow(w.unit)[min(j, values.Cols-1)]}
	case formula.OpSumInputs:
		return addUp(w.eachTerm(e.Args[0]))
	case formula.OpMix:
		_, matrix := w.block.FieldNamed(e.Name)
		return combine(w.eachTerm(e.Args[0]), matrix.Row(j))
	case formula.OpAdd:
		return arg(0).plus(arg(1), 1)
	case formula.OpSub:
		return arg(0).plus(arg(1), -1)
	case formula.OpMul:
		return w.multiply(arg(0), arg(1))
	case formula.OpSquare:
		return w.squareOf(arg(0))
	}
	return w.apply(function{before: functionName(e.Op), at: e.Op.At}, arg(0))
}

// eachTerm writes a term for each feature.
func (w unitWriter) eachTerm(term formula.Expr) []sum {
	terms := make([]sum, len(w.features))
	for j := range terms {
		terms[j] = w.expression(term, j)
	}
	return terms
}
