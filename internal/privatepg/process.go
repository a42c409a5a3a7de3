//go:build unix

package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const logFile = "postgres.log"

// process is one life of the server.
type process struct {
	// lifeline is the supervisor's standard input. Closing it stops the server.
	lifeline io.Closer
	exited   chan struct{}
	// needed lists its files under /tmp, where a cleaner may delete them.
	needed []string
}

// supervisor runs its arguments, and interrupts them when its standard input
// closes. It holds the lock, descriptor 3, until they have ended, so a restart
// never meets the old server. $0 is the socket folder, which stays if the server ended by itself.
const supervisor = `
exec 5<&0
"$@" </dev/null 3<&- 5<&- &
server=$!
(read -r _ <&5; kill -INT $server) 3<&- &
watcher=$!
wait $server
status=$?
kill $watcher 2>/dev/null || rm -rf "$0"
exit $status`

// settings are given at each start, so they also reach data that an earlier version created.
var settings = []string{
	"log_min_error_statement=panic", // A statement may hold users' data.
	// PostgreSQL stops if its write-ahead log meets a full disk, and by default lets that log grow to 1 GB.
	// Frequent, prompt checkpoints keep it small.
	"max_wal_size=48MB", "min_wal_size=32MB", "checkpoint_completion_target=0",
	"checkpoint_warning=0", "log_checkpoints=off",
}

// start returns once the server answers.
func (c *cluster) start(ctx context.Context, lock *os.File, socket, logPath string) (*process, error) {
	command, err := c.serverCommand(lock, socket)
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(filepath.Clean(logPath), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	command.Stdout = log
	command.Stderr = log
	p := &process{exited: make(chan struct{}), needed: append(c.copies, filepath.Join(socket, socketFile))}
	p.lifeline, err = command.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	if err := p.awaitReady(ctx, socketURL(socket), logPath); err != nil {
		p.end()
		return nil, err
	}
	return p, nil
}

func (c *cluster) serverCommand(lock *os.File, socket string) (*exec.Cmd, error) {
	args := []string{"-c", supervisor, socket, filepath.Join(c.binaries, "postgres")}
	args = append(args, "-D", c.pathForServer("data"), "-h", "", "-p", port, "-k", socket)
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	command := exec.Command("/bin/sh", args...) //nolint:gosec,noctx // our own binaries; the lifeline ends them
	c.prepare(command, lock)

	// After a power cut or in a new container, the number in postmaster.pid may be another process's, and PostgreSQL
	// would take that for a running server. This variable, which pg_ctl sets too, names a process that is not one.
	// PostgreSQL still refuses to start while any process is attached to the old server's shared memory.
	former, err := formerPID(filepath.Join(c.folder.Name(), "data", pidFile))
	command.Env = append(command.Env, "PG_GRANDPARENT_PID="+strconv.Itoa(former))
	return command, err
}

// formerPID returns the number in a postmaster.pid, or 0. It removes a file without a number,
// as a power cut or a full disk leaves it, since PostgreSQL would refuse to start.
func formerPID(path string) (int, error) {
	text, err := os.ReadFile(filepath.Clean(path))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	firstLine, _, _ := strings.Cut(string(text), "\n")
	pid, err := strconv.Atoi(strings.TrimPrefix(firstLine, "-")) // The sign marks single-user mode.
	if err != nil || pid <= 0 {
		return 0, os.Remove(path)
	}
	return pid, nil
}

func (p *process) awaitReady(ctx context.Context, address, logPath string) error {
	const notYet = "57P" // This starts the code of "the database system is starting up".
	const pingEvery = 10 * time.Millisecond
	for {
		err := ping(ctx, address)
		if err == nil {
			return nil
		}
		refusal, refused := errors.AsType[*pgconn.PgError](err)
		if refused && !strings.HasPrefix(refusal.Code, notYet) {
			return fmt.Errorf("PostgreSQL did not start: %w", refusal)
		}
		// Its socket may be cleaned away before the first ping gets through. Then [process.watch] starts it again.
		if saysReady(logPath) && p.lostAFile() {
			return nil
		}
		select {
		case <-p.exited:
			text, _ := os.ReadFile(filepath.Clean(logPath))
			return fmt.Errorf("PostgreSQL did not start: %s", strings.TrimSpace(string(text)))
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pingEvery):
		}
	}
}

// watch returns when ctx ends, the server exits, or a file that it needs is gone.
func (p *process) watch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.exited:
			return
		case <-time.After(checkEvery):
		}
		if p.lostAFile() {
			return
		}
	}
}

func (p *process) lostAFile() bool {
	return slices.ContainsFunc(p.needed, func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// saysReady reports whether the log, which is emptied at each start, says that the server has made its socket and listens.
func saysReady(logPath string) bool {
	text, _ := os.ReadFile(filepath.Clean(logPath))
	return strings.Contains(string(text), "ready to accept connections")
}

func (p *process) end() {
	_ = p.lifeline.Close()
	<-p.exited
}
