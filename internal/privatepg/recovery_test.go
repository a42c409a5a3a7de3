//go:build unix

package privatepg

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAStalePIDFileStopsNoStartAndHarmsNoProcess(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	server := must(Start(t.Context(), config))
	path := filepath.Join(config.DataDir, stateFolder, "cluster", "data", pidFile)
	_, rest, _ := strings.Cut(string(must(os.ReadFile(path))), "\n")
	server.Stop()

	// PostgreSQL overlooks the processes of other accounts, so this one runs under the server's.
	bystander := exec.CommandContext(t.Context(), "cat")
	bystander.SysProcAttr = &syscall.SysProcAttr{Credential: must(serverAccount())}
	var input io.Closer = must(bystander.StdinPipe())
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	pid := strconv.Itoa(bystander.Process.Pid)
	for _, stale := range []string{pid + "\n" + rest, "-" + pid + "\n", "", "\x00\x00\x00\x00"} {
		if err := os.WriteFile(path, []byte(stale), 0o600); err != nil {
			t.Fatal(err)
		}
		got := ask(t, config, "SELECT 7")
		if got != 7 {
			t.Errorf("after %q: got %d", stale, got)
		}
	}
	_ = input.Close()
	if err := bystander.Wait(); err != nil {
		t.Errorf("the process that had the number ended with %v", err)
	}
}

func TestAServerThatStillRunsWithoutOurLockIsLeftAlone(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	first := must(Start(t.Context(), config))
	defer first.Stop()
	if err := os.Remove(filepath.Join(first.state, lockFile)); err != nil {
		t.Fatal(err)
	}
	if second, err := Start(t.Context(), config); err == nil {
		second.Stop()
		t.Error("two servers ran on the same data")
	}
	if err := ping(t.Context(), first.URL); err != nil {
		t.Error(err)
	}
}

func TestACopyOfARunningFolderIsNotTakenForIt(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	defer must(Start(t.Context(), config)).Stop()
	copied := t.TempDir()
	must(exec.CommandContext(t.Context(), "cp", "-Rp", filepath.Join(config.DataDir, stateFolder), copied).Output())
	address := must(Find(t.Context(), copied))
	if address != "" {
		t.Errorf("the copy leads to %s", address)
	}
}

func TestTheServerComesBackWhenItsSocketIsCleanedAway(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	server := must(Start(t.Context(), config))
	defer server.Stop()
	for _, cleaned := range []string{server.socket, filepath.Join(server.socket, socketFile)} {
		if err := os.RemoveAll(cleaned); err != nil {
			t.Fatal(err)
		}
		if address, err := Find(t.Context(), config.DataDir); address != server.URL {
			t.Fatalf("without %s, Find gives %q: %v", cleaned, address, err)
		}
	}
}

func TestAStartDoesNotWaitForEverForASocketThatIsGone(t *testing.T) {
	folder := t.TempDir()
	logPath := filepath.Join(folder, logFile)
	if err := os.WriteFile(logPath, []byte("LOG:  database system is ready to accept connections\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	p := &process{needed: []string{filepath.Join(folder, socketFile)}}
	if err := p.awaitReady(ctx, socketURL(folder), logPath); err != nil {
		t.Error(err)
	}
}

func TestASocketFolderThatOthersCanEnterIsRefused(t *testing.T) {
	c := &cluster{folder: must(os.Open(t.TempDir()))}
	defer func() { _ = c.folder.Close() }()
	open := t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	if os.Chmod(open, 0o777) != nil || os.Symlink(c.folder.Name(), link) != nil {
		t.Fatal("cannot make the folders")
	}
	for _, socket := range []string{open, link} {
		if err := c.prepareSocketFolder(socket); err == nil {
			t.Errorf("%s was accepted", socket)
		}
	}
}

func TestRootRunsBinariesFromAClosedFolder(t *testing.T) {
	binaries := must(findBinaries(t.Context(), "", ""))
	if os.Geteuid() != 0 || binaries == "" {
		t.Skip("this needs root and an installed PostgreSQL")
	}
	closed := t.TempDir()
	if err := os.Chmod(closed, 0o700); err != nil {
		t.Fatal(err)
	}
	installation := &cluster{binaries: binaries}
	if err := installation.relocate(t.Context(), closed); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LD_LIBRARY_PATH", installation.libraries)
	config := Config{DataDir: t.TempDir(), Binaries: installation.binaries}
	fromCopy := "SELECT count(*) FROM pg_config WHERE name IN ('SHAREDIR', 'PKGLIBDIR') AND setting LIKE '/tmp/basislab-%'"
	got := ask(t, config, "DO 'BEGIN END'", fromCopy)
	if got != 2 {
		t.Errorf("%d of the two folders are those of the copy", got)
	}
	mode := must(os.Stat(closed)).Mode().Perm()
	if mode != 0o700 {
		t.Errorf("the closed folder has the mode %v", mode)
	}
}

func TestCondasPathsAreMovedOnlyWhereThereIsRoom(t *testing.T) {
	program := []byte("x/env/share\x00\x00\x00\x00\x00\x00y/env/lib\x00z")
	movePrefix(program, "/env", "/tmp/env")
	want := "x/tmp/env/share\x00\x00y/env/lib\x00z"
	if string(program) != want {
		t.Errorf("got %q, want %q", program, want)
	}
}
