//go:build unix

// Package privatepg runs a PostgreSQL server that belongs to one program. It
// has no port and no password: its socket lies in a folder that only its owner
// can enter. It stops when the program does, even on kill -9, and its data is
// never deleted.
package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// Server is a running private PostgreSQL.
type Server struct {
	// URL connects to it.
	URL string

	lifeline io.Closer // closing it stops the server
	exited   chan struct{}
}

// supervisor runs its arguments, and interrupts them when its standard input
// closes. It holds the lock, descriptor 3, until they have ended, so a restart
// never meets the old server. $0 is the socket folder.
const supervisor = `exec 5<&0; "$@" </dev/null 3<&- 5<&- & p=$!
(read -r _ <&5; kill -INT $p) 3<&- & w=$!
wait $p; s=$?; kill $w 2>/dev/null; rmdir "$0"; exit $s`

// Start starts the server whose data lies under config.DataDir, and creates it
// the first time.
func Start(ctx context.Context, config Config) (*Server, error) {
	state, err := filepath.Abs(filepath.Join(config.DataDir, stateFolder))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(state, 0o711); err != nil { //nolint:gosec // under root, the server's own user must pass through
		return nil, fmt.Errorf("cannot create the data folder: %w", err)
	}
	lock, err := acquireLock(ctx, filepath.Join(state, "lock"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = lock.Close() }()
	c, err := openCluster(ctx, state, config)
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.folder.Close() }()
	if err := c.initialise(ctx); err != nil {
		return nil, err
	}
	return c.start(ctx, lock, filepath.Join(state, "postgres.log"))
}

func acquireLock(ctx context.Context, path string) (*os.File, error) {
	lock, err := os.OpenFile(filepath.Clean(path), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	// A server whose program was just killed needs a moment to stop.
	for deadline := time.Now().Add(5 * time.Second); syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil; time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return nil, errors.Join(fmt.Errorf("another Basis Lab is using %s; stop it, or choose another --data-dir", filepath.Dir(path)), lock.Close())
		}
	}
	return lock, nil
}

func (c *cluster) start(ctx context.Context, lock *os.File, logPath string) (*Server, error) {
	// Not under the data folder, as a socket's path is limited to about 100 bytes.
	socket, err := os.MkdirTemp("/tmp", "basislab-")
	if err == nil {
		err = c.own(socket)
	}
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(filepath.Clean(logPath), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	command := exec.Command("/bin/sh", "-c", supervisor, socket, filepath.Join(c.binaries, "postgres"), //nolint:gosec,noctx // our own binaries; the lifeline ends them
		"-D", c.pathForServer("data"), "-h", "", "-p", port, "-k", socket, "-c", "log_min_error_statement=panic")
	c.prepare(command, lock)
	command.Stdout, command.Stderr = log, log
	s := &Server{URL: socketURL(socket), exited: make(chan struct{})}
	if s.lifeline, err = command.StdinPipe(); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = command.Wait()
		close(s.exited)
	}()
	for !answers(ctx, s.URL) {
		select {
		case <-s.exited:
			text, _ := os.ReadFile(filepath.Clean(logPath))
			return nil, fmt.Errorf("PostgreSQL did not start: %s", strings.TrimSpace(string(text)))
		case <-ctx.Done():
			s.Stop()
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	return s, nil
}

// Stop shuts the server down and waits for it.
func (s *Server) Stop() {
	_ = s.lifeline.Close()
	<-s.exited
}

// Running returns the URL of the server that another program runs on a data
// folder, if there is one.
func Running(ctx context.Context, dataDir string) (string, bool) {
	text, _ := os.ReadFile(filepath.Clean(filepath.Join(dataDir, stateFolder, "cluster", "data", "postmaster.pid")))
	const socketLine = 4
	if lines := strings.Split(string(text), "\n"); len(lines) > socketLine {
		address := socketURL(lines[socketLine])
		return address, answers(ctx, address)
	}
	return "", false
}

// port only names the socket. It is stated so that PGPORT cannot change it.
const port = "5432"

func socketURL(folder string) string {
	return "postgres://" + role + "@/postgres?" + url.Values{"host": {folder}, "port": {port}, "sslmode": {"disable"}}.Encode()
}

func answers(ctx context.Context, address string) bool {
	conn, err := pgx.Connect(ctx, address)
	return err == nil && conn.Close(ctx) == nil
}
