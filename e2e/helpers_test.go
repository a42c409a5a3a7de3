package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// patience is far longer than any machine should need for one step of a test.
	patience     = 90 * time.Second
	pollInterval = 20 * time.Millisecond
)

// eventually waits until a condition holds.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
		time.Sleep(pollInterval)
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func wantPrefix(t testing.TB, what, text, prefix string) {
	t.Helper()
	if !strings.HasPrefix(text, prefix) {
		t.Errorf("%s should start with %q: %.600q", what, prefix, text)
	}
}

// wantContains checks that a text has each of the parts.
func wantContains(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s should have %q: %.600s", what, part, text)
		}
	}
}

// wantLacks checks that a text has none of the parts.
func wantLacks(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s should not have %q: %.600s", what, part, text)
		}
	}
}

// findProgram returns the path of the first candidate that is installed. Without one the test skips, or in CI fails.
func findProgram(t testing.TB, name string, candidates ...string) string {
	t.Helper()
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("CI must have " + name)
	}
	t.Skipf("%s is not installed as any of %q", name, candidates)
	return ""
}

// ordinaryUser returns a user who is not root, and a folder of theirs. The user is nil if the tests already run as one.
func ordinaryUser(t *testing.T) (user *syscall.Credential, folder string) {
	t.Helper()
	folder, err := os.MkdirTemp("", "basislab-user") //nolint:usetesting // t.TempDir is closed to other users
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	if os.Geteuid() != 0 {
		return nil, folder
	}
	const nobody = 65534
	if err := os.Chown(folder, nobody, nobody); err != nil {
		t.Fatal(err)
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}, folder
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func removeFile(t testing.TB, path string) {
	t.Helper()
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
}

// ripples is a table on which a fit grows large, and so takes a while.
func ripples(rows int) string {
	rng := rand.New(rand.NewPCG(1, 1))
	lines := []string{"a,b,c,y"}
	for range rows {
		a := rng.Float64()
		b := rng.Float64()
		c := rng.Float64()
		y := math.Sin(9*a*b+7*c) * math.Cos(8*b*c)
		lines = append(lines, fmt.Sprintf("%.4f,%.4f,%.4f,%.5f", a, b, c, y))
	}
	return strings.Join(lines, "\n")
}

// padLines makes a table large, and no slower to fit, by ending its lines with spaces.
func padLines(table string, spaces int) string {
	return strings.ReplaceAll(table, "\n", strings.Repeat(" ", spaces)+"\n")
}

// endless is a spec whose fit of ripples(4000) outlasts any test.
func endless() object {
	return object{"target": "y", "settings": object{"networks": 64}}
}
