//go:build unix

package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const role = "basislab"

// cluster is PostgreSQL's files, and the means to run it on them.
type cluster struct {
	folder   *os.File
	binaries string
	// libraries is PostgreSQL's LD_LIBRARY_PATH.
	libraries string
	// copies lists the files that [cluster.reachBinaries] had to copy.
	copies []string
	// runAs is the account that PostgreSQL runs under if we are root, which it refuses to be.
	runAs *syscall.Credential
}

// openCluster makes the cluster's folder under state, and finds a PostgreSQL that suits any data in it.
func openCluster(ctx context.Context, state string, config Config) (*cluster, error) {
	runAs, err := serverAccount()
	if err != nil {
		return nil, err
	}
	c := &cluster{libraries: os.Getenv("LD_LIBRARY_PATH"), runAs: runAs}
	folder := filepath.Join(state, "cluster")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	major, err := majorOfData(folder)
	if err != nil {
		return nil, err
	}
	c.binaries, err = c.findOrDownload(ctx, state, major, config)
	if err != nil {
		return nil, err
	}
	if err := c.own(folder); err != nil {
		return nil, err
	}
	c.folder, err = os.Open(filepath.Clean(folder))
	return c, err
}

// majorOfData returns the version of PostgreSQL that made a cluster's data, or "" if it has none yet.
func majorOfData(folder string) (string, error) {
	version, err := os.ReadFile(filepath.Clean(filepath.Join(folder, "data", "PG_VERSION")))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(version)), err
}

func (c *cluster) findOrDownload(ctx context.Context, state, major string, config Config) (binaries string, err error) {
	binaries, err = findBinaries(ctx, config.Binaries, major)
	if err != nil || binaries != "" {
		return binaries, err
	}
	downloads := filepath.Join(state, "downloads")
	binaries, err = download(ctx, downloads, major, config.Tell)
	if err != nil {
		return "", err
	}
	return binaries, c.own(downloads)
}

// serverAccount returns an unprivileged account if we are root, and otherwise nil, for our own.
func serverAccount() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		account, err = user.Lookup("nobody")
	}
	if err != nil {
		return nil, errors.New("PostgreSQL does not run as root, and there is no user postgres or nobody; " +
			"run as another user, or set DATABASE_URL")
	}
	uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

// own gives a folder that we made, and all in it, to the server's account.
func (c *cluster) own(folder string) error {
	if c.runAs == nil {
		return nil
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	err = fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, root.Lchown(path, int(c.runAs.Uid), int(c.runAs.Gid)))
	})
	return errors.Join(err, root.Close())
}

// pathForServer names an entry of the cluster's folder. Under root the server's
// account may not enter the folders above it, root's home for one, so on Linux
// it is handed the open folder as descriptor 4.
func (c *cluster) pathForServer(name string) string {
	if c.runAs != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/4/" + name
	}
	return filepath.Join(c.folder.Name(), name)
}

// prepare puts a command in its own process group, out of reach of Ctrl-C.
// The command gets the lock, which may be nil, as descriptor 3, and the cluster's folder as descriptor 4.
func (c *cluster) prepare(command *exec.Cmd, lock *os.File) {
	command.Dir = "/"
	command.ExtraFiles = []*os.File{lock, c.folder}
	command.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "LD_LIBRARY_PATH=" + c.libraries}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: c.runAs}
}

// initialise creates the database under another name first, so that a
// half-made one is never used.
func (c *cluster) initialise(ctx context.Context) error {
	data := filepath.Join(c.folder.Name(), "data")
	draft := filepath.Join(c.folder.Name(), "data.new")
	if _, err := os.Stat(data); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, filepath.Join(c.binaries, "initdb"), //nolint:gosec // our own binaries
		"-D", c.pathForServer("data.new"), "-U", role, "-A", "trust", "-E", "UTF8", "--locale=C")
	c.prepare(command, nil)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot create the database: %w: %s", err, strings.TrimSpace(string(output)))
	}
	return os.Rename(draft, data)
}
