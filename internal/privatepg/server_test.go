//go:build unix

package privatepg

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
	"github.com/jackc/pgx/v5"
)

// ask starts the server, runs a statement that gives one number, and stops it.
func ask(t *testing.T, config Config, statements ...string) (answer int) {
	t.Helper()
	server, err := Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	if address, ok := Running(t.Context(), config.DataDir); !ok || address != server.URL {
		t.Errorf("Running found %q", address)
	}
	conn, err := pgx.Connect(t.Context(), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	for _, statement := range statements {
		if err := conn.QueryRow(t.Context(), statement).Scan(&answer); err != nil && !errors.Is(err, pgx.ErrNoRows) {
			t.Fatal(err)
		}
	}
	return answer
}

func TestDataOutlivesTheServerAndAWrongVersion(t *testing.T) {
	// Deeper than a socket's path may be, in a folder that only its owner can enter.
	parent := t.TempDir()
	if err := os.Chmod(parent, 0o700); err != nil {
		t.Fatal(err)
	}
	config := Config{DataDir: filepath.Join(parent, strings.Repeat("deep folder/", 12))}
	ask(t, config, "CREATE TABLE kept AS SELECT 42 AS answer")
	if _, ok := Running(t.Context(), config.DataDir); ok {
		t.Error("the server outlived Stop")
	}

	versionFile := filepath.Join(config.DataDir, stateFolder, "cluster", "data", "PG_VERSION")
	version := must(os.ReadFile(versionFile))
	if err := os.WriteFile(versionFile, []byte("11\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), "needs PostgreSQL 11") {
		t.Errorf("got %v", err)
	}
	if err := os.WriteFile(versionFile, version, 0o600); err != nil {
		t.Fatal(err)
	}
	got := ask(t, config, "SELECT answer FROM kept")
	if got != 42 {
		t.Errorf("got %d", got)
	}
}

func TestWithoutAnInstallationItAsksForADownload(t *testing.T) {
	binaries, err := findBinaries(t.Context(), "", "")
	if err != nil || binaries == "" {
		t.Skip("no installed PostgreSQL can stand in for the download")
	}
	t.Setenv("PATH", "")
	patterns, provider := installed, newProvider
	defer func() { installed, newProvider = patterns, provider }()
	failure := errors.New("no network")
	installed = nil
	newProvider = func(cache string) embedded.BinaryProvider {
		return embedded.ProviderFunc(func(context.Context, embedded.BinaryRequest) (*embedded.Installation, error) {
			return &embedded.Installation{Dir: filepath.Dir(binaries)}, errors.Join(failure, os.MkdirAll(cache, 0o700))
		})
	}
	config := Config{DataDir: t.TempDir()}
	if _, err := Start(t.Context(), config); !errors.Is(err, failure) || !strings.Contains(err.Error(), "DATABASE_URL") {
		t.Errorf("a failed download gave %v", err)
	}
	failure = nil
	got := ask(t, config, "SELECT 7")
	if got != 7 {
		t.Errorf("got %d", got)
	}
}
