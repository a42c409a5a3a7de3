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

	stop    context.CancelFunc
	stopped chan struct{}
}

// process is one life of the server.
type process struct {
	lifeline io.Closer // closing it stops the server
	exited   chan struct{}
}

// supervisor runs its arguments, and interrupts them when its standard input
// closes. It holds the lock, descriptor 3, until they have ended, so a restart
// never meets the old server. $0 is the socket folder, which stays if the server ended by itself.
const supervisor = `exec 5<&0; "$@" </dev/null 3<&- 5<&- & p=$!
(read -r _ <&5; kill -INT $p) 3<&- & w=$!
wait $p; s=$?; kill $w 2>/dev/null || rmdir "$0"; exit $s`

// Start starts the server whose data lies under config.DataDir, and creates it
// the first time. Should it crash, it is started again at the same URL.
func Start(ctx context.Context, config Config) (*Server, error) {
	// Not under the data folder, as a socket's path is limited to about 100 bytes.
	socket, err := os.MkdirTemp("/tmp", "basislab-")
	if err != nil {
		return nil, err
	}
	p, err := launch(ctx, config, socket)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(socket))
	}
	s := &Server{URL: socketURL(socket), stopped: make(chan struct{})}
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(s.stopped)
		keepAlive(ctx, p, config, socket)
		_ = os.RemoveAll(socket)
	}()
	return s, nil
}

func keepAlive(ctx context.Context, p *process, config Config, socket string) {
	for {
		select {
		case <-ctx.Done():
			p.end()
			return
		case <-p.exited:
			p.end()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second): // its children need a moment to notice
		}
		if next, err := launch(ctx, config, socket); err == nil {
			p = next
		} else if config.Tell != nil && ctx.Err() == nil {
			config.Tell(err.Error())
		}
	}
}

func launch(ctx context.Context, config Config, socket string) (*process, error) {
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
	return c.start(ctx, lock, socket, filepath.Join(state, "postgres.log"))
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

func (c *cluster) start(ctx context.Context, lock *os.File, socket, logPath string) (*process, error) {
	if err := c.own(socket); err != nil {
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
	s := &process{exited: make(chan struct{})}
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
	for !answers(ctx, socketURL(socket)) {
		select {
		case <-s.exited:
			text, _ := os.ReadFile(filepath.Clean(logPath))
			return nil, fmt.Errorf("PostgreSQL did not start: %s", strings.TrimSpace(string(text)))
		case <-ctx.Done():
			s.end()
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	return s, nil
}

func (p *process) end() {
	_ = p.lifeline.Close()
	<-p.exited
}

// Stop shuts the server down and waits for it.
func (s *Server) Stop() {
	s.stop()
	<-s.stopped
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
