package exchange

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/table"
)

// walker follows the data through an ONNX graph. Between activations all that
// happens to it is one affine map, which it accumulates.
type walker struct {
	nodes     []message
	constants map[string]message
	network   plain

	// The present tensor is weights·(the layer's input) + bias. While weights
	// has no rows the map is diagonal, with gain on its diagonal.
	weights    dense.Matrix
	gain, bias []float64
	// output is the activation after the second layer, if there is one.
	output string
}

func decodeONNX(file []byte) (*plain, error) {
	graph := parseMessage(file).child(modelGraph)
	w := &walker{nodes: graph.children(graphNode), constants: map[string]message{}}
	if len(w.nodes) == 0 {
		return nil, table.Errorf("the file is not a network in ONNX or JSON, or it is cut short")
	}
	for _, tensor := range graph.children(graphInitializer) {
		if w.constants[tensor.text(tensorName)] = tensor; tensor.integer(tensorElsewhere) == 1 {
			return nil, table.Errorf("the network's weights are in a second file; export it again with external_data=False")
		}
	}
	inputs := slices.DeleteFunc(graph.children(graphInput), func(in message) bool { return w.constants[in.text(valueName)] != nil })
	if len(inputs) != 1 {
		return nil, table.Errorf("the graph has %d inputs; export it with one, a matrix with a row for each case", len(inputs))
	}
	dims := append([]message{nil}, inputs[0].child(valueType).child(typeTensor).child(tensorShape).children(shapeDim)...)
	width := dims[len(dims)-1].integer(dimValue)
	if width < 1 || width > table.MaxColumns {
		return nil, table.Errorf("the graph's input must state its number of columns, from 1 to %d", table.MaxColumns)
	}
	w.reset(width)
	tensor := inputs[0].text(valueName)
	for _, node := range w.nodes { // ONNX lists nodes in an order in which they can run
		if node.text(nodeOp) == "Constant" {
			w.constants[node.text(nodeOutput)] = attribute(node, "value").child(attrTensor)
		}
		if !slices.Contains(node.texts(nodeInput), tensor) {
			continue
		}
		ended, err := w.step(node, tensor)
		if err != nil {
			return nil, err
		}
		if tensor = node.text(nodeOutput); ended {
			break
		}
	}
	return w.finish()
}

func attribute(node message, name string) message {
	for _, a := range node.children(nodeAttribute) {
		if a.text(attrName) == name {
			return a
		}
	}
	return nil
}

func numbersOf(tensor message) []float64 {
	return slices.Concat(tensor.fixed(tensorRaw, tensor.integer(tensorType)), tensor.fixed(tensorFloats, onnxFloat),
		tensor.fixed(tensorDoubles, onnxDouble), tensor.integers(tensorInt32s), tensor.integers(tensorInt64s))
}

func (w *walker) reset(width int) {
	w.weights, w.gain, w.bias = dense.Matrix{}, slices.Repeat([]float64{1}, width), make([]float64, width)
}

// matrix returns the linear part of the present map.
func (w *walker) matrix() dense.Matrix {
	if w.weights.Rows == 0 {
		w.weights = dense.New(len(w.gain), len(w.gain))
		for j, g := range w.gain {
			w.weights.Set(j, j, g)
		}
	}
	return w.weights
}

// step applies one node, and reports whether the network ends there.
func (w *walker) step(node message, tensor string) (ended bool, err error) {
	op, operands := node.text(nodeOp), append(node.texts(nodeInput), "", "")
	other, second := w.constants[operands[1]], operands[1] == tensor
	if second {
		other = w.constants[operands[0]]
	}
	hidden := w.network.HiddenWeights != nil
	switch {
	case slices.Contains([]string{"Cast", "Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Dropout"}, op):
		return false, nil
	case w.output != "" && (op == "MatMul" || op == "Gemm"), hidden && op == "Tanh" && w.feedsALayer(node):
		return false, table.Errorf("the network has more than one hidden layer; the equivalence with Gaussians holds for one")
	case w.output != "":
		return true, nil // what follows only picks and names the class
	case op == "Scaler":
		if err = w.elementwise("Sub", attribute(node, "offset").fixed(attrFloats, onnxFloat)); err != nil {
			return false, err
		}
		return false, w.elementwise("Mul", attribute(node, "scale").fixed(attrFloats, onnxFloat))
	case other != nil && (op == "Add" || op == "Mul" || !second && (op == "Sub" || op == "Div")):
		return false, w.elementwise(op, numbersOf(other))
	case other != nil && !second && (op == "MatMul" || op == "Gemm" && attribute(node, "transA").integer(attrInt) == 0):
		return false, w.multiply(node, other, w.constants[operands[2]])
	case op == "Normalizer" && attribute(node, "norm").text(attrString) == "L2" && !hidden && !w.network.Normalise && w.takeScaling():
		w.network.Normalise = true
		return false, nil
	case !hidden && (op == "Sigmoid" || op == "Tanh") && w.weights.Rows > 0:
		w.network.Activation, w.network.HiddenWeights, w.network.HiddenBias = op, w.weights.RowSlices(), w.bias
		w.reset(w.weights.Rows)
		return false, nil
	case hidden && (op == "Sigmoid" || op == "Softmax" || op == "LogSoftmax"):
		w.output = op
		return false, nil
	case strings.Contains(strings.ToLower(op), "elu") || op == "Softplus":
		return false, unsupportedActivation(op)
	}
	return false, table.Errorf("the graph has a %s step, which is no part of a sigmoid or tanh network with one hidden layer, or of a plain scaler", table.Quote(op))
}

