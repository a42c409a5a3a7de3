package export_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/export"
	"basislab/models/importer"
)

func latex(t *testing.T, m *models.Model) string {
	t.Helper()
	_, file, err := export.Write(m, "latex")
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func TestAFormulaIsInTheUsersUnitsWithEnoughDigits(t *testing.T) {
	for want, scaling := range map[string]string{
		`\sigma\bigl(0.0004\,\text{x} - 5\bigr)`: `"input_mean": [12500], "input_scale": [2500]`,
		`\sigma\bigl(\text{x} - 1234567\bigr)`:   `"input_mean": [1234567], "input_scale": [1]`,
	} {
		file := `{"activation": "sigmoid", "inputs": ["x"], "hidden_weights": [[1]], "hidden_bias": [0],
			"output_weights": [[1]], "output_bias": [0], ` + scaling + `}`
		got := latex(t, must(importer.Read([]byte(file), nil)).Model)
		if !strings.Contains(got, `\text{y} &= \phi_{1} \\`+"\n"+`\phi_{1} &= `+want) {
			t.Errorf("got %s", got)
		}
	}
}

func TestFormulasKeepTextAsTextAndNeedFewDigits(t *testing.T) {
	ours := strings.Fields(`allowdisplaybreaks begin end text phi eta sigma pi exp sin cos ln max operatorname bigl bigr qquad
		times ldots cdot sum usepackage providecommand unicodeor ifdefined else fi`)
	fourteenDigits := regexp.MustCompile(`[1-9]\d{13}`)
	for name, m := range allModels() {
		got := latex(t, m)
		for _, command := range regexp.MustCompile(`\\([a-z]+)`).FindAllStringSubmatch(got, -1) {
			if !slices.Contains(ours, command[1]) && !strings.HasPrefix(command[1], "text") {
				t.Fatalf("%s has the command %s", name, command[0])
			}
		}
		// A formula that misses its model is written with ever more digits.
		hasLongNumber := fourteenDigits.MatchString(strings.ReplaceAll(got, ".", ""))
		if hasLongNumber || !strings.Contains(got, `a "dose" \textbackslash{}n'); \{é\} \#\_\$\%`) {
			t.Errorf("%s: %.600s", name, got)
		}
	}
}

func TestAFormulaStatesItsLinkAndTheLimitsThatTheLinkDoesNotKeep(t *testing.T) {
	statements := []string{
		`\text{y} &= \exp(\eta) \\`, `\text{y} &= \sigma(\eta) \\`, `\text{y} &= 100\,\sigma(\eta) \\`, `\eta &= `,
		"below $0$ is raised to $0$", "below $1$ is raised to $1$", "above $1$ is lowered to $1$", "above $2$ is lowered to $2$",
	}
	for name, want := range map[string][]int{
		"mlp": {}, "floor": {4}, "limits": {4, 6}, "log": {0, 3}, "limited-log": {0, 3, 5, 7},
		"proportion": {1, 3}, "percentage": {2, 3},
	} {
		got := latex(t, allModels()[name])
		for i, statement := range statements {
			if strings.Contains(got, statement) != slices.Contains(want, i) {
				t.Errorf("%s is wrong about %s: %s", name, statement, got)
			}
		}
	}
}

func TestFormulasCompile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	document := `\documentclass{article}\usepackage{amsmath}\begin{document}`
	names := []string{"hybrid", "three", "as-multiscale", "normalise", "full", "clamped-lift",
		"limited-log", "percentage", "grouped-log", "grouped-three"}
	for _, name := range names {
		writeFile(t, filepath.Join(folder, name+".tex"), []byte(latex(t, allModels()[name])))
		document += `\input{` + name + "}\n\n"
	}
	log := testenv.LaTeX(t, folder, document+`\end{document}`)
	if !strings.Contains(log, "Output written") {
		t.Errorf("pdflatex wrote no page: %s", log)
	}
}

func TestAFormulaNumbersItsUnitsAsThePagesDo(t *testing.T) {
	imported, err := importer.Read([]byte(`{"activation": "sigmoid", "inputs": ["x"],
		"hidden_weights": [[2], [3], [4]], "hidden_bias": [0, 0, 0],
		"output_weights": [[5, 6, 7]], "output_bias": [0]}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	_, file, err := export.WriteInOrder(imported.Model, "latex", []int{2, 0, 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`7\,\phi_{1} + 5\,\phi_{2} + 6\,\phi_{3}`, `\phi_{1} &= \sigma\bigl(4\,`,
		`\phi_{3} &= \sigma\bigl(3\,`, "on the run's pages"} {
		if !strings.Contains(string(file), want) {
			t.Errorf("%s lacks %s", file, want)
		}
	}
	_, file, err = export.Write(imported.Model, "latex")
	if err != nil || !strings.Contains(string(file), "in the order of the model file") {
		t.Errorf("got %s and %v", file, err)
	}
}
