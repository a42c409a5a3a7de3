package importer

import (
	"bytes"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/onnx"
	"basislab/models/table/limits"
)

// MaxNetworkBytes bounds a network's file.
const MaxNetworkBytes = 50 << 20

// The limits on a network from another program.
const (
	maxHiddenUnits = 2000
	maxOutputs     = 200
)

// The limits on a model file that is imported. The recipe with the most units is
// additive, with 40,000 for 200 features and 200 classes; they take 17 million numbers.
const (
	maxModelUnits = 50_000
	// maxModelWeights bounds units × features, since the plots spell out a weight that many units share.
	maxModelWeights = 30_000_000

	maxJSONNumbers = 20_000_000
	maxJSONLists   = 1_000_000
	maxJSONStrings = 1_000_000
	maxJSONObjects = 4 * maxModelUnits
)

var errModelTooLarge = message.Errorf("the network is too large to import; "+
	"the limits are %d units for a model file and %d for other files, "+
	"%d inputs, %d features and %d million numbers", maxModelUnits, maxHiddenUnits, limits.MaxColumns, maxModelUnits,
	maxJSONNumbers/1_000_000)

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
		return message.Errorf("the network has %s, %s and %s; the limits are %d, %d and %d",
			message.Count(inputs, "input"), message.Count(units, "unit"), message.Count(outputs, "output"), limits.MaxColumns,
			maxHiddenUnits, maxOutputs)
	}
	return nil
}

// checkModelSize refuses a model that took little memory to decode, but would take a great deal to draw.
func checkModelSize(m *models.Model) error {
	n := m.Network
	if len(m.Inputs) > limits.MaxColumns || n.Inputs > maxModelUnits || n.Units()*n.Inputs > maxModelWeights {
		return errModelTooLarge
	}
	for _, in := range m.Inputs {
		if len(in.Levels) > limits.MaxLevels {
			return message.Errorf("input %s has %d categories; the limit is %d", message.Quote(in.Name), len(in.Levels), limits.MaxLevels)
		}
	}
	if n.Outputs() > maxOutputs {
		return message.Errorf("the network has %d classes; the limit is %d", n.Outputs(), maxOutputs)
	}
	return nil
}

// checkJSON counts a document's values before any memory is taken for them. No list
// may be longer than the limit on units, and every network has a list with an entry for each.
// It also refuses a null in a list, which encoding/json would read as 0. It leaves other faults to the decoder.
func checkJSON(text []byte) error {
	const deepest = 16
	var values, lists, strings, objects int
	var lengths []int // of each list or object that is open
	var previous byte
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			strings++
			at = endOfString(text, at)
		case '[':
			lists++
			lengths = append(lengths, 1)
		case '{':
			objects++
			lengths = append(lengths, 1)
		case ']', '}':
			lengths = lengths[:max(len(lengths)-1, 0)]
		case ',':
			values++
			if len(lengths) > 0 {
				lengths[len(lengths)-1]++
			}
		case 'n':
			if previous != ':' && bytes.HasPrefix(text[at:], []byte("null")) {
				return message.Errorf("the network has a null in one of its lists")
			}
		}
		previous = text[at]
		tooLong := len(lengths) > deepest || len(lengths) > 0 && lengths[len(lengths)-1] > maxModelUnits
		if tooLong || values > maxJSONNumbers || lists > maxJSONLists || strings > maxJSONStrings || objects > maxJSONObjects {
			return errModelTooLarge
		}
	}
	return nil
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
