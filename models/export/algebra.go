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

// plus returns s + factor·other, with the terms of one symbol gathered.
func (s sum) plus(other sum, factor float64) sum {
	total := sum{constant: s.constant + factor*other.constant, terms: slices.Clone(s.terms)}
	for _, t := range other.terms {
		at := slices.IndexFunc(total.terms, func(u term) bool { return u.symbol == t.symbol })
		if at >= 0 {
			total.terms[at].factor += factor * t.factor
		} else if factor*t.factor != 0 {
			total.terms = append(total.terms, term{factor: factor * t.factor, symbol: t.symbol})
		}
	}
	return total
}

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

// unprinted matches the commands and braces, which take no room on the page.
var unprinted = regexp.MustCompile(`\\[a-z]+|[{}^_\\,]`)

// add writes ±magnitude·symbol. The symbol of a constant is empty.
func (w *sumWriter) add(negative bool, magnitude, symbol string) {
	const widestLine = 58 // about what fits beside an equation's left side
	width := len(" + ") + len(unprinted.ReplaceAllString(magnitude+symbol, ""))
	w.lineWidth += width
	if w.lineWidth > widestLine && w.text.Len() > 0 {
		w.text.WriteString(` \\` + "\n" + `  &\qquad`)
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
		return w.weightedSum(e.Args[0], func(int) float64 { return 1 })
	case formula.OpMix:
		_, matrix := w.block.FieldNamed(e.Name)
		return w.weightedSum(e.Args[0], func(l int) float64 { return matrix.At(j, l) })
	case formula.OpAdd:
		return arg(0).plus(arg(1), 1)
	case formula.OpSub:
		return arg(0).plus(arg(1), -1)
	case formula.OpMul:
		return w.multiply(arg(0), arg(1))
	case formula.OpSquare:
		return w.squareOf(arg(0))
	}
	return w.apply(function{before: functionNames[e.Op], at: e.Op.At}, arg(0))
}

// weightedSum is Σ_l weight(l)·term_l, over the features.
func (w unitWriter) weightedSum(term formula.Expr, weight func(l int) float64) sum {
	var total sum
	for l := range w.features {
		total = total.plus(w.expression(term, l), weight(l))
	}
	return total
}
