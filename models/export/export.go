package export

import (
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/formula"
	"basislab/models/unit"
)

// Format is a way to take a model elsewhere. Each carries the scaling, the
// categories, the marks for a gap, the filling of gaps and the sphere map.
type Format struct {
	Name, Title, Summary, Extension string
	// Needs says, in whole sentences, what form a model's inputs must have.
	Needs func(*models.Model) []string

	write func(request) ([]byte, error)
}

// Formats lists the exports.
var Formats = []*Format{
	{"python", "Python", "A function that needs only NumPy.", "py", python.needs, python.write},
	{"r", "R", "A function in base R.", "R", rLanguage.needs, rLanguage.write},
	{"onnx", "ONNX", "A graph in double precision, with one input for each column.", "onnx", onnxNeeds, writeONNX},
	{"latex", "LaTeX", "The formula, in your units.", "tex", func(*models.Model) []string { return nil }, writeLaTeX},
}

// RowsWarning goes with every file that is made from a model that holds rows.
const RowsWarning = "This file holds rows of the training data. Give it only to those who may see the data."

// request is a model on its way to a file.
type request struct {
	*models.Model
	// Header holds the sentences that the file starts with. None has a line break.
	Header []string
	// unitOrder lists the network's units in the order of their numbers on the pages. It is nil where there are no pages.
	unitOrder []int
}

// HasFormula reports whether a model can be exported.
func HasFormula(m *models.Model) bool {
	return !slices.ContainsFunc(m.Network.Blocks, func(b unit.Block) bool { return b.Kind.Formula().Op == formula.OpNone })
}

// Write writes a model in the named format. A formula numbers the units in the order of the model file.
func Write(m *models.Model, name string) (*Format, []byte, error) {
	return WriteInOrder(m, name, nil)
}

// WriteInOrder is [Write] for a run, whose pages number the units. unitOrder lists the network's units in that order.
func WriteInOrder(m *models.Model, name string, unitOrder []int) (*Format, []byte, error) {
	if !HasFormula(m) {
		return nil, nil, message.Errorf("nearest neighbours are a search, not a formula, so they leave only as a model file")
	}
	at := slices.IndexFunc(Formats, func(f *Format) bool { return f.Name == name })
	if at < 0 {
		return nil, nil, message.Errorf("a model exports as onnx, python, r or latex, not %s", message.Quote(name))
	}
	format := Formats[at]
	e := request{Model: m, Header: format.Needs(m), unitOrder: unitOrder}
	if m.HoldsRows {
		e.Header = slices.Insert(e.Header, 0, RowsWarning)
	}
	file, err := format.write(e)
	return format, file, err
}

// comment writes each sentence of a header as a line of a comment.
func (e request) comment(mark string) string {
	var lines strings.Builder
	for _, sentence := range e.Header {
		lines.WriteString(mark + " " + sentence + "\n")
	}
	return lines.String()
}
