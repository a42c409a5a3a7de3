package exchange

import (
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/onnx"
	"basislab/models/table"
	"math"
	"slices"
)

// graph is a model being written as ONNX. Tensors have a row for each case.
// It keeps to the operators that onnxruntime has in double precision.
type graph struct{ onnx.Builder }

// writeONNX writes a graph with one input for each column, and the outputs prediction and, for classes, probabilities.
func writeONNX(m *models.Model) ([]byte, error) {
	g := &graph{onnx.Builder{Opset: 17}}
	var features, units []string
	for _, in := range m.Inputs {
		features = append(features, g.features(in)...)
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
		Operands:   []string{g.OpWith("ArgMax", onnx.Int("axis", 1), scores)},
		Attributes: []onnx.Attribute{onnx.Ints("keys_int64s", dense.Indices(len(classes))...), onnx.Texts("values_strings", classes...)},
		Result:     g.Output("prediction", onnx.String, 0, 1),
	})
	g.Add(onnx.Node{Op: "Softmax", Operands: []string{scores}, Result: g.Output("probabilities", onnx.Double, 0, len(classes))})
}

func (g *graph) matrix(m dense.Matrix) string { return g.Doubles(m.Clone().Data, m.Rows, m.Cols) }
func (g *graph) join(parts []string) string   { return g.OpWith("Concat", onnx.Int("axis", 1), parts...) }

func (g *graph) features(in models.Input) []string {
	name := in.Name
	if name == "prediction" || name == "probabilities" {
		name = "input_" + name
	}
	if in.Levels != nil {
		return []string{g.levelFeatures(in, g.Input(name, onnx.String, 0, 1))}
	}
	raw := g.Input(name, onnx.Double, 0, 1)
	present, value := g.Op("Equal", raw, raw), raw
	if w := in.Warp; w != nil { // asinh u = sign(u)·ln(|u| + √(u² + 1))
		u := g.Op("Div", g.Op("Sub", raw, g.Scalar(w.Centre)), g.Scalar(w.Width))
		value = g.Op("Mul", g.Op("Sign", u), g.Op("Log", g.Op("Add", g.Op("Abs", u), g.Op("Sqrt", g.Op("Add", g.Op("Mul", u, u), g.Scalar(1))))))
	}
	parts := []string{g.Op("Where", present, g.Op("Div", g.Op("Sub", value, g.Scalar(in.Mean)), g.Scalar(in.Scale)), g.Scalar(0))}
	if in.FlagsGaps {
		parts = append(parts, g.Op("Where", present, g.Scalar(0), g.Scalar(1)))
	}
	return parts
}

// levelFeatures looks a string up in a table with a row for each level, one for a gap, and one for a new level.
func (g *graph) levelFeatures(in models.Input, text string) string {
	keys, rows, gap := slices.Clone(in.Levels), dense.Indices(len(in.Levels)), len(in.Levels)
	raw := make([]float64, gap, gap+2)
	for level := range raw {
		raw[level] = float64(level)
	}
	for _, mark := range table.MissingMarks() {
		if !slices.Contains(keys, mark) {
			keys, rows = append(keys, mark), append(rows, gap)
		}
	}
	row := g.Add(onnx.Node{
		Op: "LabelEncoder", Domain: onnx.MachineLearning, Operands: []string{g.Op("Squeeze", text, g.Indices(1))},
		Attributes: []onnx.Attribute{onnx.Int("default_int64", gap+1), onnx.Texts("keys_strings", keys...), onnx.Ints("values_int64s", rows...)},
	})
	return g.Op("Gather", g.matrix(models.Inputs{in}.Features(dense.FromRows(append(raw, math.NaN(), models.NewLevel))).Transposed()), row)
}

func (g *graph) onSphere(s *models.Sphere, x string) string {
	if s == nil {
		return x
	}
	squares := func(x string) string { return g.Op("ReduceSum", g.Op("Mul", x, x), g.Indices(1)) }
	if s.Map == models.Normalise {
		return g.Op("Div", x, g.Op("Max", g.Op("Sqrt", squares(x)), g.Scalar(1e-300)))
	}
	if x = g.Op("Div", x, g.Scalar(s.Radius)); s.Map == models.Lift {
		x = g.join([]string{x, g.Op("Sqrt", g.Op("Max", g.Op("Sub", g.Scalar(1), squares(x)), g.Scalar(0)))})
	}
	return x
}

// expression gives cases × units or, inside a sum, cases × units × features.
func (g *graph) expression(e models.Expr, b models.Block, x string, inSum bool) string {
	arg := func(i int) string { return g.expression(e.Args[i], b, x, inSum) }
	switch e.Op {
	case models.OpConstant:
		return g.Scalar(e.Value)
	case models.OpFeature:
		return g.Op("Unsqueeze", x, g.Indices(1))
	case models.OpParam:
		_, values := b.FieldNamed(e.Name)
		if inSum {
			return g.matrix(values)
		}
		return g.Doubles(values.Data, values.Rows)
	case models.OpSumInputs:
		if param, ok := e.Product(); ok {
			_, values := b.FieldNamed(param)
			return g.Op("MatMul", x, g.matrix(values.Transposed()))
		}
		return g.OpWith("ReduceSum", onnx.Int("keepdims", 0), g.expression(e.Args[0], b, x, true), g.Indices(-1))
	case models.OpSquare:
		base := arg(0)
		return g.Op("Mul", base, base)
	case models.OpExp, models.OpLog, models.OpSine, models.OpShare:
		return g.Op(map[models.Op]string{models.OpExp: "Exp", models.OpLog: "Log", models.OpSine: "Sin", models.OpShare: "Softmax"}[e.Op], arg(0))
	case models.OpMix:
		_, values := b.FieldNamed(e.Name)
		return g.Op("MatMul", arg(0), g.matrix(values.Transposed()))
	case models.OpLogistic: // spelled out, to keep the relative precision of the far tail
		return g.Op("Div", g.Scalar(1), g.Op("Add", g.Scalar(1), g.Op("Exp", g.Op("Neg", arg(0)))))
	}
	return g.Op(map[models.Op]string{models.OpAdd: "Add", models.OpSub: "Sub", models.OpMul: "Mul"}[e.Op], arg(0), arg(1))
}
