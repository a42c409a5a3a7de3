package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/table"
)

// plain is the JSON form of a network. ONNX's inputs and target are read into it too.
//
//	x ← (row − input_mean)/input_scale, and x/|x| if normalise is set
//	x ← g(weights·x + bias), for each hidden layer
//	y = output_mean + output_scale·(output_weights·x + output_bias)
//	y ← exp(y) if the link is log, or ceiling·σ(y) if it is logit, and then held from floor to ceiling
type plain struct {
	Activation    string       `json:"activation"`
	Alpha         *float64     `json:"alpha"`
	Inputs        []string     `json:"inputs"`
	Target        string       `json:"target"`
	Classes       []any        `json:"classes"`
	InputMean     []float64    `json:"input_mean"`
	InputScale    []float64    `json:"input_scale"`
	Normalise     bool         `json:"normalise"`
	HiddenWeights [][]float64  `json:"hidden_weights"`
	HiddenBias    []float64    `json:"hidden_bias"`
	HiddenLayers  []plainLayer `json:"hidden_layers"`
	OutputWeights [][]float64  `json:"output_weights"`
	OutputBias    []float64    `json:"output_bias"`
	OutputMean    float64      `json:"output_mean"`
	OutputScale   float64      `json:"output_scale"`
	Link          models.Link  `json:"link"`
	Floor         *float64     `json:"floor"`
	Ceiling       *float64     `json:"ceiling"`
}

func readPlain(text []byte, reserve func(bytes int) error) (*Import, error) {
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
	layers, err := p.layers(reserve)
	if err != nil {
		return nil, err
	}
	return p.modelWith(layers)
}

func errNotPlain(err error) error {
	fault := strings.TrimPrefix(err.Error(), "json: ")
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fault = fmt.Sprintf("%s has a value of the wrong type or size", message.Quote(mistyped.Field))
	}
	return message.Errorf("the JSON is not a network in the plain form: %s", fault)
}

func (p *plain) classNames() (names []string) {
	for _, class := range p.Classes {
		names = append(names, fmt.Sprint(class))
	}
	return names
}

func countDistinct(texts []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

func (p *plain) checkScaling(inputs int) error {
	badMean := p.InputMean != nil && len(p.InputMean) != inputs
	badScale := p.InputScale != nil && (len(p.InputScale) != inputs || slices.Min(p.InputScale) <= 0)
	if badMean || badScale || p.OutputScale <= 0 {
		return message.Errorf("input_mean and input_scale need %d numbers each, and every scale must be positive", inputs)
	}
	if hasUnusableWeight(p.InputMean, p.InputScale, []float64{p.OutputMean, p.OutputScale}) {
		return errUnusableWeight
	}
	return nil
}

func (p *plain) checkClasses(outputs int) error {
	classes := len(p.Classes)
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

// modelWith checks the inputs and the target, and makes a model of them and some layers, which it may change.
func (p *plain) modelWith(layers []models.Layer) (*Import, error) {
	inputs := layers[0].Network.Inputs
	if layers[0].Projection != nil {
		inputs = layers[0].Projection.Weights.Cols
	}
	outputs := layers[len(layers)-1].Network.Outputs()
	if err := cmp.Or(p.checkScaling(inputs), p.checkClasses(outputs), p.checkLink()); err != nil {
		return nil, err
	}
	described := models.Model{Format: models.Format, Recipe: Imported, Inputs: p.inputs(inputs)}
	m := described.WithLayers(layers)
	replaceTanh(m)
	mergeTwoScores(m)
	m.Target = models.Variable{Type: table.Number, Mean: p.OutputMean, Scale: p.OutputScale}
	m.Target.Link = p.Link
	m.Target.Floor = p.Floor
	m.Target.Ceiling = p.Ceiling
	m.Target.Name = cmp.Or(p.Target, placeholderTarget(m.Inputs))
	if len(p.Classes) > 0 {
		m.Target.Type = table.Category
		m.Target.Levels = p.classNames()
	}
	imported := &Import{Model: m, TargetNamed: p.Target != "", FillsGaps: make([]bool, len(m.Inputs))}
	if len(p.Inputs) == 0 {
		return imported, nil
	}
	return imported, imported.NameInputs(p.Inputs)
}

func (p *plain) inputs(count int) models.Inputs {
	inputs := make(models.Inputs, count)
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
