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
		return checkBinaries(ctx, given, major)
	}
	for _, folder := range installedFolders() {
		if suits(majorIn(ctx, folder), major) {
			return folder, nil
		}
	}
	return "", nil
}

// suits reports whether a version that was found is the one wanted or, if none is, new enough. Versions have two digits.
func suits(found, wanted string) bool {
	if wanted == "" {
		return found >= oldestMajor
	}
	return found == wanted
}

// checkBinaries returns the absolute path of a folder that the operator has named, if its PostgreSQL can open the data.
func checkBinaries(ctx context.Context, given, major string) (string, error) {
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

// installedFolders lists where PostgreSQL may be: first on the PATH, and then in each package's folders, the newest first.
func installedFolders() []string {
	var folders []string
	if folder, err := folderOnPath("initdb"); err == nil {
		folders = append(folders, folder)
	}
	for _, pattern := range installed {
		matches, _ := filepath.Glob(pattern) // The patterns are well formed.
		slices.Reverse(matches)
		folders = append(folders, matches...)
	}
	return folders
}

// folderOnPath returns the folder that really holds a program on the PATH, behind any links.
func folderOnPath(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	path, err = filepath.EvalSymlinks(path)
	return filepath.Dir(path), err
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d\d)`)

// majorIn returns the major version of the PostgreSQL in a folder, or "" if it has none.
func majorIn(ctx context.Context, folder string) string {
	//nolint:gosec // The folder is the operator's choice, or one of the system's own.
	output, _ := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output()
	match := versionLine.FindSubmatch(output)
	if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil || match == nil {
		return ""
	}
	return string(match[1])
}

// newProvider is a variable so that a test can serve the download itself.
var newProvider = func(cache string) embedded.BinaryProvider { return embedded.DownloadProvider{CacheDir: cache} }

// downloadable lists the versions that can be downloaded, and defaultMajor is the one for new data.
var downloadable = map[string]embedded.PostgresVersion{
	"15": embedded.V15,
	"16": embedded.V16,
	"17": embedded.V17,
	"18": embedded.V18,
}

const defaultMajor = "17"

// download fetches PostgreSQL, checked against a pinned SHA-256, unless cache has it.
func download(ctx context.Context, cache, major string, tell func(string)) (string, error) {
	major = cmp.Or(major, defaultMajor)
	advice := fmt.Sprintf("install PostgreSQL %s, name its bin folder with --postgres-bin, or set DATABASE_URL", major)
	version, known := downloadable[major]
	if !known {
		return "", fmt.Errorf("the data needs PostgreSQL %s, which is not installed; %s", major, advice)
	}
	if _, err := os.Stat(cache); err != nil && tell != nil {
		tell("PostgreSQL is not installed; downloading it, once.")
	}
	request := embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
	installation, err := newProvider(cache).Acquire(ctx, request)
	if err == nil && installation.Release != nil {
		err = installation.Release() // Our own lock already guards this cache.
	}
	if err != nil {
		return "", fmt.Errorf("cannot download PostgreSQL (%w); %s", err, advice)
	}
	return filepath.Join(installation.Dir, "bin"), nil
}
