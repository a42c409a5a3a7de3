package export

import (
	"maps"
	"slices"
	"testing"

	"basislab/internal/testenv"
)

func TestEveryCharacterCompiles(t *testing.T) {
	text := pdfTeXCharacters + string(slices.Collect(maps.Keys(mathCharacters))) + "þą«名😀\x07\x7f" + `\{}$&#%_^~<>|"`
	testenv.LaTeX(t, t.TempDir(), `\documentclass{article}\usepackage{amsmath}\begin{document}`+unicodeDefinition+
		typeset(text)+`\begin{align*}`+upright(text)+`\end{align*}\end{document}`)
}
