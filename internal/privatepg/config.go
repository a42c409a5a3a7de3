package privatepg

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// Config says where the private server lives.
type Config struct {
	DataDir string
	// Binaries is a folder with postgres and initdb. If it is empty, they are
	// looked for, and downloaded if they are not installed.
	Binaries string
	// Tell, if not nil, is told of a slow step.
	Tell func(string)
}

// DefaultDataDir is the platform's per-user data folder, or for root a system one.
func DefaultDataDir() string {
	home, _ := os.UserHomeDir()
	switch {
	case os.Geteuid() == 0:
		return "/var/lib/basislab"
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "basislab")
	}
	dataHome := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	return filepath.Join(dataHome, "basislab")
}

// stateFolder is the only part of the data folder that is created or changed.
const stateFolder = "basislab-postgres"

// Exists reports whether a server was ever started on a data folder.
func Exists(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, stateFolder, "cluster"))
	return err == nil
}
