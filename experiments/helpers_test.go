package experiments_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/table"
)

// read takes " / " for a line break.
func read(t *testing.T, rows string) *table.Table {
	t.Helper()
	return readWith(t, rows, table.Options{})
}

func readWith(t *testing.T, rows string, options table.Options) *table.Table {
	t.Helper()
	parsed, err := table.Read(strings.NewReader(strings.ReplaceAll(rows, " / ", "\n")), options)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// readPublished reads a benchmark table, whose last column is its target.
func readPublished(t testing.TB, name string) (*table.Table, experiments.Spec) {
	t.Helper()
	file, err := os.ReadFile(testenv.Data(t, name+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := table.Read(bytes.NewReader(file), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rows, experiments.Spec{Target: rows.Columns[len(rows.Columns)-1].Name, SplitColumn: "split"}
}

func numbersIn(t *testing.T, rows, column string) []float64 {
	t.Helper()
	values, err := read(t, rows).Find(column).Values(table.Number)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func run(t *testing.T, rows string, spec experiments.Spec) *experiments.Result {
	t.Helper()
	result, err := experiments.Run(t.Context(), read(t, rows), spec, experiments.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func predictWithNotes(t *testing.T, m *models.Model, rows string) ([]float64, []string) {
	t.Helper()
	predictions, err := m.Predict(read(t, rows))
	if err != nil {
		t.Fatal(err)
	}
	return predictions.Answers.Data, predictions.Notes
}

func predict(t *testing.T, m *models.Model, rows string) []float64 {
	t.Helper()
	values, _ := predictWithNotes(t, m, rows)
	return values
}

func encode(t *testing.T, m *models.Model) []byte {
	t.Helper()
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wantNote(t *testing.T, r *experiments.Result, want string) {
	t.Helper()
	if !slices.ContainsFunc(r.Summary.Notes, func(note string) bool { return strings.Contains(note, want) }) {
		t.Errorf("no note has %q: %q", want, r.Summary.Notes)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

// curveRows is a table of time and signal.
var curveRows = examples.Find("curve").CSV()

// fitCurve fits three sigmoids to curveRows, and returns the result with its normalised spec.
func fitCurve(t *testing.T) (*experiments.Result, experiments.Spec) {
	t.Helper()
	spec, _, err := experiments.Spec{Target: "signal", Model: "mlp", Holdout: new(0.2)}.With("units", 3).Normalise()
	if err != nil {
		t.Fatal(err)
	}
	return run(t, curveRows, spec), spec
}
