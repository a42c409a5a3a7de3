package exchange

import (
	"math"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// writeONNX writes a graph with one input for each column, and the outputs
// prediction and, for classes, probabilities. Tensors have a row for each case.
// It keeps to the operators that onnxruntime has in double precision.
func writeONNX(m *models.Model) ([]byte, error) {
	g := new(graph)
	var features, units []string
	for _, in := range m.Inputs {
		features = append(features, g.features(in)...)
	}
	x := g.onSphere(m.Sphere, g.join(features))
	for _, b := range m.Network.Blocks {
		units = append(units, g.expression(b.Kind.Formula(), b, x, false))
	}
	n := m.Network
	scores := g.op("MatMul", g.join(units), g.matrix(n.Weights.Transposed()))
	if n.Bias != nil {
		scores = g.op("Add", scores, g.doubles(n.Bias, len(n.Bias)))
	}
	if !m.Classifies() {
		g.node(g.declare(graphOutput, "prediction", onnxDouble, 1), "Add", "", []string{g.op("Mul", scores, g.scalar(m.Target.Scale)), g.scalar(m.Target.Mean)})
		return g.file(), nil
	}
	if n.Outputs() == 1 {
		scores = g.op("Mul", scores, g.doubles([]float64{0, 1}, 2))
	}
	classes := len(m.Target.Levels)
	g.node(g.declare(graphOutput, "prediction", onnxString, 1), "LabelEncoder", machineLearning, []string{g.opWith("ArgMax", intNamed("axis", 1), scores)},
		newAttribute("keys_int64s", intsAttribute).integers(attrInts, dense.Indices(classes)...), newAttribute("values_strings", stringsAttribute).texts(attrStrings, m.Target.Levels...))
	g.node(g.declare(graphOutput, "probabilities", onnxDouble, classes), "Softmax", "", []string{scores})
	return g.file(), nil
}

func (g *graph) matrix(m dense.Matrix) string { return g.doubles(m.Clone().Data, m.Rows, m.Cols) }
func (g *graph) join(parts []string) string   { return g.opWith("Concat", intNamed("axis", 1), parts...) }

func (g *graph) features(in models.Input) []string {
	name := in.Name
	if name == "prediction" || name == "probabilities" {
		name = "input_" + name
	}
	if in.Levels != nil {
		return []string{g.levelFeatures(in, g.declare(graphInput, name, onnxString, 1))}
	}
	raw := g.declare(graphInput, name, onnxDouble, 1)
	present, value := g.op("Equal", raw, raw), raw
	if w := in.Warp; w != nil { // asinh u = sign(u)·ln(|u| + √(u² + 1))
		u := g.op("Div", g.op("Sub", raw, g.scalar(w.Centre)), g.scalar(w.Width))
		value = g.op("Mul", g.op("Sign", u), g.op("Log", g.op("Add", g.op("Abs", u), g.op("Sqrt", g.op("Add", g.op("Mul", u, u), g.scalar(1))))))
	}
	parts := []string{g.op("Where", present, g.op("Div", g.op("Sub", value, g.scalar(in.Mean)), g.scalar(in.Scale)), g.scalar(0))}
	if in.FlagsGaps {
		parts = append(parts, g.op("Where", present, g.scalar(0), g.scalar(1)))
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
	row := g.node(g.fresh(), "LabelEncoder", machineLearning, []string{g.op("Squeeze", text, g.indices(1))}, intNamed("default_int64", gap+1),
		newAttribute("keys_strings", stringsAttribute).texts(attrStrings, keys...), newAttribute("values_int64s", intsAttribute).integers(attrInts, rows...))
	return g.op("Gather", g.matrix(models.Inputs{in}.Features(dense.FromRows(append(raw, math.NaN(), models.NewLevel))).Transposed()), row)
}

func (g *graph) onSphere(s *models.Sphere, x string) string {
	if s == nil {
		return x
	}
	squares := func(x string) string { return g.op("ReduceSum", g.op("Mul", x, x), g.indices(1)) }
	if s.Map == models.Normalise {
		return g.op("Div", x, g.op("Max", g.op("Sqrt", squares(x)), g.scalar(1e-300)))
	}
	if x = g.op("Div", x, g.scalar(s.Radius)); s.Map == models.Lift {
		x = g.join([]string{x, g.op("Sqrt", g.op("Max", g.op("Sub", g.scalar(1), squares(x)), g.scalar(0)))})
	}
	return x
}

// expression gives cases × units or, inside a sum, cases × units × features.
func (g *graph) expression(e models.Expr, b models.Block, x string, inSum bool) string {
	arg := func(i int) string { return g.expression(e.Args[i], b, x, inSum) }
	switch e.Op {
	case models.OpConstant:
		return g.scalar(e.Value)
	case models.OpFeature:
		return g.op("Unsqueeze", x, g.indices(1))
	case models.OpParam:
		_, values := b.FieldNamed(e.Name)
		if inSum {
			return g.matrix(values)
		}
		return g.doubles(values.Data, values.Rows)
	case models.OpSumInputs:
		if param, ok := e.Product(); ok {
			_, values := b.FieldNamed(param)
			return g.op("MatMul", x, g.matrix(values.Transposed()))
		}
		return g.opWith("ReduceSum", intNamed("keepdims", 0), g.expression(e.Args[0], b, x, true), g.indices(-1))
	case models.OpSquare:
		base := arg(0)
		return g.op("Mul", base, base)
	case models.OpExp, models.OpLog, models.OpSine, models.OpShare:
		return g.op(map[models.Op]string{models.OpExp: "Exp", models.OpLog: "Log", models.OpSine: "Sin", models.OpShare: "Softmax"}[e.Op], arg(0))
	case models.OpMix:
		_, values := b.FieldNamed(e.Name)
		return g.op("MatMul", arg(0), g.matrix(values.Transposed()))
	case models.OpLogistic: // spelled out, to keep the relative precision of the far tail
		return g.op("Div", g.scalar(1), g.op("Add", g.scalar(1), g.op("Exp", g.op("Neg", arg(0)))))
	}
	return g.op(map[models.Op]string{models.OpAdd: "Add", models.OpSub: "Sub", models.OpMul: "Mul"}[e.Op], arg(0), arg(1))
}
