package export_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/export"
	"basislab/models/table"
)

// groupCase is a model with groups in a column, and a file of rows to predict for.
type groupCase struct {
	column string
	labels []string
	// header names the file's second column, which has the cells. Its first is the input x.
	header string
	cells  []string
	// known is how many of the cells name a group that the model has.
	known int
}

func manyLabels() (labels []string) {
	for i := range 30_000 {
		labels = append(labels, fmt.Sprintf("Patient %x of ward %d", i*2654435761, i%7))
	}
	return labels
}

var groupCases = map[string]groupCase{
	"absent":            {"id", []string{"a", "b"}, "other", []string{"a", "b"}, 0},
	"words":             {"id", []string{"Ann", "Bo"}, "id", []string{"Bo", "ANN", "Cy", "", "NA", "12"}, 2},
	"numbered":          {"id", []string{"1", "2", "100000"}, "id", []string{"2", "1.0", "100000", "7", ""}, 3},
	"a word for one":    {"id", []string{"1", "2"}, "id", []string{"2", "new", "P1", "1"}, 2},
	"numbers and words": {"id", []string{"101", "102b"}, "id", []string{"103", "101", "102B"}, 2},
	"zeros in front":    {"id", []string{"007", "012"}, "id", []string{"012", "7", "8"}, 2},
	"only gaps":         {"id", []string{"1", "2"}, "id", []string{"", ""}, 0},
	"one row":           {"id", []string{"a", "b"}, "id", []string{"b"}, 1},
	"an output's name":  {"prediction", []string{"a", "b"}, "prediction", []string{"b", "c"}, 1},
	"an input's name":   {"x", []string{"0", "5"}, "other", []string{"a", "b"}, 1},
	"many":              {"id", manyLabels(), "id", []string{manyLabels()[29_999], "Patient 1 of ward 9"}, 1},
}

func (c groupCase) model() *models.Model {
	return withGroups(valueCase{as: table.Number}.model(), c.column, c.labels)
}

func (c groupCase) file() string {
	text := "x," + c.header + "\n"
	for r, cell := range c.cells {
		text += fmt.Sprintf("%d,%s\n", r, cell)
	}
	return text
}

// Each script prints a line for each case: the name and the answers.
var groupScripts = map[string]func(*testing.T, string) string{
	"python": func(t *testing.T, folder string) string {
		return testenv.Python(t, folder, `
import glob, runpy, pandas as pd
for path in glob.glob("*.py"):
    print(path[:-3], runpy.run_path(path)["predict"](pd.read_csv(path[:-3] + ".csv")).tolist(), sep="|")
`, "pandas")
	},
	"r": func(t *testing.T, folder string) string {
		return testenv.R(t, folder, `
for (path in Sys.glob("*.R")) {
  source(path)
  answers <- predict(read.csv(sub("R$", "csv", path)))
  stopifnot(identical(answers, predict(read.csv(sub("R$", "csv", path), stringsAsFactors = TRUE))))
  cat(sub("[.]R$", "", path), "|[", toString(sprintf("%.17g", answers)), "]\n", sep = "")
}`)
	},
	"onnx": func(t *testing.T, folder string) string {
		return testenv.Python(t, folder, `
import glob, onnxruntime, pandas as pd
onnxruntime.set_default_logger_severity(3)
for path in glob.glob("*.onnx"):
    session = onnxruntime.InferenceSession(path)
    rows = pd.read_csv(path[:-5] + ".csv", dtype=str, keep_default_na=False)
    assert [declared.name for declared in session.get_inputs()] == ["x"]
    feed = {"x": rows[["x"]].to_numpy(float)}
    [groups] = session.get_overridable_initializers()
    column = groups.name.removeprefix("input_").removeprefix("group_")
    if column in rows:
        feed[groups.name] = rows[[column]].to_numpy(object)
    print(path[:-5], session.run(None, feed)[0].ravel().tolist(), sep="|")
`, "pandas", "onnxruntime")
	},
}

func TestExportsGiveAKnownGroupItsOffsetAndAnyOtherNone(t *testing.T) {
	for name, run := range groupScripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			for label, c := range groupCases {
				format, file, err := export.Write(c.model(), name)
				if err != nil {
					t.Fatal(err)
				}
				writeFile(t, filepath.Join(folder, label+"."+format.Extension), file)
				writeFile(t, filepath.Join(folder, label+".csv"), []byte(c.file()))
			}
			lines := strings.Split(strings.TrimSpace(run(t, folder)), "\n")
			if len(lines) != len(groupCases) {
				t.Fatalf("got %q", lines)
			}
			for _, line := range lines {
				label, printed, _ := strings.Cut(line, "|")
				groupCases[label].check(t, label, printed)
			}
		})
	}
}

func (c groupCase) check(t *testing.T, name, printed string) {
	t.Helper()
	m := c.model()
	rows := must(m.RowReader(table.Options{Header: 1}).Read(t.Context(), strings.NewReader(c.file())))
	known := floats.Count(func(index float64) bool { return index >= 0 }, m.Groups.Read(rows))
	if known != c.known {
		t.Errorf("%s: predict knows %d of the groups, want %d", name, known, c.known)
	}
	want := must(m.Predict(rows)).Answers.Data
	var got []float64
	if json.Unmarshal([]byte(printed), &got) != nil || !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("%s: got %s, want %v", name, printed, want)
	}
}

func TestAnExportWarnsOfTheLabelsIfAndOnlyIfItHoldsThem(t *testing.T) {
	grouped := groupCase{column: "patient", labels: []string{"Quixote"}}.model()
	ungrouped := valueCase{as: table.Number}.model()
	for _, format := range export.Formats {
		for _, m := range []*models.Model{grouped, ungrouped} {
			_, file, err := export.Write(m, format.Name)
			holds := strings.Contains(string(file), "Quixote")
			if err != nil || holds != (m == grouped && format.Name != "latex") {
				t.Errorf("%s: holds the label is %v, with the error %v", format.Name, holds, err)
			}
			if strings.Contains(string(file), export.LabelsWarning) != holds {
				t.Errorf("%s: the warning is wrong for a file of which holds the label is %v", format.Name, holds)
			}
		}
	}
}

func TestAFormulaNamesTheOffsetAtTheScaleOfTheModelFile(t *testing.T) {
	m := groupCase{column: "patient", labels: []string{"a", "b"}}.model()
	m.Target.Scale = 2.5
	got := latex(t, m)
	for _, want := range []string{`\text{y} &= 2.5\,\phi_{1} + 2.5\,b_{\text{patient}}`, "offsets of the 2 groups"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}
