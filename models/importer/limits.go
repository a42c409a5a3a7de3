package importer

import (
	"bytes"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/onnx"
	"basislab/models/table/limits"
)

// MaxNetworkBytes bounds a network's file. A model file takes five times the bytes of the ONNX that it came from.
const MaxNetworkBytes = 200 << 20

// The limits on a network from another program.
const (
	// maxHiddenUnits is for one layer.
	maxHiddenUnits = 4096
	maxOutputs     = 200
	maxLayers      = 100
	// maxNonlinearities allows each layer a normalisation and an activation.
	maxNonlinearities = 2 * maxLayers
	// maxLayerNumbers bounds all the layers' matrices, with the identities that join one layer to the next.
	maxLayerNumbers = 30_000_000
)

var errTooDeep = message.Errorf("the network is too large to import; the limits are %d layers and %d million numbers in them, "+
	"where a hidden layer of n units that feeds another counts for n² more", maxLayers, maxLayerNumbers/1_000_000)

// reserveLayers checks the size of a network's layers, and asks for the memory to build them.
func reserveLayers(layers, numbers int, reserve func(bytes int) error) error {
	const copies, bytesPerNumber = 2, 8 // A matrix is read, and then copied into its block.
	if layers > maxLayers || numbers > maxLayerNumbers {
		return errTooDeep
	}
	return reserve(copies * bytesPerNumber * numbers)
}

// The limits on a model file that is imported. The recipe with the most units is
// additive, with 40,000 for 200 features and 200 classes; they take 17 million numbers.
const (
	maxModelUnits = 50_000
	// maxModelWeights bounds units × features, over all layers, since the plots spell out a weight that many units share.
	maxModelWeights = 30_000_000

	// These bound the values of a JSON document, so that decoding it cannot fill the memory.
	maxJSONNumbers = 20_000_000
	maxJSONLists   = 1_000_000
	maxJSONStrings = 1_000_000
	maxJSONObjects = 4 * maxModelUnits
	maxJSONDepth   = 16
)

var errModelTooLarge = message.Errorf("the network is too large to import; "+
	"the limits are %d units for a model file and %d a layer for other files, "+
	"%d inputs, %d features and %d million numbers",
	maxModelUnits, maxHiddenUnits, limits.MaxColumns, maxModelUnits, maxJSONNumbers/1_000_000)

// memoryForONNX estimates what reading a graph takes: one evaluation, and about ten doubles for each weight of four bytes.
func memoryForONNX(file []byte) int {
	const bytesPerNumber, bytesPerFileByte = 8, 20
	return bytesPerNumber*onnx.MaxNumbers + bytesPerFileByte*len(file)
}

// memoryForJSON estimates what reading a document takes: a few copies of its text, and of each value as a double.
func memoryForJSON(text []byte) int {
	const copies, bytesPerValue = 4, 8
	return copies * (len(text) + bytesPerValue*bytes.Count(text, []byte(",")))
}

func checkLayerSizes(inputs, units, outputs int) error {
	if inputs > limits.MaxColumns || units > maxHiddenUnits || outputs > maxOutputs {
		return message.Errorf("the network has %s, a layer of %s and %s; the limits are %d, %d and %d",
			message.Count(inputs, "input"), message.Count(units, "unit"), message.Count(outputs, "output"),
			limits.MaxColumns, maxHiddenUnits, maxOutputs)
	}
	return nil
}

// checkModelSize refuses a model that took little memory to decode, but would take a great deal to draw.
func checkModelSize(m *models.Model) error {
	if len(m.Earlier) > maxLayers { // The last may be a head that an import added.
		return errTooDeep
	}
	units, weights, widest := 0, 0, 0
	for _, layer := range m.Layers() {
		units += layer.Network.Units()
		weights += layer.Network.Units() * layer.Network.Inputs
		widest = max(widest, layer.Network.Inputs)
	}
	if len(m.Inputs) > limits.MaxColumns || widest > maxModelUnits || units > maxModelUnits || weights > maxModelWeights {
		return errModelTooLarge
	}
	for _, in := range m.Inputs {
		if len(in.Levels) > limits.MaxLevels {
			return message.Errorf("input %s has %d categories; the limit is %d",
				message.Quote(in.Name), len(in.Levels), limits.MaxLevels)
		}
	}
	if m.Network.Outputs() > maxOutputs {
		return message.Errorf("the network has %d classes; the limit is %d", m.Network.Outputs(), maxOutputs)
	}
	return nil
}

// checkJSON counts a document's values before any memory is taken for them. It also refuses
// a null in a list, which encoding/json would read as 0. It leaves other faults to the decoder.
func checkJSON(text []byte) error {
	var counts jsonCounts
	var previous byte
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			end := endOfString(text, at)
			counts.addString(text[at:end])
			at = end
		case '[':
			counts.lists++
			counts.open()
		case '{':
			counts.objects++
			counts.open()
		case ']', '}':
			counts.close()
		case ',':
			counts.addValue()
		case 'n':
			if previous != ':' && bytes.HasPrefix(text[at:], []byte("null")) {
				return message.Errorf("the network has a null in one of its lists")
			}
		}
		previous = text[at]
		if counts.tooMany() {
			return errModelTooLarge
		}
	}
	return nil
}

// jsonCounts is what a document holds up to some place in it.
type jsonCounts struct {
	values, lists, strings, objects int
	// lengths has that of each list or object that is open.
	lengths []int
	// inGroups is set within a model file's field of groups.
	inGroups bool
}

func (c *jsonCounts) open()  { c.lengths = append(c.lengths, 1) }
func (c *jsonCounts) close() { c.lengths = c.lengths[:max(len(c.lengths)-1, 0)] }

// addString takes a string with its opening quote.
func (c *jsonCounts) addString(text []byte) {
	c.strings++
	if len(c.lengths) == 1 {
		c.inGroups = string(text) == `"groups`
	}
}

func (c *jsonCounts) addValue() {
	c.values++
	if len(c.lengths) > 0 {
		c.lengths[len(c.lengths)-1]++
	}
}

// tooMany also bounds the units: every network has a list with an entry for each, so no list may be longer than their limit.
// The groups' lists may, since a table can have more subjects than that.
func (c *jsonCounts) tooMany() bool {
	depth := len(c.lengths)
	if depth > maxJSONDepth || depth > 0 && !c.inGroups && c.lengths[depth-1] > maxModelUnits {
		return true
	}
	return c.values > maxJSONNumbers || c.lists > maxJSONLists || c.strings > maxJSONStrings || c.objects > maxJSONObjects
}

// endOfString returns the place of the quote that closes a JSON string, or the last place of a text that is cut short.
func endOfString(text []byte, start int) int {
	for at := start + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at
		}
	}
	return len(text) - 1
}
