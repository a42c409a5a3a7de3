package importer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/onnx"
)

// onnxReader turns a graph into a model, by the steps that doc.go lists.
type onnxReader struct {
	*rowGraph
	layers *layers
	ending *ending
	// scores is the tensor that the output layer makes.
	scores  string
	network plain
	// scaled has an entry for each input.
	scaled []scaledInput
	// imputed marks the inputs in which the graph fills a gap.
	imputed []bool
	outputs []declaredOutput
	// unlabelled says why a network that names no class was taken for a classifier.
	unlabelled string
}

func readONNX(file []byte) (*Import, error) {
	r, err := newONNXReader(file)
	if err != nil {
		return nil, err
	}
	steps := []func() error{r.findScores, r.checkSizes, r.readScaling, r.readGaps, r.readWeights, r.readOutputs}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	imported, err := r.network.model()
	if err != nil {
		return nil, err
	}
	if err := r.compare(imported.Model); err != nil {
		return nil, err
	}
	imported.FillsGaps = r.imputed
	imported.Unlabelled = r.unlabelled
	imported.Notes = r.notes()
	return imported, nil
}

func newONNXReader(file []byte) (*onnxReader, error) {
	graph, err := onnx.Read(file)
	if err != nil {
		return nil, err
	}
	if err := checkOperators(graph); err != nil {
		return nil, err
	}
	g, err := newRowGraph(graph)
	if err != nil {
		return nil, err
	}
	ending, err := g.readEnding()
	if err != nil {
		return nil, err
	}
	found, err := findLayers(graph, g.sample, ending.steps)
	if err != nil {
		return nil, err
	}
	r := &onnxReader{rowGraph: g, layers: found, ending: ending}
	r.network = plain{Activation: found.hidden.Op, Inputs: g.names(), Normalise: found.normaliser != nil}
	ending.writeTo(&r.network)
	return r, nil
}

func (r *onnxReader) notes() (notes []message.Note) {
	if r.unlabelled != "" {
		notes = append(notes, message.Notef("The network was taken for a classifier with the classes 0 to %d, since %s.",
			len(r.network.Classes)-1, r.unlabelled))
	}
	computed := r.sample[r.layers.hidden.Result].Type
	if computed == onnx.Float16 || computed == onnx.BFloat16 {
		notes = append(notes, message.Notef(
			"The graph computes in half precision and Basis Lab in double, "+
				"so their answers can differ from the second or third digit."))
	}
	return notes
}

// checkSizes comes before the measurements, whose cost grows with these sizes.
func (r *onnxReader) checkSizes() error {
	for _, name := range append([]string{r.layers.hidden.Result}, r.layers.scaled...) {
		if err := checkLayerSizes(r.width(), r.widthOf(name), r.widthOf(r.scores)); err != nil {
			return err
		}
	}
	return nil
}

// scaledInput is where the graph holds one input after scaling it, as gain·x + offset.
type scaledInput struct {
	tensor       string
	element      int
	gain, offset float64
}

// findScaled returns each input's place among the scaled tensors. One that has none has a gain of 0.
func (r *onnxReader) findScaled() ([]scaledInput, error) {
	inputs := make([]scaledInput, r.width())
	for _, name := range r.layers.scaled {
		scaling, err := r.measure(theInputs, name, make([]float64, r.width()))
		if err != nil {
			return nil, err
		}
		for element, gains := range scaling.weights.RowSlices() {
			isUsed := func(gain float64) bool { return gain != 0 }
			j := slices.IndexFunc(gains, isUsed)
			if j >= 0 && !slices.ContainsFunc(gains[j+1:], isUsed) {
				inputs[j] = scaledInput{tensor: name, element: element, gain: gains[j], offset: scaling.bias[element]}
			}
		}
	}
	return inputs, nil
}

// readScaling takes the inputs' means and scales from the graph's scalers. The
// weights are measured in those terms, so any choice gives the same function,
// except that a normalisation must see the very vector that the graph's does.
func (r *onnxReader) readScaling() error {
	scaled, err := r.findScaled()
	if err != nil {
		return err
	}
	r.scaled = scaled
	normaliser := r.layers.normaliser
	for _, in := range r.scaled {
		if normaliser != nil && (in.gain == 0 || in.tensor != normaliser.Operands[0] || r.widthOf(in.tensor) != r.width()) {
			return errNormalises(normaliser)
		}
		mean, scale := 0.0, 1.0
		if in.gain != 0 {
			mean = 0 - in.offset/in.gain // a plain minus would write a mean of −0
			scale = 1 / math.Abs(in.gain)
		}
		r.network.InputMean = append(r.network.InputMean, mean)
		r.network.InputScale = append(r.network.InputScale, scale)
	}
	return nil
}

// readGaps makes the value that an imputer puts in a gap the input's mean, since that is what a model puts there.
func (r *onnxReader) readGaps() error {
	r.imputed = make([]bool, r.width())
	if r.layers.imputer == nil {
		return nil
	}
	gaps := dense.FromRows(slices.Repeat([]float64{math.NaN()}, r.width()))
	filled := map[string]dense.Matrix{}
	fillsAll := true
	for _, name := range r.layers.scaled {
		values, err := r.numbers(theInputs, gaps, name)
		if err != nil {
			return err
		}
		filled[name] = values
		fillsAll = fillsAll && !floats.HasNaN(values.Data)
	}
	for j, in := range r.scaled {
		if in.gain == 0 { // its fill cannot be read off, so the comparison will show whether it matters
			r.imputed[j] = fillsAll
			continue
		}
		scaledFill := filled[in.tensor].At(0, in.element)
		if math.IsNaN(scaledFill) {
			continue
		}
		r.imputed[j] = true
		fill := (scaledFill - in.offset) / in.gain
		if !r.network.Normalise {
			r.network.InputMean[j] = fill
		} else if !near(fill, r.network.InputMean[j], math.Abs(fill)+r.network.InputScale[j]) {
			return r.layers.imputer.Errorf("fills a gap with a value other than the scaler's mean, and the %v follows; "+
				"a model cannot express the two together", r.layers.normaliser)
		}
	}
	return nil
}

func (r *onnxReader) readWeights() error {
	hidden, err := r.measureHidden()
	if err != nil {
		return err
	}
	output, err := r.measure(r.layers.hidden.Result, r.scores, make([]float64, len(hidden.bias)))
	if err != nil {
		return err
	}
	r.network.HiddenWeights = hidden.weights.RowSlices()
	r.network.HiddenBias = hidden.bias
	r.network.OutputWeights = output.weights.RowSlices()
	r.network.OutputBias = output.bias
	return nil
}

// measureHidden returns the map from the model's features to the units' activation.
func (r *onnxReader) measureHidden() (affineMap, error) {
	activated := r.layers.hidden.Operands[0]
	if !r.network.Normalise {
		hidden, err := r.measure(theInputs, activated, r.network.InputMean)
		for _, weights := range hidden.weights.RowSlices() {
			floats.Mul(weights, r.network.InputScale)
		}
		return hidden, err
	}
	if r.layers.origins[activated].stage != ofNormalised || r.widthOf(r.layers.normaliser.Result) != r.width() {
		return affineMap{}, errNormalises(r.layers.normaliser)
	}
	hidden, err := r.measure(r.layers.normaliser.Result, activated, make([]float64, r.width()))
	for _, weights := range hidden.weights.RowSlices() { // the graph may have put the inputs in another order, or negated some
		byElement := slices.Clone(weights)
		for j, in := range r.scaled {
			weights[j] = byElement[in.element] * math.Copysign(1, in.gain)
		}
	}
	return hidden, err
}
