package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/table"
)

// writeLaTeX writes the model as amsmath equations. It uses the fewest
// significant digits, and at least four, with which the formula as printed
// stays within a thousandth of the target's deviation across the inputs' ranges.
func writeLaTeX(e request) ([]byte, error) {
	const leastDigits, mostDigits = 4, 15
	probes := e.Inputs.SyntheticRows(40)
	scores := e.Scores(probes)
	for digits := leastDigits; ; digits += 1 + digits/8 {
		f := newFormula(e.Model, e.unitOrder, typesetter{digits})
		if digits >= mostDigits || f.gives(e.Target, probes, scores) {
			return []byte(f.document(e)), nil
		}
	}
}

// gives reports whether the formula as printed has the model's scores, on some raw rows.
func (f *latexDocument) gives(target models.Variable, raw, scores dense.Matrix) bool {
	const tolerance = 1e-3
	for r := range raw.Cols {
		row := raw.Col(r)
		for o, output := range f.outputs {
			score := scores.At(o, r)
			difference := math.Abs(target.Standardise(output.value(row)) - score)
			if math.IsNaN(difference) || difference > tolerance*max(1, math.Abs(score)) {
				return false
			}
		}
	}
	return true
}

// latexDocument is a model's equations.
type latexDocument struct {
	typesetter
	outputs         []*symbol
	head, equations []string
	remarks         []string
}

func upright(text string) string { return `\text{` + typeset(text) + `}` }

// define adds an equation, and returns its left side as a symbol.
func (f *latexDocument) define(name string, s sum) sum {
	right := f.fix(s)
	f.equations = append(f.equations, name+" &= "+right.text)
	// Each is worked out once a row, however many others use it.
	var row *float64
	var value float64
	return symbolic(name, func(raw []float64) float64 {
		if row != &raw[0] {
			row, value = &raw[0], right.value(raw)
		}
		return value
	})
}

// newFormula numbers the units in the given order, or in the network's own if that is nil.
func newFormula(m *models.Model, order []int, p typesetter) *latexDocument {
	f := &latexDocument{typesetter: p}
	var x []sum
	for i, in := range m.Inputs {
		x = append(x, f.features(i, in)...)
	}
	x = f.onSphere(m.Sphere, x)
	n := m.Network
	if order == nil {
		order = dense.Indices(n.Units())
	}
	units := make([]sum, n.Units())
	for rank, k := range order {
		b, unit := n.Unit(k)
		units[k] = f.define(fmt.Sprintf(`\phi_{%d}`, rank+1), f.expression(b.Kind.Formula(), b, unit, x, 0))
	}
	first := 0
	for i, b := range n.Blocks {
		if b.Kind.Formula().Op == formula.OpShare {
			f.shareOut(fmt.Sprintf("Z_{%d}", i+1), units[first:first+b.Units])
		}
		first += b.Units
	}
	for o := range n.Outputs() {
		output := sum{constant: m.Target.Mean}
		name := upright(m.Target.Name)
		for _, k := range order {
			output.terms = append(output.terms, units[k].times(m.Target.Scale*n.Weights.At(o, k)).terms...)
		}
		if n.Bias != nil {
			output.constant += m.Target.Scale * n.Bias[o]
		}
		if m.Classifies() {
			name = `s_{` + upright(m.Target.Levels[o+len(m.Target.Levels)-n.Outputs()]) + `}`
		}
		f.outputs = append(f.outputs, f.fix(output))
		f.head = append(f.head, name+" &= "+f.outputs[o].text)
	}
	return f
}

// shareOut defines the sum of some units, and divides each by it.
func (f *latexDocument) shareOut(name string, units []sum) {
	var whole sum
	for _, unit := range units {
		whole.terms = append(whole.terms, unit.terms...)
	}
	inverse := f.apply("", "^{-1}", func(v float64) float64 { return 1 / v }, f.define(name, whole))
	for k, unit := range units {
		units[k] = f.multiply(unit, inverse)
	}
}

