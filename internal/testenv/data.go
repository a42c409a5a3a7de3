// Package testenv finds what tests need from outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the path of a file among the published benchmark tables, and
// skips the test where they are absent.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("BASISLAB_DATA")
	if folder == "" {
		t.Skip("BASISLAB_DATA does not name a folder of benchmark tables (see docs/development.md)")
	}
	return filepath.Join(folder, name)
}
