package block

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/safetensors"
	"basislab/models/unit"
)

// draft is a file that a test can still change.
type draft struct {
	rng      *rand.Rand
	arrays   map[string]safetensors.Array
	metadata map[string]string
}

// small has more rows than one strip of the transposition.
var small = Sizes{Rows: 70, Inputs: 6, Units: 9, Outputs: 5}

func newDraft(sizes Sizes) *draft {
	d := &draft{
		rng:      rand.New(rand.NewPCG(1, 2)),
		arrays:   map[string]safetensors.Array{},
		metadata: map[string]string{"activation": "gelu", "norm": "layer"},
	}
	d.set("inputs", sizes.Rows, sizes.Inputs)
	d.set("norm.weight", sizes.Inputs)
	d.set("norm.bias", sizes.Inputs)
	d.set("up.weight", sizes.Units, sizes.Inputs)
	d.set("up.bias", sizes.Units)
	d.set("down.weight", sizes.Outputs, sizes.Units)
	d.set("down.bias", sizes.Outputs)
	if sizes.Gated {
		d.set("gate.weight", sizes.Units, sizes.Inputs)
		d.set("gate.bias", sizes.Units)
	}
	return d
}

// set gives a tensor random values that a float32 holds exactly.
func (d *draft) set(name string, shape ...int) {
	count := 1
	for _, length := range shape {
		count *= length
	}
	values := make([]float64, count)
	for i := range values {
		values[i] = float64(float32(d.rng.NormFloat64()))
	}
	d.arrays[name] = safetensors.Array{Shape: shape, Values: values}
}

func (d *draft) encode() []byte { return safetensors.Encode(d.arrays, d.metadata) }

