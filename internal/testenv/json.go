package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Stored reads a JSON file from the package's testdata.
func Stored[T any](t testing.TB, name string) (value T) {
	t.Helper()
	file, err := os.ReadFile(filepath.Clean(filepath.Join("testdata", name)))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(file, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
