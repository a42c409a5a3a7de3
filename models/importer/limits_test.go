package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

// modelFile writes a model with one block of a kind, with every number zero.
func modelFile(t *testing.T, kind unit.Kind, units, inputs int) []byte {
	t.Helper()
	m := &models.Model{Format: models.Format, Recipe: "test", Target: models.Variable{Name: "y", Type: table.Number, Scale: 1}}
	for j := range inputs {
		variable := models.Variable{Name: fmt.Sprint("x", j), Type: table.Number, Scale: 1}
		m.Inputs = append(m.Inputs, models.Input{Variable: variable})
	}
	block := unit.ZeroBlock(kind, units, inputs)
	m.Network = models.Network{Inputs: inputs, Blocks: []unit.Block{block}, Weights: dense.New(1, units)}
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func list(item string, count int) string { return "[" + strings.Repeat(item+",", count-1) + item + "]" }

func TestHugeJSONIsRefusedInLittleMemory(t *testing.T) {
	const million = 1_000_000
	for name, file := range map[string]string{
		"a model file of a million units": string(modelFile(t, unit.Sigmoid, million, 1)),
		"one unit too many":               string(modelFile(t, unit.Sigmoid, maxModelUnits+1, 1)),
		"one centre for very many units":  string(modelFile(t, unit.Multiscale, 20_000, 2000)),
		"plain JSON of a million units":   strings.Replace(smallNetwork, "[[1, 2]]", list("[1,2]", million), 1),
		"a million empty objects":         `{"format": 1, "inputs": ` + list(list("{}", 1000), 1000) + "}",
		"millions of empty lists":         `{"hidden_weights": ` + list(list("[]", 2000), 1000) + "}",
		"deep nesting":                    `{"classes": ` + strings.Repeat("[", million),
	} {
		wantCheapRefusal(t, name, []byte(file), "too large to import; the limits are 50000 units", 30)
	}
	wantRefusal(t, "5,000 units", []byte(strings.Replace(smallNetwork, "[[1, 2]]", list("[1,2]", 5000), 1)), "5000 units")
}

func TestMemoryIsAskedForBeforeAFileIsDecoded(t *testing.T) {
	refusal := errors.New("no memory")
	for _, file := range []string{smallNetwork, string(readFile(t, "testdata/reg.onnx"))} {
		if _, err := ReadFrom(strings.NewReader(file), func(int) error { return refusal }); !errors.Is(err, refusal) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheLargestFittedModelsAreImportedAndStoredOnesOpen(t *testing.T) {
	for name, file := range map[string][]byte{
		"knn":      modelFile(t, unit.Neighbour, 20_000, 10),
		"additive": modelFile(t, unit.Curve, 40_000, 10),
	} {
		if _, err := Read(file, nil); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := models.Decode(modelFile(t, unit.Sigmoid, maxModelUnits+1, 1)); err != nil {
		t.Errorf("a stored model beyond the limit on imports: %v", err)
	}
}

func TestADeepModelFileIsBoundedAsAWhole(t *testing.T) {
	m, err := models.Decode(modelFile(t, unit.Sigmoid, 1, 1))
	if err != nil {
		t.Fatal(err)
	}
	wide := models.Layer{Network: models.NewNetwork(1, 1, unit.ZeroBlock(unit.Sigmoid, maxModelUnits/2, 1))}
	for want, layers := range map[string][]models.Layer{
		"100 layers":  slices.Repeat([]models.Layer{m.Layer}, 2*maxLayers),
		"50000 units": {wide, wide, m.Layer},
	} {
		file, err := m.WithLayers(layers).Encode()
		if err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, want, file, want)
	}
}
