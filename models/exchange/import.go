package exchange

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// Imported is the recipe's name in a model that another program trained.
const Imported = "imported"

// MaxNetworkBytes bounds a network's file.
const MaxNetworkBytes = 50 << 20

// Snippets holds code that writes the plain JSON form, from scikit-learn, PyTorch and R's nnet.
//
//go:embed snippets
var Snippets embed.FS

// Import is a network that was read from a file.
type Import struct {
	Model *models.Model
	// Named says whether the file names its inputs. If not, they are x1, x2, ….
	Named bool
	Notes []table.Note
}

// Read reads a network with one hidden layer of sigmoid or tanh units, from
// ONNX or plain JSON, or one of our own model files. Any fault is a [table.InputError].
func Read(file []byte) (*Import, error) {
	text := bytes.TrimSpace(bytes.TrimPrefix(file, []byte("\ufeff")))
	var p *plain
	var err error
	switch {
	case len(file) > MaxNetworkBytes:
		return nil, table.Errorf("the network's file is larger than %d MB", MaxNetworkBytes>>20)
	case slices.ContainsFunc([]string{"\x80", "PK\x03\x04", "\x1f\x8b", "x\x9c", "x^"}, func(magic string) bool { return bytes.HasPrefix(file, []byte(magic)) }):
		return nil, table.Errorf("this is a pickle or another saved program object, and opening one can run any code; write the network as ONNX or plain JSON instead")
	case bytes.HasPrefix(text, []byte("{")) && isModelFile(text):
		m, err := models.Decode(text)
		return &Import{Model: m, Named: true}, err
	case bytes.HasPrefix(text, []byte("{")):
		p, err = decodePlain(text)
	default:
		p, err = decodeONNX(file)
	}
	if err != nil {
		return nil, err
	}
	return p.model()
}

func isModelFile(text []byte) bool {
	var fields struct{ Format *int }
	return json.Unmarshal(text, &fields) == nil && fields.Format != nil
}

// NameInputs gives the inputs their column names, in the network's order.
func (i *Import) NameInputs(names []string) error {
	if len(names) != len(i.Model.Inputs) {
		return table.Errorf("the network has %s, and %d names were given: %s", table.Count(len(i.Model.Inputs), "input"), len(names), table.QuoteList(names))
	}
	for j, name := range names {
		name = strings.TrimSpace(name)
		if name == "" || slices.ContainsFunc(i.Model.Inputs[:j], func(in models.Input) bool { return in.Name == name }) {
			return table.Errorf("input %d needs a name of its own, not %s", j+1, table.Quote(name))
		}
		i.Model.Inputs[j].Name = name
	}
	i.Named = true
	return nil
}

// plain is the JSON form of a network, into which ONNX is read too:
//
//	x ← (row − input_mean)/input_scale, and x/|x| if normalise is set
//	y = output_mean + output_scale·(output_weights·g(hidden_weights·x + hidden_bias) + output_bias)
type plain struct {
	Activation    string      `json:"activation"`
	Inputs        []string    `json:"inputs"`
	Target        string      `json:"target"`
	Classes       []any       `json:"classes"`
	InputMean     []float64   `json:"input_mean"`
	InputScale    []float64   `json:"input_scale"`
	Normalise     bool        `json:"normalise"`
	HiddenWeights [][]float64 `json:"hidden_weights"`
	HiddenBias    []float64   `json:"hidden_bias"`
	OutputWeights [][]float64 `json:"output_weights"`
	OutputBias    []float64   `json:"output_bias"`
	OutputMean    float64     `json:"output_mean"`
	OutputScale   float64     `json:"output_scale"`

	notes []table.Note
}

