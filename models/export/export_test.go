package export_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/export"
	"basislab/models/likelihood"
	"basislab/models/table"
)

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
    lists = {column: rows[column].astype(object).where(rows[column].notna(), None).tolist() for column in rows}
    lists["SOIL"] = lists.pop("soil")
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
    feed = {}
    for declared in session.get_inputs() + session.get_overridable_initializers():
        column = rows[declared.name]
        values = column.fillna("").to_numpy(object) if declared.type == "tensor(string)" else column.to_numpy(float)
        feed[declared.name] = values[:, None]
    report(name, *session.run(None, feed))
`, "pandas", "onnxruntime")
	},
	"r": func(t *testing.T, folder string) {
		testenv.R(t, folder, `
rows <- read.csv("rows.csv", check.names = FALSE, encoding = "UTF-8")
for (name in Sys.glob("*.R")) {
  source(name)
  answers <- predict(rows)
  dated <- transform(rows, day = as.Date(day), check.names = FALSE)
  one_row <- setNames(as.list(dated[7, ]), names(rows))
  stopifnot(all.equal(answers[7], predict(one_row), check.attributes = FALSE))
  if (is.character(answers)) {
    table <- cbind(matrix(sprintf("%.17g", predict(rows, type = "prob")), nrow(rows)), answers)
  } else {
    table <- cbind(sprintf("%.17g", answers))
  }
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
			folder := t.TempDir()
			fresh := rows(45, true)
			writeFile(t, filepath.Join(folder, "rows.csv"), []byte(fresh))
			all := maps.Clone(allModels())
			maps.Copy(all, layeredModels())
			for model, m := range all {
				format, file, err := export.Write(m, name)
				if err != nil {
					t.Fatal(err)
				}
				writeFile(t, filepath.Join(folder, "m-"+model+"."+format.Extension), file)
			}
			run(t, folder)
			for model, m := range all {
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
			value, err := strconv.ParseFloat(row[o], 64)
			agrees := math.Abs(value-answer) <= 1e-9*max(1, math.Abs(answer))
			if err != nil || !agrees {
				t.Errorf("%s, row %d: %s, want %v", filepath.Base(path), r, row[o], answer)
				return
			}
		}
		if m.Classifies() && row[len(row)-1] != m.Target.Levels[likelihood.Likeliest(want.Answers)[r]] {
			t.Errorf("%s, row %d: the class is %q", filepath.Base(path), r, row[len(row)-1])
		}
	}
}
