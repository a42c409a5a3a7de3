package importer

import (
	"bytes"
	"errors"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/onnx"
	"basislab/models/table"
)

func wantRefusal(t *testing.T, name string, file []byte, want string) {
	t.Helper()
	_, err := Read(file, nil)
	_, worded := errors.AsType[*message.InputError](err)
	if !worded || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", name, err, want)
	}
}

// wantCheapRefusal also bounds all the memory that is ever allocated, so its test must not run beside another.
func wantCheapRefusal(t *testing.T, name string, file []byte, want string, megabytes uint64) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantRefusal(t, name, file, want)
	runtime.ReadMemStats(&after)
	used := (after.TotalAlloc - before.TotalAlloc) >> 20
	if used > megabytes {
		t.Errorf("%s: the refusal took %d MB", name, used)
	}
}

func TestTheExportersNetworksAnswerAsOnnxruntimeDoes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/exporters/*.onnx")
	compared := 0
	for _, path := range paths {
		name := filepath.Base(path)
		if strings.HasPrefix(name, "refused") || name == "renamed.onnx" { // that one needs its table, for its names
			continue
		}
		t.Run(name, func(t *testing.T) { checkAnswers(t, path, 1e-5) })
		compared++
	}
	if compared < 30 {
		t.Errorf("found only %d networks", compared)
	}
}

func TestUnusualGraphsAnswerAsOnnxruntimeDoes(t *testing.T) {
	rows, err := table.Read(bytes.NewReader(readFile(t, "testdata/onnx_answers.csv")), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tolerances := map[string]float64{"float16": 3e-3, "identity_bias": 2e-6, "double_normalizer": 2e-6, "scaled_output": 2e-6}
	for name, tolerance := range tolerances {
		imported, err := Read(readFile(t, "testdata/"+name+".onnx"), nil)
		if err != nil {
			t.Fatal(name, err)
		}
		if err := imported.NameInputs([]string{"a", "b", "c"}); err != nil {
			t.Fatal(err)
		}
		got, err := imported.Model.Predict(rows)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := rows.Find(name).Values(table.Number)
		if !floats.EqualApprox(got.Answers.Data, want, tolerance) {
			t.Errorf("%s: got %v, want %v", name, got.Answers.Data, want)
		}
	}
}

func TestWhatAModelCannotExpressIsRefusedByItsStep(t *testing.T) {
	for name, want := range map[string]string{
		"two_outputs":                                 `"Gemm" step gives "lv"`,
		"dense/refused_attention_old17":               `"MatMul" step`,
		"dense/refused_epsilon_outside_old17":         `"Div" step`,
		"dense/refused_hardswish_old17":               `"HardSwish" step`,
		"dense/refused_image_convolution_old17":       `"Conv" step`,
		"dense/refused_low_threshold_new20":           `"Where" step`,
		"dense/refused_mish_old13":                    `"Mul" step`,
		"dense/refused_relu6_old17":                   `"Clip" step`,
		"exporters/refused_clip":                      `"Clip" step`,
		"exporters/refused_imputer_zero":              `"Imputer" step`,
		"exporters/refused_l1":                        `"Normalizer" step`,
		"exporters/refused_multilabel":                `"Binarizer" step`,
		"exporters/refused_one_hot":                   `"OneHotEncoder" step`,
		"exporters/refused_rounding":                  `"Cast" step (named "Cast2") rounds`,
		"exporters/refused_torch_new_softmax_of_rows": `"Softmax" step`,
		"exporters/refused_torch_old_softmax_of_rows": `"Softmax"`,
		"exporters/refused_two_targets":               `"Reshape" step`,
	} {
		wantRefusal(t, name, readFile(t, "testdata/"+name+".onnx"), want)
	}
}

// sketch writes the network 3·tanh(x₁ + 2·x₂) − tanh(x₂ − x₁ + 0.5), with other steps before its layers, and after them.
type sketch struct {
	onnx.Builder
	x, units string
}

func newSketch(rows int, before func(s *sketch) string, after func(s *sketch, score string) string) []byte {
	s := &sketch{Builder: onnx.Builder{Opset: 18}}
	s.x = s.Input("x", onnx.Double, rows, 2)
	features := s.x
	if before != nil {
		features = before(s)
	}
	s.units = s.Op("Tanh", s.Op("Gemm", features, s.Doubles([]float64{1, -1, 2, 1}, 2, 2), s.Doubles([]float64{0, 0.5}, 2)))
	score := s.Op("MatMul", s.units, s.Doubles([]float64{3, -1}, 2, 1))
	if after != nil {
		score = after(s, score)
	}
	s.Output(score, onnx.Double, rows, 1)
	return s.File()
}

func TestAnyAffineStepsAreFoldedIn(t *testing.T) {
	network := func(a, b float64) float64 { return 3*math.Tanh(a+2*b) - math.Tanh(b-a+0.5) }
	const a, b = 0.3, -0.4
	for name, c := range map[string]struct {
		file []byte
		at   []float64
		want float64
	}{
		"negated and swapped inputs, normalised": {newSketch(0, func(s *sketch) string {
			return s.Op("LpNormalization", s.OpWith("Gather", onnx.Int("axis", 1),
				s.Op("Mul", s.x, s.Doubles([]float64{-1, 1}, 2)), s.Indices(1, 0)))
		}, nil), []float64{a, b}, network(b/0.5, -a/0.5)},
		"a mean far above the spread": {newSketch(0, func(s *sketch) string { return s.Op("Sub", s.x, s.Scalar(1<<40)) }, nil),
			[]float64{1<<40 + 0.25, 1<<40 - 0.5}, network(0.25, -0.5)},
		"a branch added to itself": {newSketch(0, nil, func(s *sketch, score string) string {
			return s.Op("Add", score, s.Op("Neg", s.Op("Mul", score, s.Scalar(3))))
		}), []float64{a, b}, -2 * network(a, b)},
		"a batch of a fixed size": {newSketch(100, nil, func(s *sketch, score string) string {
			return s.Op("Reshape", score, s.Indices(100))
		}), []float64{a, b}, network(a, b)},
		"a step that feeds no output": {newSketch(0, nil, func(s *sketch, score string) string {
			s.Op("Relu", score)
			return score
		}), []float64{a, b}, network(a, b)},
	} {
		imported, err := Read(c.file, nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := imported.Model.Scores(dense.From(2, 1, c.at)).At(0, 0)
		if !(math.Abs(got-c.want) < 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestStepsAroundTheUnitsBecomeLayers(t *testing.T) {
	network := func(a, b float64) float64 { return 3*math.Tanh(a+2*b) - math.Tanh(b-a+0.5) }
	const a, b = 0.3, -0.4
	y := network(a, b)
	after := func(steps func(s *sketch, y string) string) []byte { return newSketch(0, nil, steps) }
	for name, c := range map[string]struct {
		file []byte
		want float64
	}{
		"a faint skip": {after(func(s *sketch, y string) string {
			return s.Op("Add", y, s.Op("MatMul", s.x, s.Doubles([]float64{1e-12, 0}, 2, 1)))
		}), y + 1e-12*a},
		"tanh on the output": {after(func(s *sketch, y string) string { return s.Op("Tanh", y) }), math.Tanh(y)},
		"a sigmoid that is near 0 for every row": {after(func(s *sketch, y string) string {
			return s.Op("Neg", s.Op("Sigmoid", s.Op("Sub", y, s.Scalar(100))))
		}), -1 / (1 + math.Exp(100-y))},
		"the output's size": {after(func(s *sketch, y string) string { return s.Op("Max", y, s.Op("Neg", y)) }), math.Abs(y)},
		"a skip around a ReLU": {after(func(s *sketch, y string) string {
			return s.Op("Add", y, s.Op("Relu", y))
		}), y + max(y, 0)},
		"mixed inputs, normalised": {newSketch(0, func(s *sketch) string {
			return s.Op("LpNormalization", s.Op("Add", s.x, s.OpWith("Gather", onnx.Int("axis", 1), s.x, s.Indices(0))))
		}, nil), network(2*a/math.Hypot(2*a, a+b), (a+b)/math.Hypot(2*a, a+b))},
	} {
		got := scoreOf(t, string(c.file), a, b)
		if !(math.Abs(got-c.want) < 1e-13*math.Abs(c.want)) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAStepIsRefusedThoughNoProbeWouldMeetIt(t *testing.T) {
	for want, file := range map[string][]byte{
		`"Clip" step`: newSketch(0, func(s *sketch) string { return s.Op("Clip", s.x, s.Scalar(-1e9), s.Scalar(1e9)) }, nil),
		`"Mul" step`: newSketch(0, func(s *sketch) string {
			return s.Op("Add", s.x, s.Op("Mul", s.Op("Mul", s.x, s.Scalar(1e-30)), s.x))
		}, nil),
		`"Min" step`: newSketch(0, func(s *sketch) string { return s.Op("Min", s.Op("Relu", s.x), s.Scalar(1e9)) }, nil),
		`"Gather" step mixes the rows`: newSketch(0, func(s *sketch) string {
			return s.Op("Add", s.x, s.Op("Gather", s.x, s.Indices(-1)))
		}, nil),
		`"Mul" step mixes the rows`: newSketch(0, func(s *sketch) string { // it multiplies by their number
			return s.Op("Mul", s.x, s.OpWith("Cast", onnx.Int("to", int(onnx.Double)),
				s.OpWith("Shape", onnx.Int("end", 1), s.x)))
		}, nil),
		`attribute "broadcast"`: newSketch(0, func(s *sketch) string {
			return s.OpWith("Add", onnx.Int("broadcast", 1), s.x, s.Scalar(1))
		}, nil),
		`"my.own.Identity" step`: newSketch(0, func(s *sketch) string {
			return s.Add(onnx.Node{Op: "Identity", Domain: "my.own", Operands: []string{s.x}})
		}, nil),
	} {
		wantRefusal(t, want, file, want)
	}
}

func TestHugeGraphsAreRefusedInLittleMemory(t *testing.T) {
	chain := func(steps int, op string) []byte {
		return newSketch(0, func(s *sketch) string {
			x := s.Op("Expand", s.Op("Unsqueeze", s.x, s.Indices(2)), s.Indices(1, 1, 20_000))
			for range steps {
				x = s.Op(op, x)
			}
			return x
		}, nil)
	}
	wide := &sketch{Builder: onnx.Builder{Opset: 18}}
	zeros := make([]float64, 1_000_000)
	input := wide.Input("x", onnx.Double, 0, 1)
	units := wide.Op("Tanh", wide.Op("MatMul", input, wide.Doubles(zeros, 1, len(zeros))))
	wide.Output(wide.Op("MatMul", units, wide.Doubles(zeros, len(zeros), 1)), onnx.Double, 0, 1)
	// A second graph, which replaces the first: its tag and length, one empty output, and the empty nodes.
	graphOfEmptyNodes := slices.Concat([]byte{0x3a, 0x82, 0x80, 0x80, 0x01, 0x62, 0}, bytes.Repeat([]byte{0x0a, 0}, 1<<20))
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"a million units": {wide.File(), "too large"},
		"a huge constant": {newSketch(0, func(s *sketch) string {
			return s.Op("Add", s.x, s.Op("Expand", s.Scalar(1), s.Indices(1<<30, 1<<30)))
		}, nil), "too large"},
		"many large steps": {chain(1000, "Neg"), "too large"},
		"too many steps":   {chain(onnx.MaxSteps, "Identity"), "too large"},
		"a false shape": {newSketch(0, func(s *sketch) string {
			return s.Op("Add", s.x, s.Doubles(nil, 3000, 3000))
		}, nil), "has 0 elements"},
		"a huge batch": {newSketch(1<<40, nil, func(s *sketch, score string) string {
			return s.Op("Reshape", score, s.Indices(1<<40))
		}), `"Reshape" step`},
		"a cycle": {newSketch(0, func(s *sketch) string {
			return s.Add(onnx.Node{Op: "Neg", Operands: []string{"z"}, Result: "z"})
		}, nil), `needs "z"`},
		"a million nodes": {slices.Concat(newSketch(0, nil, nil), graphOfEmptyNodes), "graph is too large"},
	} {
		wantCheapRefusal(t, name, c.file, c.want, 120)
	}
}