func (w *walker) feedsALayer(node message) bool {
	return slices.ContainsFunc(w.nodes, func(next message) bool {
		return next.text(nodeInput) == node.text(nodeOutput) && (next.text(nodeOp) == "MatMul" || next.text(nodeOp) == "Gemm")
	})
}

var errSizes = table.Errorf("the sizes of the graph's weights do not agree")

func (w *walker) elementwise(op string, values []float64) error {
	if len(values) == 1 {
		values = slices.Repeat(values, len(w.bias))
	}
	if len(values) != len(w.bias) {
		return errSizes
	}
	for i, v := range values {
		switch op {
		case "Add":
			w.bias[i] += v
		case "Sub":
			w.bias[i] -= v
		default:
			if op == "Div" {
				v = 1 / v
			}
			if w.bias[i] *= v; w.weights.Rows == 0 {
				w.gain[i] *= v
			} else {
				floats.Scale(v, w.weights.Row(i))
			}
		}
	}
	return nil
}

// takeScaling makes the present map the inputs' scaling, if it can be one.
func (w *walker) takeScaling() bool {
	if w.weights.Rows > 0 || !(slices.Min(w.gain) > 0) {
		return false
	}
	for j, g := range w.gain {
		w.network.InputMean, w.network.InputScale = append(w.network.InputMean, -w.bias[j]/g), append(w.network.InputScale, 1/g)
	}
	w.reset(len(w.gain))
	return true
}

func (w *walker) multiply(node, factor, addend message) error {
	dims, values := factor.integers(tensorDims), numbersOf(factor)
	if len(dims) != 2 || min(dims[0], dims[1]) < 1 || max(dims[0], dims[1]) > 4000 || dims[0]*dims[1] != float64(len(values)) {
		return errSizes
	}
	layer := dense.From(int(dims[0]), int(dims[1]), values)
	if attribute(node, "transB").integer(attrInt) == 0 {
		layer = layer.Transposed()
	}
	if layer.Cols != len(w.bias) {
		return errSizes
	}
	if w.network.InputMean == nil && w.network.HiddenWeights == nil {
		w.takeScaling()
	}
	coefficient := func(name string) float64 { return append(attribute(node, name).fixed(attrFloat, onnxFloat), 1)[0] }
	before := w.matrix()
	weights, bias := dense.New(layer.Rows, before.Cols), dense.New(1, layer.Rows)
	weights.AddProduct(coefficient("alpha"), layer, before)
	bias.AddDots(coefficient("alpha"), dense.FromRows(w.bias), layer)
	if w.weights, w.bias = weights, bias.Data; addend == nil {
		return nil
	}
	shift := numbersOf(addend)
	floats.Scale(coefficient("beta"), shift)
	return w.elementwise("Add", shift)
}

func (w *walker) finish() (*plain, error) {
	p := &w.network
	switch outputs := w.weights.Rows; {
	case p.HiddenWeights == nil || outputs == 0:
		return nil, table.Errorf("the network has no hidden layer")
	case w.output == "Sigmoid" && outputs > 1:
		return nil, table.Errorf("the network has %d separate yes-or-no outputs; it must predict one number or one class", outputs)
	case w.output != "" || outputs > 1:
		if p.Classes = w.classes(max(outputs, 2)); w.output == "" {
			p.notes = append(p.notes, table.Notef("The network's %d outputs were taken for the scores of classes 0 to %d.", outputs, outputs-1))
		}
	}
	p.OutputWeights, p.OutputBias = w.weights.RowSlices(), w.bias
	return p, nil
}

// classes returns the labels that scikit-learn stores, or else 0, 1, ….
func (w *walker) classes(count int) (classes []any) {
	stored := w.constants["classes"]
	for _, label := range stored.texts(tensorStrings) {
		classes = append(classes, label)
	}
	for _, label := range numbersOf(stored) {
		classes = append(classes, int64(label))
	}
	for class := len(classes); class < count; class++ {
		classes = append(classes, class)
	}
	return classes
}
