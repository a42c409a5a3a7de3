package recipes

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

var update = flag.Bool("update", false, "write the kept model files again")

// A change that is meant to leave the fits as they are must give these files again, byte for byte.
// One that is meant to change a recipe writes them anew with -update, as may a new version of Go or gonum.
func TestFitsGiveTheKeptModelFiles(t *testing.T) {
	if models.InstructionSet() != "amd64/avx2" {
		t.Skip("the last bits of a fit depend on the instruction set")
	}
	names := []string{"hybrid", "prbfn2", "two-stage", "memo", "mlp", "additive", "hyperbf", "rbf-tree", "gp", "linear"}
	for _, name := range names {
		for _, classes := range []int{0, 3} {
			path := filepath.Join("testdata", "kept", fmt.Sprintf("%s-%d-classes.json", name, classes))
			task := fittest.Mixed(3, 60, classes)
			task.Link = fit.Identity
			t.Run(filepath.Base(path), func(t *testing.T) { checkKeptFile(t, name, task, path) })
		}
	}
	laws := map[string]fittest.Law{
		"amounts":     fittest.LogNormal(1),
		"counts":      fittest.Counts(3),
		"proportions": fittest.Proportions,
	}
	for name, law := range laws {
		task, _ := law.Draw(3, 200)
		path := filepath.Join("testdata", "kept", "hybrid-"+name+".json")
		t.Run(filepath.Base(path), func(t *testing.T) { checkKeptFile(t, "hybrid", task, path) })
	}
}

func checkKeptFile(t *testing.T, name string, task fit.Task, path string) {
	recipe, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	got := fileOf(t, fittest.MustFit(t, recipe, task, nil).Model)
	if *update {
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("the fit gave another model")
	}
}
