package export_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/export"
	"basislab/models/table"
	"basislab/models/unit"
)

// valueCase is a model of one input, with a column of cells in a file.
type valueCase struct {
	as      table.Type
	levels  []string
	reading table.Conventions
	cells   []string
	// refusedBy lists the ways of calling an export that must fail. The others must answer as predict does.
	refusedBy string
}

// A name with "text" gives the cells as they are written; the others give what pandas or read.csv makes of them.
// r-text runs in the C locale. ONNX takes text only for a category, so any other column that
// pandas leaves as text cannot be given to it.
const everyWay = "python python-text r r-text onnx"

var (
	unmarked   = table.Conventions{}
	marked     = table.Conventions{Missing: []string{"-999", "none given"}}
	comma      = table.Conventions{Decimal: "comma", Missing: []string{"-9,9"}}
	dayFirst   = table.Conventions{DateOrder: "day-first", Missing: []string{"-999"}}
	monthFirst = table.Conventions{DateOrder: "month-first"}

	valueCases = map[string]valueCase{
		"marked number":   {table.Number, nil, marked, []string{"1.5", "-999", "-999.0", ""}, ""},
		"marked by words": {table.Number, nil, marked, []string{"1.5", "none given", "-999.00"}, "onnx"},
		"percent":         {table.Number, nil, marked, []string{"39%", "5%"}, everyWay},
		"thousands":       {table.Number, nil, unmarked, []string{"1,234.5", "2"}, everyWay},
		"decimal comma":   {table.Number, nil, comma, []string{"1,5", "-9,90", "2"}, "onnx"},

		"zones": {table.Date, nil, unmarked, []string{"2024-03-01T10:00:00+02:00", "2024-03-01 10:00:00-0530",
			"2024-03-01T23:30:00.25Z",
			"2024-03-01 10:00:00-03", "2024-03-01 10:00", "2024/3/1", "2024-03", "2024-03-01 10:00:00 UTC", ""}, "onnx"},
		"day first":   {table.Date, nil, dayFirst, []string{"01/02/2024", "3.4.2024 10:30", "-999"}, "onnx"},
		"month first": {table.Date, nil, monthFirst, []string{"01/02/2024", "2024-05-06"}, "onnx"},
		"no order":    {table.Date, nil, unmarked, []string{"21/07/2023"}, everyWay},
		"month names": {table.Date, nil, unmarked, []string{"21 Jul 2023"}, everyWay},

		"T and F":        {table.Category, []string{"F", "T"}, unmarked, []string{"T", "F", ""}, ""},
		"F alone":        {table.Category, []string{"F", "M"}, unmarked, []string{"F", "F"}, ""},
		"TRUE and FALSE": {table.Category, []string{"FALSE", "TRUE"}, unmarked, []string{"TRUE", "FALSE"}, ""},
		"True for TRUE":  {table.Category, []string{"FALSE", "TRUE"}, unmarked, []string{"True", "false"}, ""},
		"rare spellings": {table.Category, []string{"clay loam", "sand"}, unmarked, []string{"cLAY  loam", " sand."},
			"onnx"},
		"new level":           {table.Category, []string{"clay", "sand"}, marked, []string{"peat", "-999", "NA", "sand"}, ""},
		"new accents":         {table.Category, []string{"clay", "sand"}, unmarked, []string{"Zürich"}, "r-text"},
		"levels by case":      {table.Category, []string{"hId", "hid", "x"}, unmarked, []string{"hid", "hId"}, ""},
		"accents":             {table.Category, []string{"café", "tea"}, unmarked, []string{"café", "tea"}, ""},
		"accents in capitals": {table.Category, []string{"café", "tea"}, unmarked, []string{"CAFÉ"}, "r-text"},
		"accents apart":       {table.Category, []string{"café", "tea"}, unmarked, []string{"cafe\u0301"}, "r r-text onnx"},
		"numbered": {table.Category, []string{"1", "2", "100000"}, marked,
			[]string{"1", "2.0", "100000", "7", "-999", ""}, ""},
		"numbered oddly":   {table.Category, []string{"1", "2"}, unmarked, []string{"01", "2e0"}, "onnx"},
		"numbered dressed": {table.Category, []string{"0.05", "0.1"}, unmarked, []string{"5%", "10%"}, everyWay},
		"zeros in front":   {table.Category, []string{"01", "1", "x"}, unmarked, []string{"01", "1"}, "python r"},
		"long codes": {table.Category, []string{"90071992547409921", "90071992547409922"}, unmarked,
			[]string{"90071992547409922", "90071992547409923"}, "r"},
		"long codes and a gap": {table.Category, []string{"90071992547409921", "90071992547409922"}, unmarked,
			[]string{"90071992547409922", ""}, "python r"},
		"a new number among words": {table.Category, []string{"101", "102b"}, unmarked, []string{"103", "101", "102b"}, ""},
		"the level None":           {table.Category, []string{"None", "brick"}, unmarked, []string{"None", "brick"}, "python"},
		"the level NA":             {table.Category, []string{"EU", "NA"}, unmarked, []string{"NA", "EU"}, "python r"},
	}
)

