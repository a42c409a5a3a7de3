//go:build unix

package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// port only names the socket. It is stated so that PGPORT cannot change it.
	port       = "5432"
	socketFile = ".s.PGSQL." + port
	pidFile    = "postmaster.pid"
)

func socketURL(folder string) string {
	options := url.Values{"host": {folder}, "port": {port}, "sslmode": {"disable"}}
	return "postgres://" + role + "@/postgres?" + options.Encode()
}

// prepareSocketFolder makes the socket's folder again if it was cleaned away, and gives it to the server's account.
func (c *cluster) prepareSocketFolder(socket string) error {
	if err := os.Mkdir(socket, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if !isPrivate(socket, c.folder.Name()) {
		return fmt.Errorf("%s was replaced by a folder that is not private; restart Basis Lab", socket)
	}
	if err := os.RemoveAll(filepath.Join(socket, socketFile+".lock")); err != nil { // A crash leaves it, perhaps empty.
		return err
	}
	return c.own(socket)
}

// isPrivate reports whether a folder is closed to others, and belongs to us or to the owner of the data.
// Once a folder under /tmp is gone, anyone can make one of the same name.
func isPrivate(folder, data string) bool {
	var found, wanted syscall.Stat_t
	if syscall.Lstat(folder, &found) != nil || syscall.Stat(data, &wanted) != nil {
		return false
	}
	closed := found.Mode&syscall.S_IFMT == syscall.S_IFDIR && found.Mode&0o077 == 0
	return closed && (found.Uid == wanted.Uid || int(found.Uid) == os.Geteuid())
}

// Running returns the URL of the server on a data folder, if one answers.
func Running(ctx context.Context, dataDir string) (string, bool) {
	const socketLine = 4 // This line of postmaster.pid, counted from 0, names the socket's folder.
	data := filepath.Join(dataDir, stateFolder, "cluster", "data")
	text, _ := os.ReadFile(filepath.Clean(filepath.Join(data, pidFile)))
	lines := strings.Split(string(text), "\n")
	// A copy of a running lab's folder names that lab's socket, but nobody holds the copy's lock.
	if len(lines) <= socketLine || !inUse(dataDir) || !isPrivate(lines[socketLine], data) {
		return "", false
	}
	address := socketURL(lines[socketLine])
	return address, ping(ctx, address) == nil
}

func ping(ctx context.Context, address string) error {
	const pingTime = 10 * time.Second // A server that hangs is one that does not answer.
	ctx, cancel := context.WithTimeout(ctx, pingTime)
	defer cancel()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}
