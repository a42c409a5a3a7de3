package export

// This file writes the layers of a deep model as matrix equations, and then the numbers of their matrices.

import (
	"fmt"
	"slices"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// defineLayers returns the scores of a model that is not shallow. Their values come from the numbers as printed.
func (q *equations) defineLayers(m *models.Model, features []sum) []sum {
	for j := range features {
		features[j] = q.define(fmt.Sprintf(`h^{(0)}_{%d}`, j+1), features[j])
	}
	var printed []models.Layer
	for place, layer := range m.Layers() {
		printed = append(printed, q.roundLayer(layer))
		writer := layerWriter{equations: q, place: place}
		writer.write(layer)
	}
	q.remark(`Layer $\ell$ takes the vector $h^{(\ell)}$ to $h^{(\ell+1)}$, and $\phi^{(\ell)}$ holds its units.`)
	q.remark(`Functions, powers and $\odot$ act on each element, and a single number stands for a vector of its copies.`)

	scoresOf := onceARow(func(raw []float64) []float64 {
		x := dense.New(len(features), 1)
		for j, feature := range features {
			x.Data[j] = feature.evaluate(raw)
		}
		return models.Through(printed, x).Col(0)
	})
	scores := make([]sum, m.Network.Outputs())
	for o := range scores {
		name := fmt.Sprintf(`h^{(%d)}_{%d}`, len(printed), o+1)
		scores[o] = symbolic(name, func(raw []float64) float64 { return scoresOf(raw)[o] })
	}
	return scores
}

// roundLayer returns a layer with the numbers that a reader sees. Those of its sphere are printed in full.
func (p typesetter) roundLayer(l models.Layer) models.Layer {
	l.Projection = p.roundAffine(l.Projection)
	l.Skip = p.roundAffine(l.Skip)
	outputs := p.roundAffine(readout(l.Network))
	l.Network.Weights = outputs.Weights
	l.Network.Bias = outputs.Bias
	l.Network.Blocks = slices.Clone(l.Network.Blocks)
	for i, b := range l.Network.Blocks {
		l.Network.Blocks[i].Params = p.roundEach(b.Params)
	}
	return l
}

func (p typesetter) roundAffine(a *models.Affine) *models.Affine {
	if a == nil {
		return nil
	}
	weights := dense.From(a.Weights.Rows, a.Weights.Cols, p.roundEach(a.Weights.Clone().Data))
	return &models.Affine{Weights: weights, Bias: p.roundEach(a.Bias)}
}

func (p typesetter) roundEach(values []float64) []float64 {
	rounded := slices.Clone(values)
	for i, v := range values {
		if v != 0 && v != 1 { // Most of an identity is zeros, and rounding is slow.
			rounded[i] = p.round(v)
		}
	}
	return rounded
}

// layerWriter writes the equations of one layer.
type layerWriter struct {
	*equations
	place int
}

// symbol marks a name as the layer's.
func (w layerWriter) symbol(name string) string { return fmt.Sprintf(`%s^{(%d)}`, name, w.place) }

func (w layerWriter) write(l models.Layer) {
	inputs := w.symbol("h")
	x := inputs
	if l.Projection != nil {
		x = w.equate(w.symbol(`\tilde{h}`), w.affine(l.Projection, "in", x))
	}
	for i, step := range sphereSteps(l.Sphere) {
		x = w.equate(w.symbol(sphereLetters[i]), sphereEquation(step, x))
	}
	outputs := w.affine(readout(l.Network), "out", w.units(l.Network.Blocks, x))
	if l.Skip != nil {
		outputs += " + " + w.affine(l.Skip, "skip", inputs)
	}
	w.equate(fmt.Sprintf(`h^{(%d)}`, w.place+1), outputs)
}

// sphereLetters name the results of the steps of a map to the sphere.
var sphereLetters = []string{"u", `\hat{u}`, `\tilde{u}`}

func sphereEquation(step sphereStep, x string) string {
	length := `\lVert ` + x + `\rVert`
	switch {
	case step.action == subtractMean:
		return x + ` - \operatorname{mean}(` + x + `)`
	case step.action == appendCoordinate:
		return `\bigl(` + x + `,\ \sqrt{\max(0, 1 - ` + length + `^2)}\bigr)`
	case step.action == divideByNumber:
		return x + ` / ` + exactNumber(step.number)
	case step.number == leastLength:
		return x + ` / ` + length
	case step.action == divideByLength:
		return x + ` / \max(` + length + `, ` + exactNumber(step.number) + `)`
	}
	return x + ` \big/ \sqrt{` + length + `^2 + ` + exactNumber(step.number) + `}`
}

// affine applies a map to an operand. role is the subscript of its matrix and its bias.
func (w layerWriter) affine(a *models.Affine, role, operand string) string {
	subscript := `_{\text{` + role + `}}`
	text := operand
	if a.Weights.Cols > 0 {
		text = w.product(w.symbol("W"+subscript), a.Weights, operand)
	}
	if hasBias(a) {
		text += " + " + w.listVector(w.symbol("b"+subscript), a.Bias)
	}
	return text
}

func (w layerWriter) product(name string, m dense.Matrix, operand string) string {
	if m.IsIdentity() {
		return operand
	}
	return w.listMatrix(name, m) + `\,` + operand
}

// units defines the vector of a layer's units, and returns its name.
func (w layerWriter) units(blocks []unit.Block, x string) string {
	if len(blocks) == 0 {
		return "0"
	}
	name := w.symbol(`\phi`)
	first := 0
	for i, b := range blocks {
		label := fmt.Sprint(w.place)
		part := name
		if len(blocks) > 1 {
			label = fmt.Sprint(w.place, ",", i+1)
			part += `_{` + span(first, first+b.Units) + `}`
		}
		writer := vectorWriter{layerWriter: w, block: b, label: label, x: x, named: map[string]string{}}
		w.equate(part, writer.expression(b.Kind.Formula(), "j"))
		first += b.Units
	}
	return name
}

// span writes the indices [from, to), counted from 1.
func span(from, to int) string {
	if to == from+1 {
		return fmt.Sprint(to)
	}
	return fmt.Sprint(from+1, ":", to)
}

// A matrix cannot break over lines or pages, so a large one is printed in parts.
const (
	mostMatrixRows = 16
	// matrixWidth is about how many characters fit beside the left side, and cellGap how many stand between two numbers.
	matrixWidth = 48
	cellGap     = 2
)

// cellsInLine is how many of some numbers fit side by side.
func (p typesetter) cellsInLine(values []float64) int {
	widest := 0
	for _, v := range values {
		widest = max(widest, printedWidth(p.number(v)))
	}
	return matrixWidth / (widest + cellGap)
}

// listMatrix adds a matrix's numbers to the end of the equations, unless they are there, and returns its name.
func (q *equations) listMatrix(name string, m dense.Matrix) string {
	if q.listed[name] {
		return name
	}
	q.listed[name] = true
	mostCols := q.cellsInLine(m.Clone().Data)
	for top := 0; top < m.Rows; top += mostMatrixRows {
		bottom := min(top+mostMatrixRows, m.Rows)
		for left := 0; left < m.Cols; left += mostCols {
			right := min(left+mostCols, m.Cols)
			part := name
			if m.Rows > mostMatrixRows || m.Cols > mostCols {
				part = fmt.Sprintf(`\bigl[%s\bigr]_{%s,\,%s}`, name, span(top, bottom), span(left, right))
			}
			q.numbers = append(q.numbers, part+" &= "+q.array(m.RowRange(top, bottom).ColRange(left, right)))
		}
	}
	return name
}

func (q *equations) array(m dense.Matrix) string {
	var rows []string
	for _, row := range m.RowSlices() {
		var cells []string
		for _, v := range row {
			cells = append(cells, q.number(v))
		}
		rows = append(rows, strings.Join(cells, " & "))
	}
	body := "\n  " + strings.Join(rows, " \\\\\n  ") + "\n"
	return `\left[\begin{array}{` + strings.Repeat("r", m.Cols) + "}" + body + `\end{array}\right]`
}

// listVector is [equations.listMatrix] for a vector, which is written across the page.
func (q *equations) listVector(name string, values []float64) string {
	if q.listed[name] {
		return name
	}
	q.listed[name] = true
	var lines []string
	for chunk := range slices.Chunk(values, q.cellsInLine(values)) {
		var cells []string
		for _, v := range chunk {
			cells = append(cells, "{"+q.number(v)+"}")
		}
		lines = append(lines, strings.Join(cells, `,\ `))
	}
	q.numbers = append(q.numbers, name+" &= ("+strings.Join(lines, ","+continuedLine)+")")
	return name
}
