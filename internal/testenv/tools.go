package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Python runs a script in a folder and returns what it prints. It skips the
// test unless BASISLAB_PYTHON, or else python3, has the modules.
func Python(t testing.TB, folder, script string, modules ...string) string {
	t.Helper()
	python := cmp.Or(os.Getenv("BASISLAB_PYTHON"), "python3")
	probe := "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	if !succeeds(t, python, append([]string{"-c", probe}, modules...)) {
		t.Skipf("%s lacks one of %v; BASISLAB_PYTHON can name another", python, modules)
	}
	return runScript(t, folder, python, script)
}

// R does the same with Rscript and its packages.
func R(t testing.TB, folder, script string, packages ...string) string {
	t.Helper()
	probe := "for (p in commandArgs(TRUE)) loadNamespace(p)"
	if !succeeds(t, "Rscript", append([]string{"-e", probe}, packages...)) {
		t.Skipf("Rscript is not installed, or lacks one of %v", packages)
	}
	return runScript(t, folder, "Rscript", script)
}

func succeeds(t testing.TB, interpreter string, args []string) bool {
	return exec.CommandContext(t.Context(), interpreter, args...).Run() == nil //nolint:gosec // the developer's own interpreter
}

func runScript(t testing.TB, folder, interpreter, script string) string {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, "script"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	command := exec.CommandContext(t.Context(), interpreter, "script") //nolint:gosec // as above
	command.Dir = folder
	command.Stderr = &log
	command.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &log)
	}
	return string(output)
}
