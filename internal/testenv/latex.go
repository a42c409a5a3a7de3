package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// LaTeX compiles a whole document with pdflatex, in a folder that holds any
// files that it inputs, and returns the log. An error in the document fails the
// test. Without pdflatex the test is skipped, or fails if CI is set.
func LaTeX(t testing.TB, folder, document string) string {
	t.Helper()
	if _, err := exec.LookPath("pdflatex"); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("pdflatex is not installed")
		}
		t.Skip("pdflatex is not installed")
	}
	if err := os.WriteFile(filepath.Join(folder, "document.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "pdflatex",
		"-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "document.tex")
	command.Dir = folder
	log, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("pdflatex: %v\n%s", err, log)
	}
	return string(log)
}
