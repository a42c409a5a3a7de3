package export

import (
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/unit"
)

// Format is a way to take a model elsewhere. Each carries the scaling, the
// categories, the marks for a gap, the filling of gaps, every layer, the link and the limits.
type Format struct {
	Name, Title, Summary, Extension string
	// Needs says, in whole sentences, what form a model's inputs must have, or that the model is too large.
	Needs func(*models.Model) []string
	// HoldsLabels says that the file lists a model's groups, with their offsets.
	HoldsLabels bool

	write func(request) ([]byte, error)
}

// Formats lists the exports.
var Formats = []*Format{
	{
		Name: "python", Title: "Python", Extension: "py",
		Summary:     "A function that needs only NumPy.",
		Needs:       python.needs,
		HoldsLabels: true,
		write:       python.write,
	},
	{
		Name: "r", Title: "R", Extension: "R",
		Summary:     "A function in base R.",
		Needs:       rLanguage.needs,
		HoldsLabels: true,
		write:       rLanguage.write,
	},
	{
		Name: "onnx", Title: "ONNX", Extension: "onnx",
		Summary:     "A graph in double precision, with one input for each column.",
		Needs:       onnxNeeds,
		HoldsLabels: true,
		write:       writeONNX,
	},
	{
		Name: "latex", Title: "LaTeX", Extension: "tex",
		Summary: "The formula, in your units.",
		Needs:   latexNeeds,
		write:   writeLaTeX,
	},
}

// RowsWarning goes with every file that is made from a model that holds rows.
const RowsWarning = "This file holds rows of the training data. Give it only to those who may see the data."

// Warnings says what a model's file in this format holds of the training data.
func (f *Format) Warnings(m *models.Model) (warnings []string) {
	if m.HoldsRows {
		warnings = append(warnings, RowsWarning)
	}
	if m.Groups != nil && f.HoldsLabels {
		warnings = append(warnings, LabelsWarning)
	}
	return warnings
}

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
	return !slices.ContainsFunc(kindsOf(m), func(kind unit.Kind) bool { return !kind.HasFormula() })
}

// Write writes a model in the named format. A formula numbers the units in the order of the model file.
func Write(m *models.Model, name string) (*Format, []byte, error) {
	return WriteInOrder(m, name, nil)
}

// WriteInOrder is [Write] for a run, whose pages number the units. unitOrder lists the network's units in that order.
// A model that is not shallow keeps the order of its file.
func WriteInOrder(m *models.Model, name string, unitOrder []int) (*Format, []byte, error) {
	if !HasFormula(m) {
		return nil, nil, message.Errorf("nearest neighbours are a search, not a formula, so they leave only as a model file")
	}
	at := slices.IndexFunc(Formats, func(f *Format) bool { return f.Name == name })
	if at < 0 {
		return nil, nil, message.Errorf("a model exports as onnx, python, r or latex, not %s", message.Quote(name))
	}
	format := Formats[at]
	r := request{Model: m, Header: slices.Concat(format.Warnings(m), format.Needs(m)), unitOrder: unitOrder}
	file, err := format.write(r)
	return format, file, err
}

// comment writes each sentence of a header as a line of a comment.
func (r request) comment(mark string) string {
	var lines strings.Builder
	for _, sentence := range r.Header {
		lines.WriteString(mark + " " + sentence + "\n")
	}
	return lines.String()
}
