// Package e2e tests the built program from outside: real processes, real
// PostgreSQL and a real browser.
//
// The tests are built from these parts, each in the file of its name:
//
//   - server starts and stops the program, and runs its commands.
//   - database is a PostgreSQL for several servers and workers to share.
//   - client is a user of the API.
//   - browser drives Chromium, and marionette drives Firefox.
//   - relay stands between a browser and a server, and delays or breaks answers.
//   - helpers has assertions, temporary files and made-up tables.
package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

var program string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "basislab-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program = filepath.Join(folder, "basislab")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", program, "..")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	// Some tests run the program as another user.
	if err := os.Chmod(folder, 0o755); err != nil {
		panic(err)
	}
	m.Run()
}

// isDevelopersSetting reports whether a variable, written NAME=value, would configure the program.
// The place of PostgreSQL's binaries belongs to the machine, so it does not count.
func isDevelopersSetting(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	if name == "BASISLAB_POSTGRES_BIN" {
		return false
	}
	return name == "DATABASE_URL" || strings.HasPrefix(name, "BASISLAB_")
}

// command keeps the developer's own database and settings out of the tests.
func command(args ...string) *exec.Cmd {
	c := exec.CommandContext(context.Background(), program, args...)
	c.Env = slices.DeleteFunc(os.Environ(), isDevelopersSetting)
	return c
}

// execute runs the program to its end.
func execute(args ...string) (stdout, stderr string, err error) {
	var out, log bytes.Buffer
	c := command(args...)
	c.Stdout, c.Stderr = &out, &log
	err = c.Run()
	return out.String(), log.String(), err
}

func mustExecute(t testing.TB, args ...string) string {
	t.Helper()
	stdout, stderr, err := execute(args...)
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, stderr)
	}
	return stdout
}

// executeJSON runs the program, and decodes the object that it prints.
func executeJSON(t testing.TB, args ...string) object {
	t.Helper()
	var printed object
	if err := json.Unmarshal([]byte(mustExecute(t, args...)), &printed); err != nil {
		t.Fatal(err)
	}
	return printed
}

// mustFail checks that the program fails with a message.
func mustFail(t *testing.T, want string, args ...string) {
	t.Helper()
	if _, stderr, err := execute(args...); err == nil || !strings.Contains(stderr, want) {
		t.Errorf("%v: %v, printed %q; want %q", args, err, stderr, want)
	}
}

// server is a running basislab serve.
type server struct {
	t       testing.TB
	url     string
	dataDir string
	args    []string
	// prepare, if it is set, changes the command before each start.
	prepare func(*exec.Cmd)
	process *exec.Cmd
	log     bytes.Buffer
}

func startServer(t testing.TB, args ...string) *server {
	t.Helper()
	s := &server{t: t, dataDir: t.TempDir(), args: args}
	s.start()
	return s
}

// withVariable returns a server's prepare that sets an environment variable.
func withVariable(name, value string) func(*exec.Cmd) {
	return func(c *exec.Cmd) { c.Env = append(c.Env, name+"="+value) }
}

// start uses a free port the first time, and the same one after that.
func (s *server) start() {
	s.t.Helper()
	first := s.url == ""
	address := strings.TrimPrefix(s.url, "http://")
	if first {
		address = "127.0.0.1:0"
	}
	s.process = command(append([]string{"--data-dir", s.dataDir, "--addr", address}, s.args...)...)
	if s.prepare != nil {
		s.prepare(s.process)
	}
	s.process.Stderr = &s.log
	stdout, err := s.process.StdoutPipe()
	if err != nil {
		s.t.Fatal(err)
	}
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	if first {
		s.t.Cleanup(func() { s.stop(syscall.SIGTERM) })
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, s.url, _ = strings.Cut(strings.TrimSpace(line), "running at ")
	if s.url == "" {
		s.stop(syscall.SIGKILL)
		s.t.Fatalf("the server printed no address: %s", &s.log)
	}
}

// stop ends the server. After SIGTERM it must end cleanly, and have logged no error.
func (s *server) stop(signal syscall.Signal) {
	if s.process.ProcessState != nil {
		return
	}
	_ = s.process.Process.Signal(signal)
	err := s.process.Wait()
	if signal != syscall.SIGTERM {
		return
	}
	if err != nil || strings.Contains(s.log.String(), "level=ERROR") {
		s.t.Errorf("the server ended with %v, and logged: %s", err, &s.log)
	}
}

func (s *server) restart(signal syscall.Signal) {
	s.stop(signal)
	s.start()
}

// signalPostgreSQL sends a signal to the server's private PostgreSQL.
func (s *server) signalPostgreSQL(signal syscall.Signal) {
	s.t.Helper()
	pidFile := readFile(s.t, s.dataDir+"/basislab-postgres/cluster/data/postmaster.pid")
	pid, err := strconv.Atoi(strings.Fields(pidFile)[0])
	if err != nil {
		s.t.Fatal(err)
	}
	if err := syscall.Kill(pid, signal); err != nil {
		s.t.Fatal(err)
	}
}

// firstWorkspace returns the first ID that the workspaces command lists under its heading.
func (s *server) firstWorkspace() string {
	lines := strings.Split(mustExecute(s.t, "workspaces", "--data-dir", s.dataDir), "\n")
	return strings.Fields(lines[1])[0]
}

// restoreAndServe starts a server on a backup, and returns the owner of its first workspace.
func restoreAndServe(t *testing.T, backup string) *client {
	t.Helper()
	s := &server{t: t, dataDir: t.TempDir()}
	mustExecute(t, "restore", backup, "--data-dir", s.dataDir)
	s.start()
	issued := strings.Fields(mustExecute(t, "key", s.firstWorkspace(), "--data-dir", s.dataDir))
	return s.clientWith(issued[1])
}