func decodePlain(text []byte) (*plain, error) {
	p, decoder := new(plain), json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	if err := decoder.Decode(p); err != nil {
		return nil, table.Errorf("the JSON is not a network in the plain form: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return p, nil
}

func unsupportedActivation(name string) error {
	return table.Errorf("the hidden units are %s; only sigmoid and tanh units have a radial form that is like a Gaussian", table.Quote(name))
}

func (p *plain) check() error {
	units, outputs := len(p.HiddenWeights), len(p.OutputWeights)
	if units == 0 || len(p.HiddenWeights[0]) == 0 || outputs == 0 {
		return table.Errorf("the network needs hidden_weights, with a row for each unit, and output_weights, with a row for each output")
	}
	inputs := len(p.HiddenWeights[0])
	wide := func(rows [][]float64, n int) bool {
		return !slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != n })
	}
	all := slices.Concat(slices.Concat(p.HiddenWeights...), slices.Concat(p.OutputWeights...), p.HiddenBias, p.OutputBias, p.InputMean, p.InputScale)
	switch {
	case !slices.Contains([]string{"sigmoid", "logistic", "tanh"}, strings.ToLower(p.Activation)):
		return unsupportedActivation(p.Activation)
	case inputs > table.MaxColumns || units > 2000 || outputs > 200:
		return table.Errorf("the network has %d inputs, %d units and %d outputs; the limits are %d, 2000 and 200", inputs, units, outputs, table.MaxColumns)
	case !wide(p.HiddenWeights, inputs) || len(p.HiddenBias) != units || !wide(p.OutputWeights, units) || len(p.OutputBias) != outputs:
		return table.Errorf("the sizes disagree: hidden_weights has %s of %s, so hidden_bias and each row of output_weights need %d numbers, and output_bias %d",
			table.Count(units, "unit"), table.Count(inputs, "input"), units, outputs)
	case p.InputMean != nil && len(p.InputMean) != inputs || p.InputScale != nil && (len(p.InputScale) != inputs || slices.Min(p.InputScale) <= 0) || p.OutputScale < 0:
		return table.Errorf("input_mean and input_scale need %d numbers each, and every scale must be positive", inputs)
	case slices.ContainsFunc(all, func(v float64) bool { return !(math.Abs(v) < 1e100) }):
		return table.Errorf("the network has a weight that is not finite, or is beyond 1e100")
	case len(p.Classes) == 0 && outputs > 1:
		return table.Errorf("the network has %d outputs and no classes; a regression has one output", outputs)
	case len(p.Classes) == 1 || len(p.Classes) > 0 && len(p.Classes) != max(outputs, 2):
		return table.Errorf("the network has %s for %d classes", table.Count(outputs, "output"), len(p.Classes))
	}
	return nil
}

func (p *plain) model() (*Import, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	w, theta, out, bias := dense.FromRows(p.HiddenWeights...), p.HiddenBias, dense.FromRows(p.OutputWeights...), p.OutputBias
	if strings.EqualFold(p.Activation, "tanh") { // tanh z = 2σ(2z) − 1
		for o, row := range out.RowSlices() {
			bias[o] -= floats.Sum(row)
		}
		for _, weights := range [][]float64{w.Data, theta, out.Data} {
			floats.Scale(2, weights)
		}
	}
	if out.Rows == 2 { // of two classes, only the difference of their scores counts
		floats.Sub(out.Row(1), out.Row(0))
		out, bias = out.RowRange(1, 2), []float64{bias[1] - bias[0]}
	}
	m := &models.Model{Format: models.Format, Recipe: Imported, Target: models.Variable{Name: cmp.Or(p.Target, "y"), Type: table.Number, Mean: p.OutputMean, Scale: cmp.Or(p.OutputScale, 1)}}
	m.Network = models.NewNetwork(w.Cols, out.Rows).With(models.NewBlock(models.Sigmoid, w.Rows, w.Cols, w, dense.From(w.Rows, 1, theta)), out)
	m.Network.Bias = bias
	for _, class := range p.Classes {
		m.Target.Type, m.Target.Levels = table.Category, append(m.Target.Levels, fmt.Sprint(class))
	}
	for j := range w.Cols {
		v := models.Variable{Name: fmt.Sprint("x", j+1), Type: table.Number, Scale: 1}
		if p.InputMean != nil {
			v.Mean = p.InputMean[j]
		}
		if p.InputScale != nil {
			v.Scale = p.InputScale[j]
		}
		m.Inputs = append(m.Inputs, models.Input{Variable: v})
	}
	if p.Normalise {
		m.Sphere = &models.Sphere{Map: models.Normalise, Radius: 1}
	}
	imported := &Import{Model: m, Notes: p.notes}
	if len(p.Inputs) == 0 {
		return imported, nil
	}
	return imported, imported.NameInputs(p.Inputs)
}
