package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"basislab/models"
	"basislab/models/dense"
)

// mostDigits is all that a float64 is sure to hold.
const mostDigits = 15

// writeLaTeX writes the model as amsmath equations, with about the fewest significant digits
// with which the formula as printed gives the model's answers across the inputs' ranges.
func writeLaTeX(r request) ([]byte, error) {
	const (
		leastDigits = 4
		singleSteps = 8 // from so many digits on, each try adds two
		probeRows   = 40
	)
	if err := checkPrintable(r.Model); err != nil {
		return nil, err
	}
	probes := r.Inputs.SyntheticRows(probeRows)
	scores := r.Scores(probes)
	for digits := leastDigits; ; digits += 1 + digits/singleSteps {
		q := newEquations(r.Model, r.unitOrder, digits)
		if digits >= mostDigits || q.gives(r.Target, probes, scores) {
			return []byte(q.document(r)), nil
		}
	}
}

// gives reports whether the formula as printed has the model's scores, on some raw rows.
func (q *equations) gives(target models.Variable, raw, scores dense.Matrix) bool {
	const tolerance = 1e-3 // of the target's standard deviation on its link's scale, or of a larger score
	for r := range raw.Cols {
		row := raw.Col(r)
		for o, output := range q.outputs {
			score := scores.At(o, r)
			difference := math.Abs((output.value(row)-target.Mean)/target.Scale - score)
			if math.IsNaN(difference) || difference > tolerance*max(1, math.Abs(score)) {
				return false
			}
		}
	}
	return true
}

// document is the whole file: a comment, the equations and the remarks.
func (q *equations) document(r request) string {
	const title = `A network exported by Basis Lab. It needs \usepackage{amsmath}.`
	r.Header = slices.Concat([]string{title}, r.Header, []string{r.numbering()})

	prose := strings.Join(slices.Concat(modelRemarks(r.Model), q.remarks), "\n")
	body := aligned(slices.Concat(q.outputLines, q.definitions)) + aligned(q.numbers) + prose + "\n"
	if strings.Contains(body, unicodeCommand) {
		body = unicodeDefinition + body
	}
	return r.comment("%") + body
}

func (r request) numbering() string {
	switch {
	case !r.IsShallow():
		return "The layers and their units are in the order of the model file."
	case r.unitOrder == nil:
		return "The units are numbered in the order of the model file. " +
			"A run's pages, and its own export, number them by their share."
	}
	return "The units have the numbers that they have on the run's pages."
}

// aligned sets equations under one another. TeX holds a whole environment in memory, so a long list gets several.
func aligned(equations []string) string {
	const bytesPerEnvironment = 20_000
	var text strings.Builder
	for len(equations) > 0 {
		count, bytes := 0, 0
		for count < len(equations) && bytes < bytesPerEnvironment {
			bytes += len(equations[count])
			count++
		}
		lines := strings.Join(equations[:count], " \\\\\n")
		text.WriteString("{\\allowdisplaybreaks\n\\begin{align*}\n" + lines + "\n\\end{align*}}%\n")
		equations = equations[count:]
	}
	return text.String()
}

// modelRemarks explain the notation, the outputs and the marks for a gap.
func modelRemarks(m *models.Model) []string {
	remarks := []string{`Here $\sigma(z) = 1/(1 + e^{-z})$, and $[\ldots]$ is 1 if it holds and 0 if not.`}
	for _, f := range functionsOf(m) {
		remarks = append(remarks, fmt.Sprintf("$%s(z) = %s$.", f.symbol, f.meaning))
	}
	switch levels := m.Target.Levels; {
	case len(levels) == 2:
		remarks = append(remarks, fmt.Sprintf(`The probability of %s is $\sigma(s)$.`, typeset(levels[1])))
	case levels != nil:
		remarks = append(remarks, `The probability of class $c$ is $e^{s_c} / \sum_k e^{s_k}$.`)
	case m.Target.Unit != "":
		remarks = append(remarks, fmt.Sprintf("%s is in %s.", typeset(m.Target.Name), typeset(m.Target.Unit)))
	}
	remarks = slices.Concat(remarks, targetRemarks(m.Target), groupRemarks(m))
	if len(m.Reading.Missing) > 0 {
		marks := typeset(strings.Join(m.Reading.Missing, " or "))
		remarks = append(remarks, fmt.Sprintf("In the table, a missing value may be written as %s.", marks))
	}
	return remarks
}
