package block

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/testenv"
	"basislab/models/dense"
	"basislab/models/safetensors"
	"basislab/models/sphere"
	"basislab/models/unit"
)

func drawnBlock(t *testing.T, rng *rand.Rand, activation, norm string, isGated bool) *Block {
	t.Helper()
	const rows, inputs, units = 1500, 12, 40
	draw := func(scale float64, shape ...int) safetensors.Array {
		values := make([]float64, shape[0]*max(1, (len(shape)-1)*shape[len(shape)-1]))
		for i := range values {
			values[i] = scale * rng.NormFloat64()
		}
		return safetensors.Array{Shape: shape, Values: values}
	}
	tensors := map[string]safetensors.Array{
		"inputs":    draw(1, rows, inputs),
		"up.weight": draw(0.4, units, inputs), "up.bias": draw(0.5, units),
		"down.weight": draw(1, inputs, units), "down.bias": draw(1, inputs),
	}
	if isGated {
		tensors["gate.weight"] = draw(0.4, units, inputs)
	}
	b, err := Read(safetensors.Encode(tensors, map[string]string{"activation": activation, "norm": norm}))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// shareKept is that of the variance of some outputs, which are rows × outputs.
func shareKept(got []float64, want dense.Matrix) float64 {
	variance := 0.0
	for _, output := range want.Transposed().RowSlices() {
		variance += stat.PopVariance(output, nil) * float64(len(output))
	}
	return 1 - math.Pow(floats.Distance(got, want.Data, 2), 2)/variance
}

const runModules = `
import glob
answers = {}
for path in glob.glob("*.safetensors"):
    rows = torch.tensor(json.load(open(path + ".json")))
    with torch.autocast("cpu", torch.bfloat16):  # Neither way to half precision may reach the module's own sums.
        answers[path] = ConvertedBlock(path).to(torch.bfloat16)(rows[None])[0].flatten().tolist()
print(json.dumps(answers))
`

func TestTheModuleKeepsInPyTorchWhatTheConversionSays(t *testing.T) {
	type expected struct {
		outputs dense.Matrix
		kept    float64
	}
	rng := rand.New(rand.NewPCG(1, 1))
	folder := t.TempDir()
	cases := map[string]expected{}
	norms := []string{"layer", "rms", "l2", "none"}
	for i, activation := range unit.Activations {
		b := drawnBlock(t, rng, activation.Name, norms[i%len(norms)], i%3 == 1)
		rows, _ := json.Marshal(b.Inputs.Transposed().RowSlices())
		for _, form := range []string{"radial", "gaussian", "multiscale"} {
			converted, err := b.Convert(t.Context(), sphere.Conversion{To: form}, nil)
			if err != nil || !IsConverted(converted.File) || converted.HoldsRows {
				t.Fatal(activation.Name, form, err)
			}
			name := activation.Name + "-" + form + ".safetensors"
			cases[name] = expected{outputs: b.Layer.Apply(b.Inputs).Transposed(), kept: converted.Kept}
			_ = os.WriteFile(filepath.Join(folder, name), converted.File, 0o600) // Python says so if it is missing.
			_ = os.WriteFile(filepath.Join(folder, name+".json"), rows, 0o600)
		}
	}
	var answers map[string][]float64
	if err := json.Unmarshal([]byte(testenv.Python(t, folder, ModuleCode+runModules, "torch")), &answers); err != nil {
		t.Fatal(err)
	}
	for name, want := range cases {
		// The conversion measures half of these rows, so the two losses differ by sampling.
		lost := 1 - shareKept(answers[name], want.outputs)
		if !(math.Abs(lost-(1-want.kept)) <= 0.3*(1-want.kept)+1e-9) {
			t.Errorf("%s loses %v in PyTorch, and was said to lose %v", name, lost, 1-want.kept)
		}
	}
}

func TestABlockThatPointsAtItsRowsIsMarked(t *testing.T) {
	b := drawnBlock(t, rand.New(rand.NewPCG(2, 2)), "relu", "none", false)
	floats.ScaleTo(b.Layer.Network.Blocks[0].Field(0).Row(3), 2.5, b.Inputs.Col(700))
	converted, err := b.Convert(t.Context(), sphere.Conversion{To: "radial"}, nil)
	if err != nil || !converted.HoldsRows {
		t.Errorf("it is not marked, or gives %v", err)
	}
}

func TestABlockRefusesWhatOnlyAModelCanDo(t *testing.T) {
	for want, to := range map[string]sphere.Conversion{
		"not to dummy":   {To: "dummy"},
		"not fine-tuned": {To: "gaussian", FineTune: true},
		"no layer 1":     {To: "radial", Layer: new(1)},
	} {
		if _, err := CheckConversion(to); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
