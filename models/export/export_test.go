package export_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"basislab/experiments"
	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/export"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/importer"
	"basislab/models/likelihood"
	"basislab/models/sphere"
	"basislab/models/table"
)

// The names and levels would end a string, a comment or a formula in any of the languages.
const (
	hostileName  = `a "dose" \n'); {é} #_$%`
	hostileLevel = `sand\"); quit() #😀`
)

// rows has a number with gaps, a long-tailed one, a date and two categories. Fresh rows go beyond all of them.
func rows(n int, fresh bool) string {
	rng, text := rand.New(rand.NewPCG(uint64(n), 1)), new(strings.Builder)
	out := csv.NewWriter(text)
	_ = out.Write([]string{hostileName, "mass", "day", "soil", "wet", "y", "two", "three"})
	for r := range n {
		dose, mass, soil, wet := rng.NormFloat64(), math.Exp(2*rng.NormFloat64()), rng.IntN(3), rng.IntN(2)
		y := math.Sin(2*dose) + math.Log(mass)/3 + float64(soil*wet) + float64(r%28)/20 + 0.05*rng.NormFloat64()
		row := []string{
			fmt.Sprintf("%.4f", dose), fmt.Sprintf("%.5f", mass), fmt.Sprintf("2024-02-%02d", 1+r%28), []string{"clay", hostileLevel, "loam"}[soil], []string{"no", "yes"}[wet],
			fmt.Sprintf("%.4f", y), fmt.Sprint(y > 1), []string{"low", hostileLevel, "high"}[int(min(max(y, 0), 2))],
		}
		if gap := r % 14; gap == 0 || gap == 3 || fresh && gap < 5 {
			row[gap] = ""
		}
		if fresh && r%9 == 8 {
			row[0], row[3] = "6.5", "peat"
		}
		_ = out.Write(row)
	}
	out.Flush()
	return text.String()
}

func parse(text string) *table.Table {
	t, err := table.Read(strings.NewReader(text), table.Options{})
	if err != nil {
		panic(err)
	}
	return t
}

// allModels has a regression from every recipe, classifiers, every conversion, and every sphere map.
var allModels = sync.OnceValue(func() map[string]*models.Model {
	all, training := map[string]*models.Model{}, parse(rows(120, false))
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	fitted := func(target, recipe string, settings fit.Settings) *models.Model {
		columns := map[string]table.Type{"y": "ignore", "two": "ignore", "three": "ignore"}
		r, err := experiments.Run(context.Background(), training, experiments.Spec{Target: target, Model: recipe, Settings: settings, Columns: columns}, experiments.Options{})
		must(err)
		return r.Model
	}
	for _, recipe := range recipes.All {
		if m := fitted("y", recipe.Name, nil); export.HasFormula(m) {
			all[recipe.Name] = m
		}
	}
	all["full"], all["common"] = fitted("y", "hyperbf", fit.Settings{"metric": "full", "units": 2}), fitted("y", "multiscale", fit.Settings{"scales": "constant", "units": 2})
	all["averaged"] = fitted("three", "grbf", fit.Settings{"starts": 2, "units": 2})
	all["two"], all["three"], all["lifted"] = fitted("two", "hybrid", nil), fitted("three", "hybrid", nil), fitted("y", "mlp", fit.Settings{"init": "kmeans", "units": 1})
	gentle := *all["mlp"]
	gentle.Network = gentle.Network.Clone()
	for k := range gentle.Network.Units() { // so that a dummy input exists
		for j := range gentle.Network.Inputs {
			gentle.Network.Blocks[0].Field(0).Set(k, j, 0.03*float64(j%3-1))
		}
		gentle.Network.Blocks[0].Field(1).Set(k, 0, 2)
	}
	for form, from := range map[string]*models.Model{"radial": all["mlp"], "gaussian": all["mlp"], "multiscale": all["mlp"], "dummy": &gentle} {
		raw, err := from.Inputs.Read(training)
		must(err)
		converted, err := experiments.Convert(context.Background(), from, raw, sphere.Conversion{To: form}, dense.Indices(100))
		must(err)
		all["as-"+form] = converted.Model
	}
	for _, way := range []models.SphereMap{models.Normalise, models.Rescale} {
		mapped := *all["mlp"]
		mapped.Sphere, all[string(way)] = &models.Sphere{Map: way, Radius: 2}, &mapped
	}
	for name, from := range map[string]string{"clamped-lift": "lifted", "clamped-rescale": "rescale"} {
		clamped := *all[from]
		clamped.Sphere = &models.Sphere{Map: clamped.Sphere.Map, Radius: 2.5, Clamp: true} // some rows lie within it, and some beyond
		all[name] = &clamped
	}
	return all
})

