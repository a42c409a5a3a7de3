package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

// plain is the JSON form of a network, into which ONNX is read too:
//
//	x ← (row − input_mean)/input_scale, and x/|x| if normalise is set
//	y = output_mean + output_scale·(output_weights·g(hidden_weights·x + hidden_bias) + output_bias)
//	y ← exp(y) if the link is log, or ceiling·σ(y) if it is logit, and then held from floor to ceiling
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
	Link          models.Link `json:"link"`
	Floor         *float64    `json:"floor"`
	Ceiling       *float64    `json:"ceiling"`
}

func readPlain(text []byte) (*Import, error) {
	p := plain{OutputScale: 1}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	if err := decoder.Decode(&p); err != nil {
		return nil, errNotPlain(err)
	}
	if decoder.InputOffset() != int64(len(text)) {
		return nil, message.Errorf("the file has more text after the network's JSON")
	}
	return p.model()
}

func errNotPlain(err error) error {
	fault := strings.TrimPrefix(err.Error(), "json: ")
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fault = fmt.Sprintf("%s has a value of the wrong type or size", message.Quote(mistyped.Field))
	}
	return message.Errorf("the JSON is not a network in the plain form: %s", fault)
}

func errActivation(name string) error {
	return message.Errorf("the hidden units are %s; only sigmoid and tanh units have a radial form that is like a Gaussian",
		message.Quote(name))
}

func (p *plain) classNames() (names []string) {
	for _, class := range p.Classes {
		names = append(names, fmt.Sprint(class))
	}
	return names
}

func (p *plain) checkLayers() error {
	units, outputs := len(p.HiddenWeights), len(p.OutputWeights)
	if units == 0 || len(p.HiddenWeights[0]) == 0 || outputs == 0 {
		return message.Errorf("the network needs hidden_weights, with a row for each unit, and output_weights, " +
			"with a row for each output")
	}
	if !slices.Contains([]string{"sigmoid", "logistic", "tanh"}, strings.ToLower(p.Activation)) {
		return errActivation(p.Activation)
	}
	inputs := len(p.HiddenWeights[0])
	if err := checkLayerSizes(inputs, units, outputs); err != nil {
		return err
	}
	hiddenFits := allHaveLength(p.HiddenWeights, inputs) && len(p.HiddenBias) == units
	outputFits := allHaveLength(p.OutputWeights, units) && len(p.OutputBias) == outputs
	if !hiddenFits || !outputFits {
		return message.Errorf("the sizes disagree: hidden_weights has %s of %s, "+
			"so hidden_bias and each row of output_weights need %d numbers, "+
			"and output_bias %d", message.Count(units, "unit"), message.Count(inputs, "input"), units, outputs)
	}
	return nil
}

func allHaveLength(rows [][]float64, length int) bool {
	return !slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != length })
}

// largestWeight leaves room to square and sum any weights without overflow.
const largestWeight = 1e100

func isUnusableWeight(v float64) bool { return math.IsNaN(v) || math.Abs(v) >= largestWeight }

