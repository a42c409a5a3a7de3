//go:build unix

package privatepg

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// installed lists the patterns of folders in which packages put the server.
var installed = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin", "/Applications/Postgres.app/Contents/Versions/*/bin",
}

// oldestMajor is the oldest PostgreSQL that the job queue supports.
const oldestMajor = "14"

// findBinaries returns a folder with PostgreSQL of the given major version (any,
// if that is empty), or nothing if none is installed.
func findBinaries(ctx context.Context, given, major string) (string, error) {
	if given != "" {
		folder, err := filepath.Abs(given)
		found := majorIn(ctx, folder)
		if err != nil || found == "" {
			return "", fmt.Errorf("%s does not hold postgres and initdb", given)
		}
		if major != "" && found != major {
			return "", fmt.Errorf("the data needs PostgreSQL %s, and %s holds version %s", major, given, found)
		}
		return folder, nil
	}
	var folders []string
	if path, err := exec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}
	for _, pattern := range installed {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // the newest first
		folders = append(folders, matches...)
	}
	for _, folder := range folders {
		if found := majorIn(ctx, folder); found != "" && (found == major || major == "" && found >= oldestMajor) {
			return folder, nil
		}
	}
	return "", nil
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d\d)`)

func majorIn(ctx context.Context, folder string) string {
	output, _ := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output() //nolint:gosec // from the operator, or the system's own folders
	match := versionLine.FindSubmatch(output)
	if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil || match == nil {
		return ""
	}
	return string(match[1])
}

// newProvider is a variable so that a test can serve the download itself.
var newProvider = func(cache string) embedded.BinaryProvider { return embedded.DownloadProvider{CacheDir: cache} }

// download fetches PostgreSQL, checked against a pinned SHA-256, unless cache has it.
func download(ctx context.Context, cache, major string, tell func(string)) (string, error) {
	major = cmp.Or(major, "17")
	advice := fmt.Sprintf("install PostgreSQL %s, name its bin folder with --postgres-bin, or set DATABASE_URL", major)
	version, known := map[string]embedded.PostgresVersion{"15": embedded.V15, "16": embedded.V16, "17": embedded.V17, "18": embedded.V18}[major]
	if !known {
		return "", fmt.Errorf("the data needs PostgreSQL %s, which is not installed; %s", major, advice)
	}
	if _, err := os.Stat(cache); err != nil && tell != nil {
		tell("PostgreSQL is not installed; downloading it, once.")
	}
	installation, err := newProvider(cache).Acquire(ctx, embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err == nil && installation.Release != nil {
		err = installation.Release() // our own lock already guards this cache
	}
	if err != nil {
		return "", fmt.Errorf("cannot download PostgreSQL (%w); %s", err, advice)
	}
	return filepath.Join(installation.Dir, "bin"), nil
}
