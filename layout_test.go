package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the top down. One may import only from a
// lower layer.
var layers = [][]string{
	{"", "e2e"},
	{"cli"},
	{"internal/server"},
	{"web", "api"},
	{"web/datacheck", "web/progress", "web/sharing", "web/site", "web/studies", "web/workspace"},
	{"web/results"},
	{"web/commands", "web/mathml"},
	{"web/ui"},
	{"static", "internal/transport"},
	{"internal/lab"},
	{"internal/diskguard", "internal/queue", "internal/testdb"},
	{"internal/store", "internal/limiter", "internal/names", "internal/memory"},
	{"migrations", "internal/privatepg"},
	{"experiments/explorer", "experiments/papers", "experiments/bundle", "experiments/playground"},
	{"experiments/views/ranking"},
	{"experiments/views", "experiments/views/profile", "experiments/examples"},
	{"experiments/views/equivalence"},
	{"experiments/views/redact"},
	{"experiments/views/plot"},
	{"experiments/views/display"},
	{"experiments"},
	{"experiments/structure", "experiments/inspect"},
	{"experiments/validate"},
	{"experiments/classify", "experiments/number"},
	{"models/fit/recipes"},
	{"models/fit/hybrid"},
	{"models/fit/stack"},
	{"models/fit/prbfn", "models/fit/ridge", "models/fit/radial", "models/fit/baseline"},
	{"models/fit/sizesearch", "models/fit/grow", "models/fit/internal/fittest"},
	{"models/fit"},
	{"models/fit/interval", "models/fit/boost", "models/fit/kernel"},
	{"models/fit/features", "models/fit/cluster", "models/fit/mixed"},
	{"models/block"},
	{"models/fit/train", "models/importer", "models/export"},
	{"models/audit"},
	{"models/sphere", "models/onnx"},
	{"models/match"},
	{"models/privacy"},
	{"models"},
	{"models/unit", "models/likelihood"},
	{"models/formula"},
	{"models/table/internal/tabletest"},
	{"models/optim", "models/regions", "models/table"},
	{"models/table/internal/delimited", "models/table/internal/arff"},
	{"models/table/internal/grid", "models/table/internal/xlsx", "models/table/internal/parquet"},
	{"models/table/internal/source"},
	{"models/table/limits", "models/table/notation", "models/safetensors"},
	{"models/dense"},
	{
		"models/internal/simd", "internal/parallel", "internal/message",
		"internal/testenv", "internal/disk", "internal/refusal",
	},
}

func layerOf(path string) int {
	path = strings.TrimPrefix(strings.TrimPrefix(path, "basislab"), "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, path) })
}

func TestImportsRunDownTheLayers(t *testing.T) {
	const format = `{{.ImportPath}} {{join .Imports " "}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		name, imports := fields[0], fields[1:]
		if layerOf(name) < 0 {
			t.Errorf("%s has no layer", name)
		}
		for _, imported := range imports {
			outside := imported == "net/http" || imported == "database/sql" || strings.Contains(imported, "pgx")
			if outside && layerOf(name) >= layerOf("basislab/experiments/explorer") {
				t.Errorf("%s imports %s, but the engine knows no HTTP and no SQL", name, imported)
			}
			if strings.HasPrefix(imported, "basislab") && layerOf(imported) <= layerOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
	}
}

// listPackage returns the words that go list prints of a package.
func listPackage(t *testing.T, folder, format string) []string {
	t.Helper()
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, "./"+folder).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(listing))
}

func TestEachOuterPackageKeepsToItsJob(t *testing.T) {
	web := []string{"net/http", "mime/multipart", "go-chi", "huma"}
	commandLine := []string{"kong"}
	database := []string{"pgx", "river"}
	forbidden := map[string][]string{
		"cli":                slices.Concat(web, database),
		"internal/lab":       slices.Concat(web, commandLine, database),
		"internal/diskguard": slices.Concat(web, commandLine),
		"internal/limiter":   slices.Concat(web, commandLine),
		"internal/memory":    slices.Concat(web, commandLine),
		"internal/queue":     slices.Concat(web, commandLine),
		"internal/refusal":   slices.Concat(web, commandLine),
		"internal/store":     slices.Concat(web, commandLine),
	}
	for folder, parts := range forbidden {
		for _, imported := range listPackage(t, folder, `{{join .Imports " "}}`) {
			if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(imported, part) }) {
				t.Errorf("%s imports %s, which is another package's business", folder, imported)
			}
		}
	}
}

// flagTag matches a struct tag that describes a command-line flag to kong.
var flagTag = regexp.MustCompile("[` ](help|placeholder|env|arg|cmd|embed):\"")

func TestTheLabDescribesNoFlags(t *testing.T) {
	const folder = "internal/lab"
	for _, name := range listPackage(t, folder, `{{join .GoFiles " "}}`) {
		source, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		if flagTag.Match(source) {
			t.Errorf("%s/%s has a command-line tag, which belongs in cli", folder, name)
		}
	}
}
