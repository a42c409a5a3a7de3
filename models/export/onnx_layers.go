package export

// This file writes a model's layers as ONNX.

import (
	"fmt"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/onnx"
	"basislab/models/unit"
)

// layer returns a layer's outputs.
func (g *graph) layer(l models.Layer, x string) string {
	features := g.affine(l.Projection, x)
	for _, step := range sphereSteps(l.Sphere) {
		features = g.sphereStep(step, features)
	}
	outputs := g.affine(readout(l.Network), g.units(l.Network, features))
	if l.Skip == nil {
		return outputs
	}
	return g.Op("Add", outputs, g.affine(l.Skip, x))
}

// affine applies a map. A nil one leaves x as it is.
func (g *graph) affine(a *models.Affine, x string) string {
	if a == nil {
		return x
	}
	y := g.product(a.Weights, x)
	if hasBias(a) {
		y = g.Op("Add", y, g.Doubles(a.Bias, len(a.Bias)))
	}
	return y
}

// product multiplies each case by a matrix of outputs × inputs.
func (g *graph) product(weights dense.Matrix, x string) string {
	if weights.IsIdentity() {
		return x
	}
	return g.Op("MatMul", x, g.matrix(weights.Transposed()))
}

func (g *graph) sphereStep(step sphereStep, x string) string {
	switch step.action {
	case subtractMean:
		return g.Op("Sub", x, g.mean(x))
	case divideByNumber:
		return g.over(x, step.number)
	case divideByLength:
		length := g.Op("Sqrt", g.squaredLength(x))
		return g.Op("Div", x, g.Op("Max", length, g.Scalar(step.number)))
	case divideByRoot:
		return g.Op("Div", x, g.Op("Sqrt", g.plus(g.squaredLength(x), step.number)))
	}
	remainder := g.Op("Sub", g.Scalar(1), g.squaredLength(x))
	return g.join([]string{x, g.Op("Sqrt", g.relu(remainder))})
}

// mean avoids ReduceMean, whose axes are an attribute in one of the two opsets and an operand in the other.
func (g *graph) mean(x string) string {
	features := g.OpWith("Shape", onnx.Int("start", 1), x)
	return g.Op("Div", g.Op("ReduceSum", x, g.Indices(1)), g.OpWith("Cast", onnx.Int("to", int(onnx.Double)), features))
}

func (g *graph) squaredLength(x string) string { return g.Op("ReduceSum", g.square(x), g.Indices(1)) }

// units returns the values of a network's units, as cases × units.
func (g *graph) units(n models.Network, x string) string {
	if len(n.Blocks) == 0 {
		return g.Op("Slice", x, g.Indices(0), g.Indices(0), g.Indices(1)) // from 0 to 0 along the features
	}
	var blocks []string
	for _, b := range n.Blocks {
		blocks = append(blocks, g.newBlockWriter(b, x).expression(b.Kind.Formula()))
	}
	return g.join(blocks)
}

// blockWriter writes the formula of a block's units. It gives cases × units or, inside a sum, cases × units × features.
type blockWriter struct {
	*graph
	block unit.Block
	x     string
	inSum bool
	// written holds the tensor of each part so far, so that a formula that repeats one stores its weights once.
	written map[string]string
}

func (g *graph) newBlockWriter(b unit.Block, x string) *blockWriter {
	return &blockWriter{graph: g, block: b, x: x, written: map[string]string{}}
}

func (w *blockWriter) expression(e formula.Expr) string {
	key := fmt.Sprint(e)
	if w.written[key] == "" {
		w.written[key] = w.newExpression(e)
	}
	return w.written[key]
}

var onnxOperators = map[formula.Op]string{
	formula.OpExp: "Exp", formula.OpLog: "Log", formula.OpSine: "Sin", formula.OpTanh: "Tanh", formula.OpShare: "Softmax",
	formula.OpAdd: "Add", formula.OpSub: "Sub", formula.OpMul: "Mul",
}

func (w *blockWriter) newExpression(e formula.Expr) string {
	switch e.Op {
	case formula.OpConstant:
		return w.Scalar(e.Value)
	case formula.OpFeature:
		return w.Op("Unsqueeze", w.x, w.Indices(1))
	case formula.OpParam:
		values := w.field(e.Name)
		if w.inSum {
			return w.matrix(values)
		}
		return w.Doubles(values.Data, values.Rows)
	case formula.OpSumInputs:
		return w.sum(e)
	}
	var args []string
	for _, arg := range e.Args {
		args = append(args, w.expression(arg))
	}
	if f, ok := definitionOf(e.Op); ok {
		return f.onnx(w.graph, args[0])
	}
	switch e.Op {
	case formula.OpSquare:
		return w.square(args[0])
	case formula.OpMix:
		return w.product(w.field(e.Name), args[0])
	case formula.OpLogistic:
		return w.logistic(1, args[0])
	}
	return w.Op(onnxOperators[e.Op], args...)
}

func (w *blockWriter) field(name string) dense.Matrix {
	_, values := w.block.FieldNamed(name)
	return values
}

// termsAtOnce bounds units × features in a sum that is no matrix product. Its terms then take 32 kB for each case.
const termsAtOnce = 4096

// sum writes a sum over the features.
func (w *blockWriter) sum(e formula.Expr) string {
	if param, ok := e.Product(); ok {
		return w.product(w.field(param), w.x)
	}
	if param, ok := squaredLengthOf(e); ok {
		squares := w.field(param).Transposed().ColumnSquares()
		return w.Doubles(squares, len(squares))
	}
	isOwnField := func(node formula.Expr) bool {
		return node.Op == formula.OpParam && !fieldOf(w.block.Kind, node.Name).Shared
	}
	if !contains(e, isOwnField) {
		return w.sumFor(w.block, e.Args[0])
	}
	var parts []string
	for units := range slices.Chunk(dense.Indices(w.block.Units), max(termsAtOnce/w.block.Inputs, 1)) {
		parts = append(parts, w.sumFor(w.block.Select(units), e.Args[0]))
	}
	return w.join(parts)
}

// sumFor adds up a term over the features, for some of the block's units.
func (w *blockWriter) sumFor(units unit.Block, term formula.Expr) string {
	inner := w.newBlockWriter(units, w.x)
	inner.inSum = true
	return w.OpWith("ReduceSum", onnx.Int("keepdims", 0), inner.expression(term), w.Indices(-1))
}
