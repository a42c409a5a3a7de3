package block

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestACapturedBlockAddsWhatItDidInPyTorch(t *testing.T) {
	folder := t.TempDir()
	printed := testenv.Python(t, folder, CaptureCode+string(readFile(t, "testdata/variants.py")), "torch")
	var cases map[string]struct {
		Activation string
		Added      []float64 // row by row
		Tolerance  float64   // as a share of their length
		Labels     []string
	}
	if err := json.Unmarshal([]byte(printed), &cases); err != nil || len(cases) == 0 {
		t.Fatal(err, printed)
	}
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			b, err := Read(readFile(t, filepath.Join(folder, name+".safetensors")))
			if err != nil {
				t.Fatal(err)
			}
			ridges, _ := b.Layer.Network.Blocks[0].Ridges()
			if ridges.Activation.Name != want.Activation || !slices.Equal(b.Labels, want.Labels) {
				t.Errorf("got %s and the labels %q", ridges.Activation.Name, b.Labels)
			}
			added := b.Layer.Apply(b.Inputs).Transposed().Data
			share := floats.Distance(added, want.Added, 2) / floats.Norm(want.Added, 2)
			if !(share <= want.Tolerance) {
				t.Errorf("it differs by %g, and may by %g", share, want.Tolerance)
			}
		})
	}
}