const pythonPrelude = `
import glob, importlib.util, numpy as np, pandas as pd
rows = pd.read_csv("rows.csv", float_precision="round_trip")
def report(name, answers, probabilities=None):
    table = pd.DataFrame(probabilities).assign(prediction=np.ravel(answers))
    table.to_csv(name.rsplit(".", 1)[0] + ".csv", index=False, float_format="%.17g")
`

// Each script writes NAME.csv for every model: any probabilities, then the prediction.
var runners = map[string]func(*testing.T, string){
	"python": func(t *testing.T, folder string) {
		testenv.Python(t, folder, pythonPrelude+`
for name in glob.glob("*.py"):
    spec = importlib.util.spec_from_file_location("network", name)
    network = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(network)
    lists = {column.upper() if column == "soil" else column: rows[column].astype(object).where(rows[column].notna(), None).tolist() for column in rows}
    assert (network.predict(lists) == network.predict(rows.assign(day=pd.to_datetime(rows.day)))).all()
    report(name, network.predict(rows), network.predict_proba(rows) if hasattr(network, "CLASSES") else None)
`, "pandas")
	},
	"onnx": func(t *testing.T, folder string) {
		testenv.Python(t, folder, pythonPrelude+`
import onnxruntime
rows["day"] = (pd.to_datetime(rows.day) - pd.Timestamp(0)) / pd.Timedelta(days=1)
for name in glob.glob("*.onnx"):
    session = onnxruntime.InferenceSession(name)
    assert session.get_outputs()[0].name == "prediction"
    feed = {i.name: (rows[i.name].fillna("").to_numpy(object) if i.type == "tensor(string)" else rows[i.name].to_numpy(float))[:, None] for i in session.get_inputs()}
    report(name, *session.run(None, feed))
`, "pandas", "onnxruntime")
	},
	"r": func(t *testing.T, folder string) {
		testenv.R(t, folder, `
rows <- read.csv("rows.csv", check.names = FALSE, encoding = "UTF-8")
for (name in Sys.glob("*.R")) {
  source(name)
  answers <- predict(rows)
  stopifnot(all.equal(answers[7], predict(as.list(transform(rows, day = as.Date(day), check.names = FALSE)[7, ]) |> setNames(names(rows))), check.attributes = FALSE))
  table <- if (is.character(answers)) cbind(matrix(sprintf("%.17g", predict(rows, type = "prob")), nrow(rows)), answers) else cbind(sprintf("%.17g", answers))
  write.csv(table, sub("R$", "csv", name), row.names = FALSE)
}
stopifnot(length(predict(lm(y ~ mass, rows))) > 0)
`)
	},
}

func TestExportsRunAndMatchPredict(t *testing.T) {
	for name, run := range runners {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, fresh := t.TempDir(), rows(45, true)
			write := func(name string, content []byte) {
				if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			write("rows.csv", []byte(fresh))
			for model, m := range allModels() {
				format, file, err := export.Write(m, name)
				if err != nil {
					t.Fatal(err)
				}
				write("m-"+model+"."+format.Extension, file)
			}
			run(t, folder)
			for model, m := range allModels() {
				compare(t, filepath.Join(folder, "m-"+model+".csv"), m, parse(fresh))
			}
		})
	}
}

