package export

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"basislab/internal/testenv"
	"basislab/models/importer"
)

func TestAFormulaNumbersItsUnitsAsThePagesDo(t *testing.T) {
	imported, err := importer.Read([]byte(`{"activation": "sigmoid", "inputs": ["x"],
		"hidden_weights": [[2], [3], [4]], "hidden_bias": [0, 0, 0],
		"output_weights": [[5, 6, 7]], "output_bias": [0]}`), nil)

	if err != nil {
		t.Fatal(err)
	}
	_, file, err := WriteInOrder(imported.Model, "latex", []int{2, 0, 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`7\,\phi_{1} + 5\,\phi_{2} + 6\,\phi_{3}`, `\phi_{1} &= \sigma\bigl(4\,`,
		`\phi_{3} &= \sigma\bigl(3\,`, "on the run's pages"} {
		if !strings.Contains(string(file), want) {
			t.Errorf("%s lacks %s", file, want)
		}
	}
	_, file, err = Write(imported.Model, "latex")
	if err != nil || !strings.Contains(string(file), "in the order of the model file") {
		t.Errorf("got %s and %v", file, err)
	}
}

func TestEveryCharacterCompiles(t *testing.T) {
	text := pdfTeXCharacters + string(slices.Collect(maps.Keys(mathCharacters))) + "þą«名😀\x07\x7f" + `\{}$&#%_^~<>|"`
	testenv.LaTeX(t, t.TempDir(), `\documentclass{article}\usepackage{amsmath}\begin{document}`+unicodeDefinition+
		typeset(text)+`\begin{align*}`+upright(text)+`\end{align*}\end{document}`)
}