func countDistinct(texts []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

func (p *plain) checkNumbers() error {
	inputs := len(p.HiddenWeights[0])
	badMean := p.InputMean != nil && len(p.InputMean) != inputs
	badScale := p.InputScale != nil && (len(p.InputScale) != inputs || slices.Min(p.InputScale) <= 0)
	if badMean || badScale || p.OutputScale <= 0 {
		return message.Errorf("input_mean and input_scale need %d numbers each, and every scale must be positive", inputs)
	}
	vectors := [][]float64{p.HiddenBias, p.OutputBias, p.InputMean, p.InputScale, {p.OutputMean, p.OutputScale}}
	for _, numbers := range slices.Concat(p.HiddenWeights, p.OutputWeights, vectors) {
		if slices.ContainsFunc(numbers, isUnusableWeight) {
			return message.Errorf("the network has a weight that is not finite, or is beyond 1e100")
		}
	}
	return nil
}

func (p *plain) checkClasses() error {
	outputs, classes := len(p.OutputWeights), len(p.Classes)
	distinct := countDistinct(p.classNames())
	switch {
	case classes == 0 && outputs > 1:
		return message.Errorf("the network has %d outputs and no classes; a regression has one output", outputs)
	case classes > 0 && classes != max(outputs, 2):
		return message.Errorf("the network has %s for %d classes", message.Count(outputs, "output"), classes)
	case distinct < classes:
		return message.Errorf("each class needs a name of its own, and they are %s", message.QuoteList(p.classNames()))
	case classes > 0 && (p.OutputMean != 0 || p.OutputScale != 1):
		return message.Errorf("output_mean and output_scale are for a regression, and this network has classes")
	}
	return nil
}

// checkLink also gives a link the limits that it implies: a floor of 0, and for the logit a ceiling of 1.
func (p *plain) checkLink() error {
	const identity = "identity"
	if p.Link == identity {
		p.Link = ""
	}
	if len(p.Classes) > 0 && (p.Link != "" || p.Floor != nil || p.Ceiling != nil) {
		return message.Errorf("link, floor and ceiling are for a regression, and this network has classes")
	}
	if !slices.Contains([]models.Link{"", models.LogLink, models.LogitLink}, p.Link) {
		return message.Errorf("the link is identity, log or logit, not %s", message.Quote(string(p.Link)))
	}
	if p.Link != "" && (p.Floor == nil || *p.Floor < 0) {
		p.Floor = new(0.0)
	}
	if p.Link == models.LogitLink && p.Ceiling == nil {
		p.Ceiling = new(1.0)
	}
	if p.Floor != nil && p.Ceiling != nil && *p.Floor >= *p.Ceiling {
		return message.Errorf("the ceiling, %v, must lie above the floor, %v", *p.Ceiling, *p.Floor)
	}
	return nil
}

// model checks the network, and makes a model of it.
func (p *plain) model() (*Import, error) {
	for _, check := range []func() error{p.checkLayers, p.checkNumbers, p.checkClasses, p.checkLink} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	m := &models.Model{Format: models.Format, Recipe: Imported, Inputs: p.inputs(), Layer: models.Layer{Network: p.network()}}
	m.Target = models.Variable{Type: table.Number, Mean: p.OutputMean, Scale: p.OutputScale}
	m.Target.Link = p.Link
	m.Target.Floor = p.Floor
	m.Target.Ceiling = p.Ceiling
	m.Target.Name = cmp.Or(p.Target, placeholderTarget(m.Inputs))
	if len(p.Classes) > 0 {
		m.Target.Type = table.Category
		m.Target.Levels = p.classNames()
	}
	if p.Normalise {
		m.Sphere = &models.Sphere{Map: models.Normalise, Radius: 1}
	}
	imported := &Import{Model: m, TargetNamed: p.Target != "", FillsGaps: make([]bool, len(m.Inputs))}
	if len(p.Inputs) == 0 {
		return imported, nil
	}
	return imported, imported.NameInputs(p.Inputs)
}

func (p *plain) inputs() models.Inputs {
	inputs := make(models.Inputs, len(p.HiddenWeights[0]))
	for j := range inputs {
		inputs[j].Variable = models.Variable{Name: placeholderInput(j), Type: table.Number, Scale: 1}
		if p.InputMean != nil {
			inputs[j].Mean = p.InputMean[j]
		}
		if p.InputScale != nil {
			inputs[j].Scale = p.InputScale[j]
		}
	}
	return inputs
}

// network returns the same function with sigmoid units, and with one score for two classes.
func (p *plain) network() models.Network {
	hidden := dense.FromRows(p.HiddenWeights...)
	thresholds := slices.Clone(p.HiddenBias)
	output := dense.FromRows(p.OutputWeights...)
	bias := slices.Clone(p.OutputBias)
	if strings.EqualFold(p.Activation, "tanh") { // tanh z = 2σ(2z) − 1
		for o, row := range output.RowSlices() {
			bias[o] -= floats.Sum(row)
		}
		for _, weights := range [][]float64{hidden.Data, thresholds, output.Data} {
			floats.Scale(2, weights)
		}
	}
	if output.Rows == 2 { // of two classes, only the difference of their scores counts
		floats.Sub(output.Row(1), output.Row(0))
		output = output.RowRange(1, 2)
		bias = []float64{bias[1] - bias[0]}
	}
	units := unit.NewBlock(unit.Sigmoid, hidden.Rows, hidden.Cols, hidden, dense.From(hidden.Rows, 1, thresholds))
	network := models.NewNetwork(hidden.Cols, output.Rows).With(units, output)
	network.Bias = bias
	return network
}
