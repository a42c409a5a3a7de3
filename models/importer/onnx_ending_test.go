package importer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// endingWith writes the sketch's network and then some steps, each an operator with its constants, as in "Clip 0 1".
func endingWith(steps string) []byte {
	return newSketch(0, nil, func(s *sketch, y string) string {
		for step := range strings.SplitSeq(steps, ", ") {
			words := strings.Fields(step)
			operands := []string{y}
			for _, word := range words[1:] {
				var value float64
				_, _ = fmt.Sscan(word, &value)
				operands = append(operands, s.Scalar(value))
			}
			y = s.Op(words[0], operands...)
		}
		return y
	})
}

// The sketch's score runs from −4 to 4, so that rows meet each of these limits.
var endings = map[string]models.Link{
	"Relu": "", "Max 0": "", "Min 1": "", "Clip -1 2": "", "Max -1, Min 2, Max 0.5": "",
	"Mul -2, Add 1, Relu, Mul 3, Sub 7": "",
	// These need a last layer of one unit.
	"Relu, Neg": "", "Sigmoid, Mul 2, Min 1.9999": "", "Sigmoid, Mul 2, Add 1e-12": "", "Tanh, Relu": "",

	"Exp":                              models.LogLink,
	"Exp, Mul 2.5, Min 30":             models.LogLink,
	"Clip -2 1, Div 4, Exp":            models.LogLink,
	"Sigmoid, Mul 100":                 models.LogitLink,
	"Max -1, Sigmoid, Mul 7, Clip 0 7": models.LogitLink,
}

func TestALinkAndLimitsOnTheOutputAnswerAsOnnxruntimeDoes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for steps := range endings {
		if err := os.WriteFile(filepath.Join(folder, steps+".onnx"), endingWith(steps), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	printed := testenv.Python(t, folder, `
import glob, json, numpy as np, onnxruntime
x = np.random.default_rng(0).normal(size=(60, 2))
answers = {path[:-5]: onnxruntime.InferenceSession(path).run(None, {"x": x})[0].ravel().tolist() for path in glob.glob("*.onnx")}
print(json.dumps(dict(answers, x=x.T.ravel().tolist())))
`, "onnxruntime")
	var want map[string][]float64
	if err := json.Unmarshal([]byte(printed), &want); err != nil {
		t.Fatal(printed, err)
	}
	for steps, link := range endings {
		imported, err := Read(endingWith(steps), nil)
		if err != nil {
			t.Errorf("%s: %v", steps, err)
			continue
		}
		m := throughItsFile(t, imported.Model)
		got := m.Interpret(m.Scores(dense.From(2, 60, want["x"]))).Data
		if m.Target.Link != link || !floats.EqualApprox(got, want[steps], 1e-9) {
			t.Errorf("%s: the link %q gives %v, want %v", steps, m.Target.Link, got, want[steps])
		}
	}
}

// throughItsFile imports a model's own file, and checks that this changes nothing.
func throughItsFile(t *testing.T, m *models.Model) *models.Model {
	t.Helper()
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	imported, err := Read(file, nil)
	if err != nil {
		t.Fatal(err)
	}
	again, err := imported.Model.Encode()
	if err != nil || !bytes.Equal(again, file) {
		t.Errorf("the file %.300s came back as %.300s, with the error %v", file, again, err)
	}
	return imported.Model
}

func TestAnEndingThatAModelCannotExpressIsRefusedByItsStep(t *testing.T) {
	for steps, want := range map[string]string{
		"Exp, Sub 1":              `"Sub" step shifts`,
		"Exp, Exp":                `"Exp" step is a second`,
		"Exp, Min 0":              `"Min" step leaves no room`,
		"Max NaN":                 `"Max" step leaves no room`,
		"Min 1e9, Sigmoid, Mul 2": `"Sigmoid" step stops`,
		"Exp, Sqrt":               `"Sqrt" step`,
	} {
		wantRefusal(t, steps, endingWith(steps), want)
	}
	for want, after := range map[string]func(s *sketch, y string) string{
		`"Clip" step`: func(s *sketch, y string) string { return s.Op("Clip", s.Scalar(1), y) },
		`"Exp" step`: func(s *sketch, _ string) string {
			return s.Op("MatMul", s.Op("Exp", s.units), s.Doubles([]float64{1, 1}, 2, 1))
		},
	} {
		wantRefusal(t, want, newSketch(0, nil, after), want)
	}
}

func TestABareSigmoidIsStillAClassifier(t *testing.T) {
	imported, err := Read(endingWith("Sigmoid, Mul 1"), nil)
	if err != nil || !imported.Model.Classifies() {
		t.Errorf("got %+v and %v", imported, err)
	}
}

func TestThePlainFormHasALinkAndLimits(t *testing.T) {
	with := func(fields string) []byte {
		return []byte(`{"activation": "sigmoid", "hidden_weights": [[1]], "hidden_bias": [0],
			"output_weights": [[4]], "output_bias": [-1], ` + fields + "}")
	}
	for fields, want := range map[string]float64{ // at x = 0 the score is 1
		`"link": "identity"`:              1,
		`"floor": 1.5`:                    1.5,
		`"link": "log"`:                   math.E,
		`"link": "log", "ceiling": 2`:     2,
		`"link": "logit"`:                 1 / (1 + 1/math.E),
		`"link": "logit", "ceiling": 100`: 100 / (1 + 1/math.E),
	} {
		imported, err := Read(with(fields), nil)
		if err != nil {
			t.Fatal(fields, err)
		}
		m := throughItsFile(t, imported.Model)
		got := m.Interpret(m.Scores(dense.New(1, 1))).At(0, 0)
		if !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s: got %v, want %v", fields, got, want)
		}
	}
	for fields, want := range map[string]string{
		`"link": "probit"`:                     `not "probit"`,
		`"floor": 2, "ceiling": 2`:             "above the floor",
		`"link": "logit", "ceiling": -1`:       "above the floor",
		`"link": "log", "classes": ["a", "b"]`: "has classes",
	} {
		wantRefusal(t, fields, with(fields), want)
	}
}

func TestAModelFileComesBackWithMoreGroupsThanAnyModelHasUnits(t *testing.T) {
	m, err := models.Decode(modelFile(t, unit.Sigmoid, 1, 1))
	if err != nil {
		t.Fatal(err)
	}
	m.Groups = &models.Groups{Column: "patient", Offsets: make([][]float64, 1), Narrowing: 0.5}
	for label := range maxModelUnits + 1 {
		m.Groups.Labels = append(m.Groups.Labels, fmt.Sprint(label))
		m.Groups.Offsets[0] = append(m.Groups.Offsets[0], math.Sin(float64(label)))
	}
	throughItsFile(t, m)
}