// model answers differently for every value, level and gap.
func (c valueCase) model() *models.Model {
	in := models.Input{Variable: models.Variable{Name: "x", Type: c.as, Levels: c.levels, Scale: 1}, FlagsGaps: true}
	if c.as == table.Date {
		in.Mean, in.Scale = 19_800, 100
	}
	for range c.levels {
		in.Shares = append(in.Shares, 1/float64(len(c.levels)))
	}
	weights := dense.New(1, in.Width())
	for j := range weights.Data {
		weights.Data[j] = 0.3 * math.Sqrt(float64(j+1))
	}
	block := unit.NewBlock(unit.Sigmoid, 1, in.Width(), weights, dense.New(1, 1))
	return &models.Model{
		Format: models.Format, Inputs: models.Inputs{in}, Target: models.Variable{Name: "y", Type: table.Number, Scale: 1},
		Reading: c.reading,
		Layer:   models.Layer{Network: models.NewNetwork(in.Width(), 1).With(block, dense.FromRows([]float64{1}))},
	}
}

func (c valueCase) file() string {
	text := "x;row\n"
	for r, cell := range c.cells {
		text += fmt.Sprintf("%s;%d\n", cell, r)
	}
	return text
}

// Each script prints a line for each case and way: the name, the way, and the answers or an error.
var valueScripts = map[string]func(*testing.T, string) string{
	"python": func(t *testing.T, folder string) string {
		return testenv.Python(t, folder, `
import glob, json, runpy, pandas as pd
for path in glob.glob("*.py"):
    name = path[:-3]
    for way, settings in [("python", {}), ("python-text", dict(dtype=str, keep_default_na=False))]:
        try:
            answers = json.dumps(runpy.run_path(path)["predict"](pd.read_csv(name + ".csv", sep=";", **settings)).tolist())
        except ValueError as error:
            answers = error
        print(name, way, answers, sep="|")
`, "pandas")
	},
	"r": func(t *testing.T, folder string) string {
		return testenv.R(t, folder, `
ways <- list(r = list(), "r-text" = list(colClasses = "character", na.strings = character()))
for (path in Sys.glob("*.R")) for (way in names(ways)) {
  source(path)
  Sys.setlocale("LC_CTYPE", if (way == "r") "C.UTF-8" else "C")
  rows <- do.call(read.csv, c(list(sub("R$", "csv", path), sep = ";"), ways[[way]]))
  answers <- tryCatch(paste0("[", toString(sprintf("%.17g", predict(rows))), "]"), error = conditionMessage)
  cat(sub("[.]R$", "", path), "|", way, "|", answers, "\n", sep = "")
}`)
	},
	"onnx": func(t *testing.T, folder string) string {
		return testenv.Python(t, folder, `
import glob, json, onnxruntime, pandas as pd
for path in glob.glob("*.onnx"):
    name, session = path[:-5], onnxruntime.InferenceSession(path)
    try:
        if session.get_inputs()[0].type == "tensor(string)":
            x = pd.read_csv(name + ".csv", sep=";", dtype=str, keep_default_na=False).x.to_numpy(object)
        else:
            x = pd.read_csv(name + ".csv", sep=";").x.to_numpy(float)
        answers = json.dumps(session.run(None, {"x": x[:, None]})[0].ravel().tolist())
    except Exception as error:
        answers = "it needs numbers" if isinstance(error, ValueError) else " ".join(str(error).split())
    print(name, "onnx", answers, sep="|")
`, "pandas", "onnxruntime")
	},
}

func TestExportsReadAValueAsPredictDoesOrRefuseIt(t *testing.T) {
	for name, run := range valueScripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			for label, c := range valueCases {
				format, file, err := export.Write(c.model(), name)
				if err != nil {
					t.Fatal(err)
				}
				writeFile(t, filepath.Join(folder, label+"."+format.Extension), file)
				writeFile(t, filepath.Join(folder, label+".csv"), []byte(c.file()))
			}
			lines := strings.Split(strings.TrimSpace(run(t, folder)), "\n")
			if len(lines) < len(valueCases) {
				t.Fatalf("got only %q", lines)
			}
			for _, line := range lines {
				parts := strings.SplitN(line, "|", 3)
				valueCases[parts[0]].check(t, parts[0], parts[1], parts[2])
			}
		})
	}
}

func (c valueCase) check(t *testing.T, name, way, printed string) {
	t.Helper()
	if slices.Contains(strings.Fields(c.refusedBy), way) {
		if !strings.Contains(printed, "needs") && !strings.Contains(printed, "must be spelled") {
			t.Errorf("%s, %s: got %s, want an error that says what is needed", name, way, printed)
		}
		return
	}
	m := c.model()
	rows, err := m.RowReader(table.Options{Delimiter: "semicolon", Header: 1}).Read(t.Context(), strings.NewReader(c.file()))
	if err != nil {
		t.Fatal(name, err)
	}
	want, err := m.Predict(rows)
	if err != nil {
		t.Fatal(name, err)
	}
	var got []float64
	if json.Unmarshal([]byte(printed), &got) != nil || !floats.EqualApprox(got, want.Answers.Data, 1e-9) {
		t.Errorf("%s, %s: got %s, want %v", name, way, printed, want.Answers.Data)
	}
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
