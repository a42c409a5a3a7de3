package importer

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/onnx"
	"basislab/models/unit"
)

// describeLayers writes each layer as its parts in order, with "=" where it passes its units on as they are.
func describeLayers(m *models.Model) string {
	var layers []string
	for _, layer := range m.Layers() {
		var parts []string
		if layer.Projection != nil {
			parts = append(parts, "projection")
		}
		if layer.Sphere != nil {
			parts = append(parts, string(layer.Sphere.Map))
		}
		for _, b := range layer.Network.Blocks {
			parts = append(parts, fmt.Sprintf("%s(%d→%d)", b.Kind.Name(), b.Inputs, b.Units))
		}
		if layer.Network.Weights.IsIdentity() && !layer.IsLinear() {
			parts = append(parts, "=")
		}
		if layer.Skip != nil {
			parts = append(parts, "skip")
		}
		layers = append(layers, strings.Join(parts, " "))
	}
	return fmt.Sprint(strings.Join(layers, ", "), "; hidden ", m.HiddenLayers())
}

// denseNetworks has the layers that each network of testdata/dense/make.py must get, however it was exported.
var denseNetworks = map[string]string{
	"batch_norm":         "relu(4→6) =, elu(6→5); hidden [0 1]",
	"branches":           "relu(4→12) skip, tanh(6→6) skip, linear(1→1); hidden [0 1]",
	"branches_on_a_norm": "layer-norm relu(4→6) linear(4→12) skip, silu(12→6) skip, linear(4→1); hidden [0 1]",
	"by_hand":            "leaky_relu(4→5) =, leaky_relu(5→5) =, relu2(5→5); hidden [0 1 2]",
	"concatenated":       "relu(4→3) skip, tanh(7→2) skip, linear(9→1); hidden [0 1]",
	"exponential_units":  "elu(4→5) =, elu(5→5) =, elu(5→5); hidden [0 1 2]",
	"gelus":              "gelu(4→5) =, gelu_tanh(5→5) =, gelu_tanh(5→5) =, silu(5→5); hidden [0 1 2 3]",
	"image":              "relu(4→6); hidden [0]",
	"image_viewed":       "relu(4→6); hidden [0]",
	"llama": "projection rms-norm gated-silu(5→6) skip, rms-norm gated-silu(5→6) skip, " +
		"rms-norm linear(5→1); hidden [0 1]",
	"norm_by_hand":         "layer-norm relu(4→6) =, normalise tanh(6→6), normalise linear(5→1); hidden [0 1]",
	"norm_then_activation": "projection layer-norm relu(6→6), layer-norm tanh(5→5); hidden [0 1]",
	"one_unit_layers":      "tanh(4→1) =, silu(1→1), linear(1→1); hidden [0 1]",
	"post_norm":            "relu(4→6) skip, layer-norm relu(4→6) linear(4→4), layer-norm linear(4→1); hidden [0 1]",
	"pre_norm": "projection layer-norm gelu(5→6) skip, layer-norm gelu(5→6) skip, " +
		"layer-norm linear(5→1); hidden [0 1]",
	"projected_skip": "relu(4→6) skip, relu(5→5); hidden [0 1]",
	"rectifiers": "relu(4→5) =, leaky_relu(5→5) =, leaky_relu(5→5) =, relu2(5→5) =, " +
		"leaky_relu(5→5); hidden [0 1 2 3 4]",
	"residual":                   "relu(4→6) skip, relu(5→6) skip, linear(5→3); hidden [0 1]",
	"rms_norm":                   "projection rms-norm gated-gelu(5→6) skip, rms-norm linear(5→1); hidden [0]",
	"sklearn_default":            "relu(4→100); hidden [0]",
	"sklearn_imputer_normalizer": "projection normalise tanh(4→5) =, tanh(5→4) =, tanh(4→3); hidden [0 1 2]",
	"sklearn_pipeline":           "relu(4→5) =, relu(5→4) =, relu(4→3); hidden [0 1 2]",
	"sklearn_three_classes":      "relu(4→5) =, relu(5→4) =, relu(4→3); hidden [0 1 2]",
	"sklearn_two_classes":        "sigmoid(4→5) =, sigmoid(5→4) =, sigmoid(4→3); hidden [0 1 2]",
	"smooth": "silu(4→5) =, softplus(5→5) =, softplus(5→5) =, tanh(5→5) =, " +
		"sigmoid(5→5); hidden [0 1 2 3 4]",
	"softplus_output": "relu(4→5) =, relu(5→5), softplus(1→1); hidden [0 1]",
	"split_gates":     "gated-sigmoid(4→3) =, gated-gelu(3→3) =, gated-relu(3→3); hidden [0 1 2]",
	"tanh_output":     "elu(4→6) skip, linear(5→1), tanh(1→1); hidden [0]",
	"two_norms":       "layer-norm linear(4→5), layer-norm silu(5→6); hidden [1]",
	"wide_and_deep":   "relu(4→5) skip, relu(6→5) skip, linear(1→1); hidden [0 1]",
}

var wayOfExport = regexp.MustCompile(`(_(old|new)\d+)?\.onnx$`)

func TestDenseNetworksAnswerAsOnnxruntimeDoes(t *testing.T) {
	folder := cmp.Or(os.Getenv("BASISLAB_NETWORKS"), "testdata/dense")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.onnx"))
	if len(paths) < len(denseNetworks) {
		t.Errorf("found only %d networks", len(paths))
	}
	for _, path := range paths {
		name := wayOfExport.ReplaceAllString(filepath.Base(path), "")
		t.Run(filepath.Base(path), func(t *testing.T) {
			if strings.HasPrefix(name, "refused") {
				wantRefusal(t, name, readFile(t, path), blockAdvice)
				return
			}
			checkAnswers(t, path, 2e-5)
			m, _, _ := predictBeside(t, path)
			got := describeLayers(throughItsFile(t, m))
			if got != denseNetworks[name] {
				t.Errorf("%q has the layers %q", name, got)
			}
		})
	}
}

