package importer

import (
	"bytes"
	"embed"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models"
)

// Imported is the recipe's name in a model that another program trained.
const Imported = "imported"

// Snippets holds code that writes the plain JSON form, from scikit-learn, PyTorch and R's nnet.
//
//go:embed snippets
var Snippets embed.FS

// Import is a network that was read from a file.
type Import struct {
	Model *models.Model
	// Named says whether the file names its inputs. If not, they are x1, x2, ….
	Named bool
	// TargetNamed says whether the file names its target. If not, the model's name for it is only a placeholder.
	TargetNamed bool
	// ModelFile marks one of our own files, which has its own way of reading a table and of filling gaps.
	ModelFile bool
	// FillsGaps marks the inputs for which the file says what a gap counts as.
	FillsGaps []bool
	// Unlabelled says why a network that names no class was taken for a classifier. It is empty for any other.
	Unlabelled string
	// ImageShape is the height and the width, if the file declares its input as a one-channel image. The inputs go row by row.
	ImageShape []int
	Notes      []message.Note
}

// ReadFrom is [Read] for a stream, of which it takes no more than the limit on a file.
// reserve, unless it is nil, is asked for memory before the file is decoded. Its error ends the reading.
func ReadFrom(from io.Reader, reserve func(bytes int) error) (*Import, error) {
	file, err := io.ReadAll(io.LimitReader(from, MaxNetworkBytes+1))
	if err != nil {
		return nil, err
	}
	return Read(file, reserve)
}

// Read reads a network of dense layers from ONNX or plain JSON,
// or one of our own model files. Any fault is a [message.InputError].
// reserve, if not nil, is told of the memory that reading is about to take.
func Read(file []byte, reserve func(bytes int) error) (*Import, error) {
	if reserve == nil {
		reserve = func(int) error { return nil }
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(file, []byte("\ufeff")))
	switch {
	case len(file) > MaxNetworkBytes:
		return nil, message.Errorf("the network's file is larger than %d MB", MaxNetworkBytes>>20)
	case isPickle(file):
		return nil, message.Errorf("this is a pickle or another saved program object, and opening one can run any code; " +
			"write the network as ONNX or plain JSON instead")
	case !bytes.HasPrefix(text, []byte("{")):
		if err := reserve(memoryForONNX(file)); err != nil {
			return nil, err
		}
		return readONNX(file, reserve)
	}
	if err := checkJSON(text); err != nil {
		return nil, err
	}
	if err := reserve(memoryForJSON(text)); err != nil {
		return nil, err
	}
	if isModelFile(text) {
		return readModelFile(text)
	}
	return readPlain(text, reserve)
}

// isPickle knows a pickle by its first bytes, bare or packed by zip, gzip or zlib.
func isPickle(file []byte) bool {
	starts := []string{"\x80", "PK\x03\x04", "\x1f\x8b", "x\x9c", "x^"}
	return slices.ContainsFunc(starts, func(start string) bool { return bytes.HasPrefix(file, []byte(start)) })
}

func isModelFile(text []byte) bool {
	var fields struct{ Format *int }
	return json.Unmarshal(text, &fields) == nil && fields.Format != nil
}

func readModelFile(text []byte) (*Import, error) {
	m, err := models.Decode(text)
	if err != nil {
		return nil, err
	}
	if err := checkModelSize(m); err != nil {
		return nil, err
	}
	imported := &Import{Model: m, Named: true, TargetNamed: true, ModelFile: true}
	imported.FillsGaps = slices.Repeat([]bool{true}, len(m.Inputs))
	hasMetTable := slices.ContainsFunc(m.Variables(), models.Variable.HasRange)
	if m.Recipe == Imported && !hasMetTable {
		imported.Named = m.Inputs[0].Name != placeholderInput(0)
		imported.TargetNamed = m.Target.Name != placeholderTarget(m.Inputs)
	}
	return imported, nil
}

// NameInputs gives the inputs their column names, in the network's order.
func (i *Import) NameInputs(names []string) error {
	inputs := i.Model.Inputs
	if len(names) != len(inputs) {
		return message.Errorf("the network has %s, and %d names were given: %s",
			message.Count(len(inputs), "input"), len(names), message.QuoteList(names))
	}
	for j, name := range names {
		name = strings.TrimSpace(name)
		if name == "" || hasInput(inputs[:j], name) {
			return message.Errorf("input %d needs a name of its own, not %s", j+1, message.Quote(name))
		}
		inputs[j].Name = name
	}
	i.Named = true
	if !i.TargetNamed {
		i.Model.Target.Name = placeholderTarget(inputs)
	}
	return nil
}

func hasInput(inputs models.Inputs, name string) bool {
	return slices.ContainsFunc(inputs, func(in models.Input) bool { return in.Name == name })
}

func placeholderInput(j int) string { return "x" + strconv.Itoa(j+1) }

// placeholderTarget is y, with as many primes as make it differ from every input.
func placeholderTarget(inputs models.Inputs) string {
	name := "y"
	for hasInput(inputs, name) {
		name += "'"
	}
	return name
}
