// Package e2e tests the built program from outside: real processes, real
// PostgreSQL and a real browser.
package e2e

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var program string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "basislab-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program = filepath.Join(folder, "basislab")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-o", program, "..").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	if err := os.Chmod(folder, 0o755); err != nil { // for the test that runs it as another user
		panic(err)
	}
	m.Run()
}

// command keeps the developer's own database and settings out of the tests.
func command(args ...string) *exec.Cmd {
	c := exec.CommandContext(context.Background(), program, args...)
	c.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "DATABASE_URL=") || strings.HasPrefix(v, "BASISLAB_") && !strings.HasPrefix(v, "BASISLAB_POSTGRES_BIN=")
	})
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

// server is a running basislab serve.
type server struct {
	t       testing.TB
	url     string
	dataDir string
	args    []string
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

// start uses a free port the first time, and the same one after that.
func (s *server) start() {
	s.t.Helper()
	address, first := strings.TrimPrefix(s.url, "http://"), s.url == ""
	if first {
		address = "127.0.0.1:0"
	}
	s.process = command(append([]string{"--data-dir", s.dataDir, "--addr", address}, s.args...)...)
	if s.prepare != nil {
		s.prepare(s.process)
	}
	s.process.Stderr = &s.log
	stdout, err := s.process.StdoutPipe()
	if err != nil || s.process.Start() != nil {
		s.t.Fatal("cannot start the program", err)
	}
	if first {
		s.t.Cleanup(func() { s.stop(syscall.SIGTERM) })
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if _, s.url, _ = strings.Cut(strings.TrimSpace(line), "running at "); s.url == "" {
		s.stop(syscall.SIGKILL)
		s.t.Fatalf("the server printed no address: %s", &s.log)
	}
}

func (s *server) stop(signal syscall.Signal) {
	if s.process.ProcessState != nil {
		return
	}
	_ = s.process.Process.Signal(signal)
	if err := s.process.Wait(); signal == syscall.SIGTERM && (err != nil || strings.Contains(s.log.String(), "level=ERROR")) {
		s.t.Errorf("the server ended with %v, and logged: %s", err, &s.log)
	}
}

func (s *server) restart(signal syscall.Signal) {
	s.stop(signal)
	s.start()
}

// eventually fails only after far longer than any machine should need.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute + 30*time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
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