func TestTheSampleNetworksAnswerAsOnnxruntimeDoes(t *testing.T) {
	for name, want := range map[string]string{
		"batchnorm_silu":       "silu(4→12); hidden [0]",
		"bounded_output":       "tanh(4→8), sigmoid(1→1); hidden [0]",
		"gelu_block":           "projection layer-norm gelu(8→16) skip, linear(8→1); hidden [0]",
		"gelu_block_old":       "projection layer-norm gelu(8→16) skip, linear(8→1); hidden [0]",
		"l2_embedding":         "relu(4→8), normalise sigmoid(6→10); hidden [0 1]",
		"relu_two_layers":      "relu(4→12) =, relu(12→8); hidden [0 1]",
		"sklearn_default_relu": "relu(4→12); hidden [0]",
		"swiglu_rmsnorm":       "projection rms-norm gated-silu(8→16) skip, linear(8→1); hidden [0]",
	} {
		path := "testdata/networks/" + name + ".onnx"
		checkAnswers(t, path, 1e-5)
		m, _, _ := predictBeside(t, path)
		if describeLayers(m) != want {
			t.Errorf("%q has the layers %q", name, describeLayers(m))
		}
	}
}

func TestALayerNormKeepsItsEpsilonAndCentresItsUnits(t *testing.T) {
	for _, way := range []string{"old11", "new20"} {
		m, _, _ := predictBeside(t, "testdata/dense/pre_norm_"+way+".onnx")
		for _, layer := range m.Layers() {
			const want = 5 * 1e-5 // the width times PyTorch's eps
			if !near(layer.Sphere.Epsilon, want, want) || layer.Sphere.Radius != 1 {
				t.Errorf("%s: got %+v", way, layer.Sphere)
			}
			for _, weights := range layer.Network.Blocks[0].Field(0).RowSlices() {
				if math.Abs(floats.Sum(weights)) > 1e-12 {
					t.Errorf("%s: the weights %v are not centred", way, weights)
				}
			}
		}
		if !m.Earlier[1].Skip.Weights.IsIdentity() {
			t.Errorf("%s: the second block's skip is %v", way, m.Earlier[1].Skip)
		}
	}
}

// plainMLP writes a network of ReLUs with random weights. With rows above 0 it works only for that many, as an export may.
func plainMLP(rows int, input []int, widths ...int) []byte {
	rng := rand.New(rand.NewPCG(1, 2))
	b := &onnx.Builder{Opset: 18}
	x := b.Input("x", onnx.Double, append([]int{rows}, input...)...)
	x = b.Op("Reshape", x, b.Indices(cmp.Or(rows, -1), widths[0]))
	for i, inputs := range widths[:len(widths)-1] {
		weights := make([]float64, widths[i+1]*inputs)
		for j := range weights {
			weights[j] = rng.NormFloat64() * math.Sqrt(2/float64(inputs))
		}
		if i > 0 {
			x = b.Op("Relu", x)
		}
		x = b.OpWith("Gemm", onnx.Int("transB", 1), x, b.Doubles(weights, widths[i+1], inputs), b.Scalar(0.1))
	}
	b.Output(x, onnx.Double, rows, widths[len(widths)-1])
	return b.File()
}

func TestAnImagesShapeIsNoted(t *testing.T) {
	for _, c := range []struct{ input, want []int }{
		{[]int{1, 3, 4}, []int{3, 4}},
		{[]int{3, 4, 1}, []int{3, 4}},
		{[]int{3, 4}, []int{3, 4}},
		{[]int{3, 2, 2}, nil},
		{[]int{12}, nil},
	} {
		imported, err := Read(plainMLP(0, c.input, 12, 3, 1), nil)
		if err != nil || !slices.Equal(imported.ImageShape, c.want) {
			t.Errorf("%v: got %+v and %v", c.input, imported, err)
		}
	}
}

func TestTheWidestAndTheDeepestNetworksAreImported(t *testing.T) {
	deepest := slices.Repeat([]int{8}, maxLayers+2)
	for name, file := range map[string][]byte{
		"the widest":                    plainMLP(0, []int{20}, 20, maxHiddenUnits, 10),
		"the widest, one row at a time": plainMLP(1, []int{20}, 20, maxHiddenUnits, 10),
		"the deepest":                   plainMLP(0, []int{8}, deepest...),
	} {
		if _, err := Read(file, nil); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	wantRefusal(t, "too wide", plainMLP(0, []int{2}, 2, maxHiddenUnits+1, 1), "4097 units")
	wantRefusal(t, "too deep", plainMLP(0, []int{8}, append(deepest, 8)...), "100 layers")
	wantCheapRefusal(t, "wide identities", plainMLP(0, []int{2}, 2, 4096, 2, 4096, 2, 1), "30 million numbers", 200)
}

func TestALayerThatDiffersFromItsStepsIsCaught(t *testing.T) {
	r, err := newONNXReader(readFile(t, "testdata/dense/llama_old13.onnx"))
	if err != nil {
		t.Fatal(err)
	}
	gated := slices.IndexFunc(r.nonlinear, func(n *nonlinearity) bool { return n.activation != nil })
	r.nonlinear[gated].activation = unit.GELU
	_, err = r.readLayers(func(int) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "gives other numbers") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkImportOfALargeMLP(b *testing.B) {
	for _, rows := range []int{0, 1} {
		file := plainMLP(rows, []int{1, 28, 28}, 784, 1024, 1024, 512, 10)
		b.Run(fmt.Sprint("batch of ", rows), func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(file, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
