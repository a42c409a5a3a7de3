package export

import (
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/onnx"
	"basislab/models/table"
	"basislab/models/unit"
)

// graph is a model being written as ONNX. Tensors have a row for each case.
// It keeps to the operators that onnxruntime has in double precision.
type graph struct{ onnx.Builder }

// writeONNX writes a graph with one input for each column, and the outputs prediction and, for classes, probabilities.
func writeONNX(e request) ([]byte, error) {
	m := e.Model
	g := &graph{onnx.Builder{Opset: 17, Doc: strings.Join(e.Header, "\n")}}
	var features, units []string
	for _, in := range m.Inputs {
		features = append(features, g.features(m, in)...)
	}
	x := g.onSphere(m.Sphere, g.join(features))
	for _, b := range m.Network.Blocks {
		units = append(units, g.expression(b.Kind.Formula(), b, x, false))
	}
	n := m.Network
	scores := g.Op("MatMul", g.join(units), g.matrix(n.Weights.Transposed()))
	if n.Bias != nil {
		scores = g.Op("Add", scores, g.Doubles(n.Bias, len(n.Bias)))
	}
	if m.Classifies() {
		g.classify(m, scores)
		return g.File(), nil
	}
	terms := []string{g.Op("Mul", scores, g.Scalar(m.Target.Scale)), g.Scalar(m.Target.Mean)}
	g.Add(onnx.Node{Op: "Add", Operands: terms, Result: g.Output("prediction", onnx.Double, 0, 1)})
	return g.File(), nil
}

func (g *graph) classify(m *models.Model, scores string) {
	if m.Network.Outputs() == 1 {
		scores = g.Op("Mul", scores, g.Doubles([]float64{0, 1}, 2))
	}
	classes := m.Target.Levels
	g.Add(onnx.Node{
		Op: "LabelEncoder", Domain: onnx.MachineLearning,
		Operands: []string{g.OpWith("ArgMax", onnx.Int("axis", 1), scores)},
		Attributes: []onnx.Attribute{onnx.Ints("keys_int64s", dense.Indices(len(classes))...),
			onnx.Texts("values_strings", classes...)},
		Result: g.Output("prediction", onnx.String, 0, 1),
	})
	g.Add(onnx.Node{Op: "Softmax", Operands: []string{scores}, Result: g.Output("probabilities", onnx.Double, 0, len(classes))})
}

func (g *graph) matrix(m dense.Matrix) string { return g.Doubles(m.Clone().Data, m.Rows, m.Cols) }
func (g *graph) join(parts []string) string   { return g.OpWith("Concat", onnx.Int("axis", 1), parts...) }

func (g *graph) features(m *models.Model, in models.Input) []string {
	name := in.Name
	if name == "prediction" || name == "probabilities" {
		name = "input_" + name
	}
	if in.Levels != nil {
		return []string{g.levelFeatures(m, in, g.Input(name, onnx.String, 0, 1))}
	}
	raw := g.Input(name, onnx.Double, 0, 1)
	present := g.Op("Equal", raw, raw) // NaN alone differs from itself
	if in.Type == table.Number {
		for _, mark := range m.Reading.MissingNumbers() {
			present = g.Op("And", present, g.Op("Not", g.Op("Equal", raw, g.Scalar(mark))))
		}
	}
	standardised := g.Op("Div", g.Op("Sub", g.warp(in.Warp, raw), g.Scalar(in.Mean)), g.Scalar(in.Scale))
	parts := []string{g.Op("Where", present, standardised, g.Scalar(0))}
	if in.FlagsGaps {
		parts = append(parts, g.Op("Where", present, g.Scalar(0), g.Scalar(1)))
	}
	return parts
}

// warp spells out asinh u = sign(u)·ln(|u| + √(u² + 1)).
func (g *graph) warp(w *models.Warp, x string) string {
	if w == nil {
		return x
	}
	u := g.Op("Div", g.Op("Sub", x, g.Scalar(w.Centre)), g.Scalar(w.Width))
	root := g.Op("Sqrt", g.Op("Add", g.Op("Mul", u, u), g.Scalar(1)))
	return g.Op("Mul", g.Op("Sign", u), g.Op("Log", g.Op("Add", g.Op("Abs", u), root)))
}

func (g *graph) onSphere(s *models.Sphere, x string) string {
	if s == nil {
		return x
	}
	squares := func(x string) string { return g.Op("ReduceSum", g.Op("Mul", x, x), g.Indices(1)) }
	if s.Map == models.Normalise {
		return g.Op("Div", x, g.Op("Max", g.Op("Sqrt", squares(x)), g.Scalar(1e-300)))
	}
	x = g.Op("Div", x, g.Scalar(s.Radius))
	square := squares(x)
	if s.Clamp {
		x = g.Op("Div", x, g.Op("Max", g.Op("Sqrt", square), g.Scalar(1)))
	}
	if s.Map == models.Lift {
		x = g.join([]string{x, g.Op("Sqrt", g.Op("Max", g.Op("Sub", g.Scalar(1), square), g.Scalar(0)))})
	}
	return x
}

var onnxOperators = map[formula.Op]string{
	formula.OpExp: "Exp", formula.OpLog: "Log", formula.OpSine: "Sin", formula.OpShare: "Softmax",
	formula.OpAdd: "Add", formula.OpSub: "Sub", formula.OpMul: "Mul",
}

// expression gives cases × units or, inside a sum, cases × units × features.
func (g *graph) expression(e formula.Expr, b unit.Block, x string, inSum bool) string {
	arg := func(i int) string { return g.expression(e.Args[i], b, x, inSum) }
	switch e.Op {
	case formula.OpConstant:
		return g.Scalar(e.Value)
	case formula.OpFeature:
		return g.Op("Unsqueeze", x, g.Indices(1))
	case formula.OpParam:
		_, values := b.FieldNamed(e.Name)
		if inSum {
			return g.matrix(values)
		}
		return g.Doubles(values.Data, values.Rows)
	case formula.OpSumInputs:
		if param, ok := e.Product(); ok {
			_, values := b.FieldNamed(param)
			return g.Op("MatMul", x, g.matrix(values.Transposed()))
		}
		return g.OpWith("ReduceSum", onnx.Int("keepdims", 0), g.expression(e.Args[0], b, x, true), g.Indices(-1))
	case formula.OpSquare:
		base := arg(0)
		return g.Op("Mul", base, base)
	case formula.OpExp, formula.OpLog, formula.OpSine, formula.OpShare:
		return g.Op(onnxOperators[e.Op], arg(0))
	case formula.OpMix:
		_, values := b.FieldNamed(e.Name)
		return g.Op("MatMul", arg(0), g.matrix(values.Transposed()))
	case formula.OpLogistic: // spelled out, to keep the relative precision of the far tail
		return g.Op("Div", g.Scalar(1), g.Op("Add", g.Scalar(1), g.Op("Exp", g.Op("Neg", arg(0)))))
	}
	return g.Op(onnxOperators[e.Op], arg(0), arg(1))
}