func (f *latexDocument) features(i int, in models.Input) (x []sum) {
	name := upright(in.Name)
	if in.Unit != "" {
		f.remarks = append(f.remarks, fmt.Sprintf("%s is in %s.", typeset(in.Name), typeset(in.Unit)))
	}
	if in.Type == table.Date {
		f.remarks = append(f.remarks, typeset(in.Name)+" is in days since 1 January 1970.")
	}
	if in.Levels == nil {
		value := symbolic(name, func(raw []float64) float64 { return raw[i] })
		if w := in.Warp; w != nil {
			value = f.define(fmt.Sprintf("u_{%d}", i+1),
				f.apply(`\operatorname{asinh}`, "", math.Asinh, value.plus(sum{constant: w.Centre}, -1).times(1/w.Width)))
		}
		x = append(x, value.plus(sum{constant: in.Mean}, -1).times(1/in.Scale))
		f.remarks = append(f.remarks, fmt.Sprintf("A missing %s counts as $%s$.", typeset(in.Name), f.number(in.Restore(0))))
	}
	var shares []string
	for _, level := range in.FeatureLevels() {
		indicator := symbolic("["+name+" = "+upright(in.Levels[level])+"]", func(raw []float64) float64 {
			if raw[i] == float64(level) {
				return 1
			}
			return 0
		})
		x = append(x, indicator.plus(sum{constant: in.Shares[level]}, -1).times(1/in.Scale))
		shares = append(shares, fmt.Sprintf("$%s = %s$", indicator.terms[0].text, f.number(in.Shares[level])))
	}
	if shares != nil {
		f.remarks = append(f.remarks, fmt.Sprintf("If %s is missing or new, %s.", typeset(in.Name), strings.Join(shares, ", ")))
	}
	if in.FlagsGaps {
		x = append(x, symbolic("["+upright(in.Name+" is missing")+"]", func([]float64) float64 { return 0 }))
	}
	return x
}

func (f *latexDocument) onSphere(s *models.Sphere, x []sum) []sum {
	if s == nil {
		return x
	}
	var squares sum
	for j := range x {
		if s.Map != models.Normalise {
			x[j] = x[j].times(1 / s.Radius)
		}
		x[j] = f.define(fmt.Sprintf("z_{%d}", j+1), x[j])
		squares = squares.plus(f.apply("", "^2", square, x[j]), 1)
	}
	switch {
	case s.Map == models.Normalise:
		f.rescale(x, f.apply("", "^{-1/2}", func(v float64) float64 { return 1 / math.Sqrt(v) }, squares))
	case s.Clamp:
		f.rescale(x, f.apply(`\max\{1, `, `\}^{-1/2}`, func(v float64) float64 { return 1 / math.Sqrt(max(v, 1)) }, squares))
	}
	if s.Map != models.Lift {
		return x
	}
	root := func(v float64) float64 { return math.Sqrt(max(v, 0)) }
	f.remarks = append(f.remarks, `$(\cdot)_+$ is 0 for a negative number.`)
	return append(x, f.define("z_0", f.apply("", "_+^{1/2}", root, sum{constant: 1}.plus(squares, -1))))
}

// rescale defines the factor q, and multiplies each feature by it.
func (f *latexDocument) rescale(x []sum, factor sum) {
	q := f.define("q", factor)
	for j := range x {
		x[j] = f.define(fmt.Sprintf("y_{%d}", j+1), f.multiply(q, x[j]))
	}
}

func (f *latexDocument) document(e request) string {
	m := e.Model
	remarks := []string{`Here $\sigma(z) = 1/(1 + e^{-z})$, and $[\ldots]$ is 1 if it holds and 0 if not.`}
	switch levels := m.Target.Levels; {
	case len(levels) == 2:
		remarks = append(remarks, fmt.Sprintf(`The probability of %s is $\sigma(s)$.`, typeset(levels[1])))
	case levels != nil:
		remarks = append(remarks, `The probability of class $c$ is $e^{s_c} / \sum_k e^{s_k}$.`)
	case m.Target.Unit != "":
		remarks = append(remarks, fmt.Sprintf("%s is in %s.", typeset(m.Target.Name), typeset(m.Target.Unit)))
	}
	if len(m.Reading.Missing) > 0 {
		remarks = append(remarks, fmt.Sprintf("In the table, a missing value may be written as %s.",
			typeset(strings.Join(m.Reading.Missing, " or "))))
	}
	numbering := "The units have the numbers that they have on the run's pages."
	if e.unitOrder == nil {
		numbering = "The units are numbered in the order of the model file. A run's pages, and its own export, " +
			"number them by their share."
	}
	title := `A network exported by Basis Lab. It needs \usepackage{amsmath}.`
	e.Header = slices.Concat([]string{title}, e.Header, []string{numbering})
	equations := strings.Join(append(f.head, f.equations...), " \\\\\n")
	prose := strings.Join(append(remarks, f.remarks...), "\n")
	body := "{\\allowdisplaybreaks\n\\begin{align*}\n" + equations + "\n\\end{align*}}%\n" + prose + "\n"
	if strings.Contains(body, unicodeCommand) {
		body = unicodeDefinition + body
	}
	return e.comment("%") + body
}
