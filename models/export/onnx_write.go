package export

import (
	"math"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/onnx"
	"basislab/models/table"
	"basislab/models/unit"
)

// The versions of ONNX's operators that a graph declares.
const (
	usualOpset = 17
	// regexOpset is the first that has RegexFullMatch, which only a model with categories or groups needs.
	regexOpset = 20
)

// graph is a model being written as ONNX. Tensors have a row for each case.
// It keeps to the operators that onnxruntime has in double precision.
type graph struct{ onnx.Builder }

// writeONNX writes a graph with one input for each column, and the outputs prediction and, for classes, probabilities.
func writeONNX(r request) ([]byte, error) {
	m := r.Model
	g := &graph{Builder: onnx.Builder{Opset: usualOpset, Doc: strings.Join(r.Header, "\n")}}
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
	scores = g.addOffsets(m, scores)
	if m.Classifies() {
		g.classify(m, scores)
	} else {
		g.regress(m.Target, scores)
	}
	return g.File(), nil
}

// classify adds the outputs of a classifier.
func (g *graph) classify(m *models.Model, scores string) {
	if m.Network.Outputs() == 1 { // the one score is that of the second class, and the first has 0
		scores = g.Op("Mul", scores, g.Doubles([]float64{0, 1}, 2))
	}
	classes := m.Target.Levels
	g.Add(onnx.Node{
		Op:       "LabelEncoder",
		Domain:   onnx.MachineLearning,
		Operands: []string{g.OpWith("ArgMax", onnx.Int("axis", 1), scores)},
		Attributes: []onnx.Attribute{
			onnx.Ints("keys_int64s", dense.Indices(len(classes))...),
			onnx.Texts("values_strings", classes...),
		},
		Result: g.Output("prediction", onnx.String, 0, 1),
	})
	g.Add(onnx.Node{Op: "Softmax", Operands: []string{scores}, Result: g.Output("probabilities", onnx.Double, 0, len(classes))})
}

func (g *graph) matrix(m dense.Matrix) string { return g.Doubles(m.Clone().Data, m.Rows, m.Cols) }
func (g *graph) join(parts []string) string   { return g.OpWith("Concat", onnx.Int("axis", 1), parts...) }

// inputName keeps a column's name apart from those of the outputs.
func inputName(column string) string {
	if column == "prediction" || column == "probabilities" {
		return "input_" + column
	}
	return column
}

// features declares an input, and returns the tensors of its features.
func (g *graph) features(m *models.Model, in models.Input) []string {
	name := inputName(in.Name)
	if in.Levels != nil {
		input := g.Input(name, onnx.String, 0, 1)
		return []string{g.lookUp(levelTable{model: m, in: in, input: input, rows: featuresByLevel(in)})}
	}
	raw := g.Input(name, onnx.Double, 0, 1)
	present := g.Op("Equal", raw, raw) // NaN alone differs from itself
	if in.Type == table.Number {
		for _, mark := range m.Reading.MissingNumbers() {
			isMark := g.Op("Equal", raw, g.Scalar(mark))
			present = g.Op("And", present, g.Op("Not", isMark))
		}
	}
	standardised := g.standardise(g.warp(in.Warp, raw), in.Mean, in.Scale)
	parts := []string{g.Op("Where", present, standardised, g.Scalar(0))}
	for _, wave := range in.Waves() {
		parts = append(parts, g.Op("Where", present, g.waveFeature(wave, raw), g.Scalar(0)))
	}
	if in.FlagsGaps {
		parts = append(parts, g.Op("Where", present, g.Scalar(0), g.Scalar(1)))
	}
	return parts
}

// waveFeature takes a cosine as the sine of a quarter turn more, since only Sin has long been there in double precision.
func (g *graph) waveFeature(wave models.Wave, days string) string {
	angle := g.Op("Mul", days, g.Scalar(2*math.Pi/float64(wave.Cycle)))
	if wave.IsCosine {
		angle = g.Op("Add", angle, g.Scalar(math.Pi/2))
	}
	return g.Op("Div", g.Op("Sin", angle), g.Scalar(models.WaveScale))
}

// standardise is (x − centre)/scale.
func (g *graph) standardise(x string, centre, scale float64) string {
	centred := g.Op("Sub", x, g.Scalar(centre))
	return g.Op("Div", centred, g.Scalar(scale))
}

// warp spells out asinh u = sign(u)·ln(|u| + √(u² + 1)).
func (g *graph) warp(w *models.Warp, x string) string {
	if w == nil {
		return x
	}
	u := g.standardise(x, w.Centre, w.Width)
	square := g.Op("Mul", u, u)
	root := g.Op("Sqrt", g.Op("Add", square, g.Scalar(1)))
	sign := g.Op("Sign", u)
	logarithm := g.Op("Log", g.Op("Add", g.Op("Abs", u), root))
	return g.Op("Mul", sign, logarithm)
}

// onSphere applies a model's map to the sphere, if it has one.
func (g *graph) onSphere(s *models.Sphere, x string) string {
	const leastLength = 1e-300 // keeps a row of zeros from being divided by zero
	if s == nil {
		return x
	}
	if s.Map == models.Normalise {
		return g.divideByLength(x, g.squaredLength(x), leastLength)
	}
	x = g.Op("Div", x, g.Scalar(s.Radius))
	squaredLength := g.squaredLength(x)
	if s.Clamp {
		x = g.divideByLength(x, squaredLength, 1)
	}
	if s.Map == models.Lift {
		remainder := g.Op("Sub", g.Scalar(1), squaredLength)
		height := g.Op("Sqrt", g.Op("Max", remainder, g.Scalar(0)))
		x = g.join([]string{x, height})
	}
	return x
}

func (g *graph) squaredLength(x string) string {
	return g.Op("ReduceSum", g.Op("Mul", x, x), g.Indices(1))
}

// divideByLength is x / max(‖x‖, least).
func (g *graph) divideByLength(x, squaredLength string, least float64) string {
	length := g.Op("Sqrt", squaredLength)
	return g.Op("Div", x, g.Op("Max", length, g.Scalar(least)))
}

var onnxOperators = map[formula.Op]string{
	formula.OpExp: "Exp", formula.OpLog: "Log", formula.OpSine: "Sin", formula.OpShare: "Softmax",
	formula.OpAdd: "Add", formula.OpSub: "Sub", formula.OpMul: "Mul",
}

// expression writes the formula of a block's units. It gives cases × units or, inside a sum, cases × units × features.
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
		terms := g.expression(e.Args[0], b, x, true)
		return g.OpWith("ReduceSum", onnx.Int("keepdims", 0), terms, g.Indices(-1))
	case formula.OpSquare:
		base := arg(0)
		return g.Op("Mul", base, base)
	case formula.OpExp, formula.OpLog, formula.OpSine, formula.OpShare:
		return g.Op(onnxOperators[e.Op], arg(0))
	case formula.OpMix:
		_, values := b.FieldNamed(e.Name)
		return g.Op("MatMul", arg(0), g.matrix(values.Transposed()))
	case formula.OpLogistic:
		return g.logistic(1, arg(0))
	}
	return g.Op(onnxOperators[e.Op], arg(0), arg(1))
}

// logistic is height/(1 + exp(−z)). It is spelled out, to keep the relative precision of the far tail.
func (g *graph) logistic(height float64, z string) string {
	decay := g.Op("Exp", g.Op("Neg", z))
	return g.Op("Div", g.Scalar(height), g.Op("Add", g.Scalar(1), decay))
}
