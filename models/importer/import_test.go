package importer

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// predictBeside imports a network, and gives it the rows of the CSV beside it.
func predictBeside(t *testing.T, path string) (*models.Model, *table.Table, *models.Predictions) {
	t.Helper()
	imported, err := Read(readFile(t, path), nil)
	if err == nil && !imported.Named {
		err = imported.NameInputs([]string{"a", "b", "c", "d"})
	}
	if err != nil {
		t.Fatal(path, err)
	}
	csv := readFile(t, strings.TrimSuffix(path, filepath.Ext(path))+".csv")
	rows, err := table.Read(bytes.NewReader(csv), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	predictions, err := imported.Model.Predict(rows)
	if err != nil {
		t.Fatal(err)
	}
	return imported.Model, rows, predictions
}

// checkAnswers compares a network with the expected and expected_p_CLASS columns of the CSV beside it.
func checkAnswers(t *testing.T, path string, tolerance float64) {
	t.Helper()
	m, rows, got := predictBeside(t, path)
	columns := []string{"expected"}
	if m.Classifies() {
		columns = nil
		for _, class := range m.Target.Levels {
			columns = append(columns, "expected_p_"+class)
		}
	}
	compared := 0
	for o, name := range columns {
		column := rows.Find(name)
		if column == nil {
			continue
		}
		want, err := column.Values(table.Number)
		if err != nil || !floats.EqualApprox(got.Answers.Row(o), want, tolerance) {
			t.Errorf("%s, %s: got %v, want %v (%v)", path, name, got.Answers.Row(o), want, err)
		}
		compared++
	}
	unexpected := func(note string) bool { return note != "" && !strings.HasSuffix(note, "was filled in") }
	if compared == 0 || slices.ContainsFunc(got.Notes, unexpected) {
		t.Errorf("%s: compared %d columns of %v, with the notes %q", path, compared, columns, got.Notes)
	}
}

func TestONNXNetworksAnswerAsTheirFrameworksDo(t *testing.T) {
	names := []string{"reg", "reg_std", "reg_l2", "reg_tanh", "multi", "minmax", "double", "binary",
		"torch", "torch_scores", "relu", "deep", "torch_deep"}
	for _, name := range names {
		checkAnswers(t, "testdata/"+name+".onnx", 1e-5)
	}
}

const smallNetwork = `{"activation": "tanh", "hidden_weights": [[1, 2]], "hidden_bias": [0],
	"output_weights": [[3]], "output_bias": [0]}`

const deepNetwork = `{"activation": "tanh", "output_weights": [[3]], "output_bias": [1], "hidden_layers": [
	{"weights": [[1, 2], [-1, 0]], "bias": [0, 0.5]},
	{"activation": "leaky_relu", "alpha": 0.2, "weights": [[-1, 2]], "bias": [0]}]}`

func scoreOf(t *testing.T, file string, at ...float64) float64 {
	t.Helper()
	imported, err := Read([]byte(file), nil)
	if err != nil {
		t.Fatal(err)
	}
	return throughItsFile(t, imported.Model).Scores(dense.From(len(at), 1, at)).At(0, 0)
}

func TestThePlainFormHasEveryActivationAndSeveralLayers(t *testing.T) {
	for _, activation := range unit.Activations {
		got := scoreOf(t, strings.Replace(smallNetwork, "tanh", activation.Name, 1), 0.5, -1)
		want := 3 * activation.At(-1.5, defaultAlphas[activation])
		if !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s: got %v, want %v", activation.Name, got, want)
		}
	}
	got := scoreOf(t, deepNetwork, 1, 0.5)
	want := 1 + 3*0.2*(2*math.Tanh(-0.5)-math.Tanh(2))
	if !(math.Abs(got-want) < 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRefusalsGiveTheReason(t *testing.T) {
	onnx := func(name string) string { return string(readFile(t, "testdata/"+name+".onnx")) }
	for _, c := range []struct{ file, want string }{
		{onnx("reg")[:300], "cut short"},
		{"\x80\x04\x95", "pickle"},
		{"PK\x03\x04", "pickle"},
		{"a,b\n1,2\n", "not a network"},
		{strings.Replace(smallNetwork, "tanh", "mish", 1), `units are "mish"`},
		{strings.Replace(smallNetwork, "[[3]]", "[[3, 4]]", 1), "sizes disagree"},
		{strings.Replace(smallNetwork, "hidden_bias", "bias", 1), `unknown field "bias"`},
		{strings.Replace(smallNetwork, "{", `{"inputs": ["a", "a"], `, 1), "a name of its own"},
		{strings.Replace(smallNetwork, "{", `{"classes": [1, "1"], `, 1), "a name of its own"},
		{strings.Replace(smallNetwork, "{", `{"classes": [0, 1], "output_scale": 2, `, 1), "for a regression"},
		{strings.Replace(smallNetwork, "{", `{"output_scale": 0, `, 1), "must be positive"},
		{strings.Replace(smallNetwork, "[[1, 2]]", "[[1, null]]", 1), "a null"},
		{strings.Replace(smallNetwork, "[[1, 2]]", "[1, 2]", 1), `"hidden_weights" has a value of the wrong type`},
		{strings.Replace(deepNetwork, "[[-1, 2]]", "[[-1]]", 1), "hidden layer 2 has 2 inputs"},
		{strings.Replace(deepNetwork, "[[-1, 2]]", "[]", 1), "a row for each unit"},
		{strings.Replace(deepNetwork, "0.2", "1e200", 1), "beyond 1e100"},
		{strings.Replace(deepNetwork, "{", `{"hidden_bias": [0], `, 1), "cannot have hidden_weights"},
		{smallNetwork + smallNetwork, "more text"},
	} {
		wantRefusal(t, c.want, []byte(c.file), c.want)
	}
}

func FuzzNetworksAreReadOrRefused(f *testing.F) {
	f.Add([]byte(smallNetwork))
	f.Add([]byte(deepNetwork))
	seeds := []string{"multi", "reg_l2", "binary", "torch", "float16", "exporters/frame_imputer", "exporters/torch_new_normalize",
		"dense/llama_old13", "dense/post_norm_old17", "dense/split_gates_new20", "dense/concatenated_old17"}
	for _, name := range seeds {
		f.Add(readFile(f, "testdata/"+name+".onnx"))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		imported, err := Read(file, nil)
		if _, ok := errors.AsType[*message.InputError](err); ok {
			return
		}
		if err == nil {
			file, err = imported.Model.Encode()
		}
		if err == nil {
			_, err = models.Decode(file)
		}
		if err != nil {
			t.Error(err)
		}
	})
}
