package export

import (
	"math"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/onnx"
	"basislab/models/table"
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
	var features []string
	for _, in := range m.Inputs {
		features = append(features, g.features(m, in)...)
	}
	x := g.join(features)
	for _, layer := range m.Layers() {
		x = g.layer(layer, x)
	}
	scores := g.addOffsets(m, x)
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

func (g *graph) square(x string) string                { return g.Op("Mul", x, x) }
func (g *graph) plus(x string, term float64) string    { return g.Op("Add", x, g.Scalar(term)) }
func (g *graph) times(x string, factor float64) string { return g.scale("Mul", x, factor) }
func (g *graph) over(x string, divisor float64) string { return g.scale("Div", x, divisor) }

// scale multiplies or divides. onnxruntime drops such a step if its number is 1 in single precision, as
// the deviation of a column that is already standardised may be. That number is applied in two exact steps.
func (g *graph) scale(op, x string, number float64) string {
	if number != 1 && float32(number) == 1 {
		return g.Op(op, g.Op(op, x, g.Scalar(2*number)), g.Scalar(0.5))
	}
	return g.Op(op, x, g.Scalar(number))
}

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
	return g.over(centred, scale)
}

// warp spells out asinh u = sign(u)·ln(|u| + √(u² + 1)).
func (g *graph) warp(w *models.Warp, x string) string {
	if w == nil {
		return x
	}
	u := g.standardise(x, w.Centre, w.Width)
	root := g.Op("Sqrt", g.plus(g.square(u), 1))
	sign := g.Op("Sign", u)
	logarithm := g.Op("Log", g.Op("Add", g.Op("Abs", u), root))
	return g.Op("Mul", sign, logarithm)
}