func compare(t *testing.T, path string, m *models.Model, fresh *table.Table) {
	t.Helper()
	file, readErr := os.ReadFile(path)
	got, parseErr := csv.NewReader(bytes.NewReader(file)).ReadAll()
	want, err := m.Predict(fresh)
	if err := errors.Join(readErr, parseErr, err); err != nil || len(got) != fresh.Rows()+1 {
		t.Fatal(path, len(got), err)
	}
	for r, row := range got[1:] {
		for o, answer := range want.Answers.Col(r) {
			if value, err := strconv.ParseFloat(row[o], 64); err != nil || !(math.Abs(value-answer) <= 1e-9*max(1, math.Abs(answer))) {
				t.Errorf("%s, row %d: %s, want %v", filepath.Base(path), r, row[o], answer)
				return
			}
		}
		if m.Classifies() && row[len(row)-1] != m.Target.Levels[likelihood.Likeliest(want.Answers)[r]] {
			t.Errorf("%s, row %d: the class is %q", filepath.Base(path), r, row[len(row)-1])
		}
	}
}

func latex(t *testing.T, m *models.Model) string {
	t.Helper()
	_, file, err := export.Write(m, "latex")
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func TestAFormulaIsInTheUsersUnitsWithEnoughDigits(t *testing.T) {
	for want, network := range map[string]string{
		`\sigma\bigl(0.0004\,\text{x} - 5\bigr)`: `"input_mean": [12500], "input_scale": [2500]`,
		`\sigma\bigl(\text{x} - 1234567\bigr)`:   `"input_mean": [1234567], "input_scale": [1]`,
	} {
		imported, err := importer.Read([]byte(`{"activation": "sigmoid", "inputs": ["x"], "hidden_weights": [[1]], "hidden_bias": [0], "output_weights": [[1]], "output_bias": [0], `+network+`}`), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := latex(t, imported.Model); !strings.Contains(got, `\text{y} &= \phi_{1} \\`+"\n"+`\phi_{1} &= `+want) {
			t.Errorf("got %s", got)
		}
	}
}

func TestFormulasKeepTextAsTextAndNeedFewDigits(t *testing.T) {
	ours := []string{"allowdisplaybreaks", "begin", "end", "text", "phi", "sigma", "exp", "sin", "ln", "max", "operatorname", "bigl", "bigr", "qquad", "times", "ldots", "cdot", "sum", "usepackage",
		"providecommand", "unicodeor", "ifdefined", "else", "fi"}
	for name, m := range allModels() {
		got := latex(t, m)
		for _, command := range regexp.MustCompile(`\\([a-z]+)`).FindAllStringSubmatch(got, -1) {
			if !slices.Contains(ours, command[1]) && !strings.HasPrefix(command[1], "text") {
				t.Fatalf("%s has the command %s", name, command[0])
			}
		}
		// A formula that misses its model is written with ever more digits.
		if !strings.Contains(got, `a "dose" \textbackslash{}n'); \{é\} \#\_\$\%`) || regexp.MustCompile(`[1-9]\d{13}`).MatchString(strings.ReplaceAll(got, ".", "")) {
			t.Errorf("%s: %.600s", name, got)
		}
	}
}

func TestFormulasCompile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	document := `\documentclass{article}\usepackage{amsmath}\begin{document}`
	for _, name := range []string{"hybrid", "three", "as-multiscale", "normalise", "full", "clamped-lift"} {
		writeFile(t, filepath.Join(folder, name+".tex"), []byte(latex(t, allModels()[name])))
		document += `\input{` + name + "}\n\n"
	}
	if log := testenv.LaTeX(t, folder, document+`\end{document}`); !strings.Contains(log, "Output written") {
		t.Errorf("pdflatex wrote no page: %s", log)
	}
}
