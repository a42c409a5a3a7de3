package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// existingFile writes "old" to a file in a folder of its own.
func existingFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.json")
	if err := writeFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	return path
}

// wantOnly checks a file's content, and that its folder holds no draft.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil || string(content) != want {
		t.Errorf("the file holds %q, want %q: %v", content, want, err)
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v: %v", entries, err)
	}
}

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	path := existingFile(t)
	diskFull := errors.New("the disk is full")
	err := replaceFile(path, 0o600, func(file io.Writer) error {
		_, _ = io.WriteString(file, "ha")
		return diskFull
	})
	if !errors.Is(err, diskFull) {
		t.Errorf("a failed write gave %v", err)
	}
	wantOnly(t, path, "old")

	if err := writeFile(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "new")
}

func TestALinkIsWrittenThrough(t *testing.T) {
	target := existingFile(t)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := writeFile(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, target, "new")
}

func TestAnOutputThatCannotServeIsRefused(t *testing.T) {
	input := existingFile(t)
	folder := filepath.Dir(input)
	reasons := map[string]string{
		input:                                "it is the input file",
		folder:                               "it is a folder",
		filepath.Join(folder, "absent", "m"): "does not exist",
	}
	for path, reason := range reasons {
		if err := checkOutput(path, input); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s gave %v, want %q", path, err, reason)
		}
	}
	if err := checkOutput(filepath.Join(folder, "new"), input); err != nil {
		t.Errorf("a new file gave %v", err)
	}
}
