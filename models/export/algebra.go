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

func symbolic(text string, value func(raw []float64) float64) sum {
	return sum{terms: []term{{1, &symbol{text, value}}}}
}

func (s sum) times(factor float64) sum { return sum{}.plus(s, factor) }

// plus returns s + factor·other.
func (s sum) plus(other sum, factor float64) sum {
	out := sum{s.constant + factor*other.constant, slices.Clone(s.terms)}
	for _, t := range other.terms {
		if at := slices.IndexFunc(out.terms, func(u term) bool { return u.symbol == t.symbol }); at >= 0 {
			out.terms[at].factor += factor * t.factor
		} else if factor*t.factor != 0 {
			out.terms = append(out.terms, term{factor * t.factor, t.symbol})
		}
	}
	return out
}

// typesetter writes numbers with a fixed count of significant digits.
type typesetter struct{ digits int }

func (p typesetter) round(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', p.digits-1, 64), 64)
	return rounded
}

func (p typesetter) number(v float64) string {
	if v = p.round(v); v == 0 || math.Abs(v) >= 1e-5 && math.Abs(v) < 1e9 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return mantissa + ` \times 10^{` + strconv.Itoa(power) + `}`
}

// lineLength is about how many characters fit beside an equation's left side.
const lineLength = 58

var unprinted = regexp.MustCompile(`\\[a-z]+|[{}^_\\,]`)

// fix rounds a sum as it is printed, and gives it the value that a reader would compute.
func (p typesetter) fix(s sum) *symbol {
	var text strings.Builder
	line := 0
	write := func(factor float64, symbol string) {
		width := len(unprinted.ReplaceAllString(p.number(math.Abs(factor))+symbol, "")) + 3
		if line += width; line > lineLength && text.Len() > 0 {
			text.WriteString(` \\` + "\n" + `  &\qquad`)
			line = width
		}
		if factor < 0 {
			text.WriteString(" - ")
		} else if text.Len() > 0 {
			text.WriteString(" + ")
		}
		if size := p.number(math.Abs(factor)); symbol == "" {
			text.WriteString(size)
		} else if size != "1" {
			text.WriteString(size + `\,`)
		}
		text.WriteString(symbol)
	}
	fixed := sum{p.round(s.constant), slices.Clone(s.terms)}
	for i, t := range s.terms {
		fixed.terms[i].factor = p.round(t.factor)
		write(t.factor, t.text)
	}
	if s.constant != 0 || len(s.terms) == 0 {
		write(s.constant, "")
	}
	return &symbol{strings.TrimSpace(text.String()), func(raw []float64) float64 {
		value := fixed.constant
		for _, t := range fixed.terms {
			value += t.factor * t.value(raw)
		}
		return value
	}}
}

// apply wraps a sum in a function.
func (p typesetter) apply(before, after string, f func(float64) float64, s sum) sum {
	if len(s.terms) == 0 {
		return sum{constant: f(s.constant)}
	}
	inner := p.fix(s)
	return symbolic(before+`\bigl(`+inner.text+`\bigr)`+after, func(raw []float64) float64 { return f(inner.value(raw)) })
}

func square(v float64) float64 { return v * v }

// expression writes one unit's formula over the features x. j is the feature of the present term of a sum.
func (p typesetter) expression(e formula.Expr, b unit.Block, unit int, x []sum, j int) sum {
	arg := func(i int) sum { return p.expression(e.Args[i], b, unit, x, j) }
	switch e.Op {
	case formula.OpConstant:
		return sum{constant: e.Value}
	case formula.OpFeature:
		return x[j]
	case formula.OpParam:
		_, values := b.FieldNamed(e.Name)
		return sum{constant: values.At(min(unit, values.Rows-1), min(j, values.Cols-1))}
	case formula.OpSumInputs:
		var total sum
		for j := range x {
			total = total.plus(p.expression(e.Args[0], b, unit, x, j), 1)
		}
		return total
	case formula.OpAdd:
		return arg(0).plus(arg(1), 1)
	case formula.OpSub:
		return arg(0).plus(arg(1), -1)
	case formula.OpMul:
		return p.multiply(arg(0), arg(1))
	case formula.OpSquare:
		base, factor := arg(0), 1.0
		if len(base.terms) == 1 { // a²(x − centre)² shows the centre
			factor = base.terms[0].factor
		}
		return p.apply("", "^2", square, base.times(1/factor)).times(factor * factor)
	case formula.OpMix:
		_, values := b.FieldNamed(e.Name)
		var total sum
		for l := range x {
			total = total.plus(p.expression(e.Args[0], b, unit, x, l), values.At(j, l))
		}
		return total
	}
	return p.apply(functionNames[e.Op], "", e.Op.At, arg(0))
}

// functionNames has a share as its numerator alone; the block's sum is divided out where the units are listed.
var functionNames = map[formula.Op]string{formula.OpExp: `\exp`, formula.OpShare: `\exp`, formula.OpLog: `\ln`, formula.OpSine: `\sin`, formula.OpLogistic: `\sigma`}

func (p typesetter) multiply(a, b sum) sum {
	if len(a.terms) == 0 {
		return b.times(a.constant)
	} else if len(b.terms) == 0 {
		return a.times(b.constant)
	}
	left, right := p.fix(a), p.fix(b)
	return symbolic(`\bigl(`+left.text+`\bigr)\bigl(`+right.text+`\bigr)`, func(raw []float64) float64 { return left.value(raw) * right.value(raw) })
}
