package exchange

import (
	"slices"

	"basislab/models"
	"basislab/models/table"
)

// Format is a way to take a model elsewhere. Each carries the scaling, the
// categories, the filling of gaps and the sphere map.
type Format struct {
	Name, Title, Summary, Extension string

	write func(*models.Model) ([]byte, error)
}

// Formats lists the exports.
var Formats = []*Format{
	{"python", "Python", "A function that needs only NumPy.", "py", python.write},
	{"r", "R", "A function in base R.", "R", rLanguage.write},
	{"onnx", "ONNX", "A graph in double precision, with one input for each column.", "onnx", writeONNX},
	{"latex", "LaTeX", "The formula, in your units.", "tex", writeLaTeX},
}

// HasFormula reports whether a model can be exported.
func HasFormula(m *models.Model) bool {
	return !slices.ContainsFunc(m.Network.Blocks, func(b models.Block) bool { return b.Kind.Formula().Op == models.OpNone })
}

// Export writes a model in the named format.
func Export(m *models.Model, name string) (*Format, []byte, error) {
	if !HasFormula(m) {
		return nil, nil, table.Errorf("nearest neighbours are a search, not a formula, so they leave only as a model file")
	}
	for _, f := range Formats {
		if f.Name == name {
			file, err := f.write(m)
			return f, file, err
		}
	}
	return nil, nil, table.Errorf("a model exports as onnx, python, r or latex, not %s", table.Quote(name))
}
