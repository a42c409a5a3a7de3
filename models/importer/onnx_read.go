package importer

import (
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/onnx"
)

// onnxReader turns a graph into a model, by the steps that doc.go lists.
type onnxReader struct {
	*flow
	ending  *ending
	head    *head
	scaling *scaling
	// held has the tensors that the model holds in other terms than the graph does.
	held map[string]signal
	// network describes the inputs and the target. The layers are kept apart from it.
	network plain
	outputs []declaredOutput
	// unlabelled says why a network that names no class was taken for a classifier.
	unlabelled string
}

func readONNX(file []byte, reserve func(bytes int) error) (*Import, error) {
	r, err := newONNXReader(file)
	if err != nil {
		return nil, err
	}
	if err := r.readOutputs(); err != nil {
		return nil, err
	}
	if err := r.readInputs(); err != nil {
		return nil, err
	}
	layers, err := r.readLayers(reserve)
	if err != nil {
		return nil, err
	}
	imported, err := r.network.modelWith(layers)
	if err != nil {
		return nil, err
	}
	if err := r.compare(imported.Model); err != nil {
		return nil, err
	}
	imported.FillsGaps = r.scaling.imputed
	imported.ImageShape = r.imageShape()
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
	r := &onnxReader{network: plain{Inputs: g.names()}, held: map[string]signal{}}
	r.ending, err = g.readEnding()
	if err != nil {
		return nil, err
	}
	r.ending.writeTo(&r.network)
	r.head, err = g.readHead(r.ending)
	if err != nil {
		return nil, err
	}
	scores, err := g.findScores(r.ending, r.head)
	if err != nil {
		return nil, err
	}
	r.flow, err = newFlow(g, scores)
	return r, err
}

func (r *onnxReader) readInputs() (err error) {
	r.scaling, err = readScaling(r.flow)
	if err != nil {
		return err
	}
	r.network.InputMean = r.scaling.means
	r.network.InputScale = r.scaling.scales
	for _, in := range r.scaling.inputSignals() {
		r.held[in.name] = in
	}
	return r.network.checkScaling(r.width())
}

func (r *onnxReader) readLayers(reserve func(bytes int) error) ([]models.Layer, error) {
	plans := r.planLayers()
	numbers := 0
	for _, plan := range plans {
		numbers += r.countNumbers(plan)
		for _, result := range plan.unitResults() {
			r.held[result.name] = result
		}
	}
	delete(r.held, r.scores) // Units may give the scores themselves, which no later layer can scale.
	if err := reserveLayers(len(plans), numbers, reserve); err != nil {
		return nil, err
	}
	var layers []models.Layer
	for _, plan := range plans {
		layer, err := r.readLayer(plan)
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	if r.outputActivation() == nil {
		layers = withLastLayerHidden(layers)
	}
	return layers, nil
}

func (r *onnxReader) notes() (notes []message.Note) {
	if r.unlabelled != "" {
		notes = append(notes, message.Notef("The network was taken for a classifier with the classes 0 to %d, since %s.",
			len(r.network.Classes)-1, r.unlabelled))
	}
	isInHalfPrecision := func(n *nonlinearity) bool {
		computed := r.sample[n.result.name].Type
		return computed == onnx.Float16 || computed == onnx.BFloat16
	}
	if slices.ContainsFunc(r.nonlinear, isInHalfPrecision) {
		notes = append(notes, message.Notef(
			"The graph computes in half precision and Basis Lab in double, "+
				"so their answers can differ from the second or third digit."))
	}
	return notes
}