func (d *draft) read(t *testing.T) *Block {
	t.Helper()
	b, err := Read(d.encode())
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (d *draft) linear(name string, x []float64) (y []float64) {
	for w := range slices.Chunk(d.arrays[name+".weight"].Values, len(x)) {
		y = append(y, floats.Dot(w, x))
	}
	if bias, found := d.arrays[name+".bias"]; found {
		floats.Add(y, bias.Values)
	}
	return y
}

// output computes one row as PyTorch defines it, with nothing folded.
func (d *draft) output(row []float64, activation *unit.Activation, alpha, eps float64) []float64 {
	x := slices.Clone(row)
	width := float64(len(x))
	switch d.metadata["norm"] {
	case "layer":
		floats.AddConst(-floats.Sum(x)/width, x)
		floats.Scale(1/math.Sqrt(floats.Dot(x, x)/width+eps), x)
	case "rms":
		floats.Scale(1/math.Sqrt(floats.Dot(x, x)/width+eps), x)
	case "l2":
		floats.Scale(1/max(floats.Norm(x, 2), eps), x)
	}
	if gain, found := d.arrays["norm.weight"]; found {
		floats.Mul(x, gain.Values)
		floats.Add(x, d.arrays["norm.bias"].Values)
	}
	hidden := d.linear("up", x)
	if _, found := d.arrays["gate.weight"]; found {
		gate := d.linear("gate", x)
		activation.Apply(gate, alpha)
		floats.Mul(hidden, gate)
	} else {
		activation.Apply(hidden, alpha)
	}
	return d.linear("down", hidden)
}

func (d *draft) checkOutputs(t *testing.T, activation *unit.Activation, alpha, eps float64) {
	t.Helper()
	b := d.read(t)
	outputs := b.Layer.Apply(b.Inputs)
	for i, row := range slices.Collect(slices.Chunk(d.arrays["inputs"].Values, small.Inputs)) {
		want := d.output(row, activation, alpha, eps)
		if !slices.Equal(b.Inputs.Col(i), row) || !floats.EqualApprox(outputs.Col(i), want, 1e-9) {
			t.Fatalf("%v: row %d gives %v, want %v", d.metadata, i, outputs.Col(i), want)
		}
	}
}

func TestTheLayerComputesWhatTheBlockDoes(t *testing.T) {
	for _, activation := range unit.Activations {
		for _, norm := range []string{"layer", "rms", "l2", "none"} {
			for _, isGated := range []bool{false, true} {
				sizes := small
				sizes.Gated = isGated
				d := newDraft(sizes)
				// This eps is longer than some rows, so that it matters under l2 too.
				d.metadata = map[string]string{"activation": activation.Name, "norm": norm, "eps": "2", "alpha": "0.3"}
				d.checkOutputs(t, activation, 0.3, 2)
				if got, err := Measure(d.encode()); err != nil || got != sizes {
					t.Errorf("measured %v, %v; want %v", got, err, sizes)
				}
			}
		}
	}
}

func TestWhatIsLeftOutHasPyTorchsDefault(t *testing.T) {
	d := newDraft(small)
	d.metadata = map[string]string{"activation": "LeakyReLU", "norm": "layer"}
	d.checkOutputs(t, unit.LeakyReLU, 0.01, 1e-5)
	d.metadata = map[string]string{"activation": "ELU", "norm": "rms", "eps": "None"}
	d.checkOutputs(t, unit.ELU, 1, 1.1920929e-7)
	for _, name := range optionalTensors {
		delete(d.arrays, name)
	}
	d.metadata = map[string]string{"activation": "Swish"}
	d.checkOutputs(t, unit.SiLU, 0, 0)
	d.metadata = map[string]string{"activation": "gelu_pytorch_tanh", "norm": "l2"}
	d.checkOutputs(t, unit.GELUTanh, 0, 1e-12)
}

func TestWeightsAfterALayerNormSumToZero(t *testing.T) {
	sizes := small
	sizes.Gated = true
	ridges, _ := newDraft(sizes).read(t).Layer.Network.Blocks[0].Ridges()
	for _, w := range ridges.Gate.Weights.Above(ridges.Up.Weights).RowSlices() {
		if math.Abs(floats.Sum(w)) > 1e-12 {
			t.Fatalf("%v does not sum to zero", w)
		}
	}
}

func TestBatchAxesLabelsAndImages(t *testing.T) {
	d := newDraft(small)
	d.set("inputs", 2, 4, small.Inputs)
	d.metadata["labels"] = `[["a", "", "[", "` + strings.Repeat("æ", 300) + `"], [7, 2.50, 12345678901234567890, true]] `
	d.metadata["image_shape"] = "[1, 2, 3]"
	d.checkOutputs(t, unit.GELU, 0, 1e-5)
	b := d.read(t)
	want := []string{"a", "", "[", strings.Repeat("æ", 200), "7", "2.50", "12345678901234567890", "true"}
	if !slices.Equal(b.Labels, want) || !slices.Equal(b.Image, []int{1, 2, 3}) {
		t.Errorf("got %q and %v", b.Labels, b.Image)
	}
}

func checkFault(t *testing.T, file []byte, want string) {
	t.Helper()
	_, err := Read(file)
	if _, ok := errors.AsType[*message.InputError](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestWrongShapesAreNamed(t *testing.T) {
	for _, c := range []struct {
		name  string
		shape []int
		want  string
	}{
		{"inputs", []int{6}, "must be rows × inputs"},
		{"inputs", []int{0, 6}, "empty"},
		{"inputs", []int{7, 6}, "at least 8"},
		{"inputs", []int{100_001, 6}, "limit is 100000"},
		{"inputs", []int{6, 70}, `"inputs" seems to be transposed`},
		{"inputs", []int{70, 4}, "have 4 numbers, but up.weight takes 6"},
		{"up.weight", []int{6, 9}, `"up.weight" seems to be transposed`},
		{"up.weight", []int{9, 6, 1}, "must be units × inputs"},
		{"down.weight", []int{9, 5}, `"down.weight" seems to be transposed`},
		{"down.weight", []int{5, 8}, "has 9 units, but down.weight takes 8"},
		{"down.weight", nil, "a single number"},
		{"gate.weight", []int{6, 9}, `"gate.weight" seems to be transposed`},
		{"gate.bias", []int{9}, "no gate.weight"},
		{"norm.bias", []int{9}, "it is 9, and must be 6"},
		{"up.biases", []int{9}, `has "up.biases"`},
	} {
		d := newDraft(small)
		d.set(c.name, c.shape...)
		checkFault(t, d.encode(), c.want)
	}
}

func TestWrongMetadataAreNamed(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"activation", "", "no activation"},
		{"activation", "mish", `"mish" is unknown`},
		{"alpha", "NaN", "alpha"},
		{"norm", "", "which norm"},
		{"norm", "batch", `"batch" is unknown`},
		{"eps", "-1", "eps"},
		{"eps", "inf", "eps"},
		{"eps", "small", "eps"},
		{"labels", `["a"]`, "1 label for 70 rows"},
		{"labels", "[" + strings.Repeat("0,", 70) + "0]", "71 labels for 70 rows"},
		{"labels", "[" + strings.Repeat("0,", mostRows) + "0]", "more than 100000 labels"},
		{"labels", `['a']`, "JSON list"},
		{"labels", `[{"a": 1}]`, "JSON list"},
		{"labels", `[null]`, "JSON list"},
		{"image_shape", "[6]", "must be like"},
		{"image_shape", "[2, 2]", "a row has 6 numbers"},
		{"image_shape", "[-2, -3]", "a row has 6 numbers"},
	} {
		d := newDraft(small)
		d.metadata["activation"] = "elu"
		d.metadata[c.key] = c.value
		checkFault(t, d.encode(), c.want)
	}
}

// zeros returns a file whose tensors have some shapes, and a type of two bytes.
func zeros(dtype string, shapes map[string][2]int) []byte {
	members := map[string]any{}
	size := 0
	for name, shape := range shapes {
		end := size + 2*shape[0]*shape[1]
		members[name] = map[string]any{"dtype": dtype, "shape": shape, "data_offsets": []int{size, end}}
		size = end
	}
	header, _ := json.Marshal(members)
	start := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	file := make([]byte, len(start)+size)
	copy(file, start)
	return file
}

func TestOtherFilesAreNamed(t *testing.T) {
	shapes := func(rows, inputs, units, outputs int) map[string][2]int {
		return map[string][2]int{"inputs": {rows, inputs}, "up.weight": {units, inputs}, "down.weight": {outputs, units}}
	}
	checkFault(t, zeros("F16", shapes(8, 8193, 1, 1)), "8193 inputs")
	checkFault(t, zeros("F16", shapes(8, 1, 32_769, 1)), "32769 units")
	checkFault(t, zeros("F16", shapes(8, 1, 1, 8193)), "8193 outputs")
	checkFault(t, zeros("F16", shapes(60_000, 1000, 1, 1)), "60 million")
	checkFault(t, zeros("I16", shapes(8, 1, 1, 1)), `type "I16"`)
	checkFault(t, zeros("I16", map[string][2]int{"h.0.mlp.c_fc.weight": {2, 2}}), "whole checkpoint")
	checkFault(t, zeros("F16", map[string][2]int{"up.weight": {2, 2}}), `no tensor "inputs"`)
	checkFault(t, make([]byte, MaxBytes+1), "larger than 200 MB")

	file := newDraft(small).encode()
	for length := 9; length < len(file); length++ {
		checkFault(t, file[:length], "cut off")
	}
}

func TestNaNAndInfAreFoundBeforeMemoryIsTaken(t *testing.T) {
	for _, value := range []float64{math.NaN(), math.Inf(-1)} {
		d := newDraft(Sizes{Rows: 2000, Inputs: 200, Units: 200, Outputs: 200})
		d.arrays["up.weight"].Values[1234] = value
		file := d.encode()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		checkFault(t, file, `"up.weight" holds NaN or Inf`)
		runtime.ReadMemStats(&after)
		taken := after.TotalAlloc - before.TotalAlloc
		if taken > 100_000 {
			t.Errorf("%d bytes were taken", taken)
		}
	}
}

func BenchmarkReadABlockOfGPT2(b *testing.B) {
	sizes := Sizes{Rows: 10_000, Inputs: 768, Units: 3072, Outputs: 768}
	d := newDraft(sizes)
	d.metadata["labels"] = fmt.Sprintf(`[%s""]`, strings.Repeat(`"a token in its [context]",`, sizes.Rows-1))
	file := d.encode()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(file); err != nil {
			b.Fatal(err)
		}
	}
}
