//go:build unix

package privatepg

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Under root, PostgreSQL may be installed where the server's account cannot go, such as in root's home. That folder is
// not ours to open, and PostgreSQL resolves its own real path, so a link or an open descriptor does not help. It does
// find its other files relative to that path, so it can run from a copy that keeps their layout.

// The places, seen from the bin folder, in which source builds, conda and distributions put the data files and the modules.
var (
	shareFolders  = []string{"../share", "../share/postgresql*", "../../../../share/postgresql/*", "../../share/postgresql*"}
	moduleFolders = []string{"../lib", "../lib/postgresql*", "../../lib/postgresql*"}
)

// copiedLibraries is the folder of the copy that holds the shared libraries.
const copiedLibraries = "libraries"

// reachBinaries makes sure that the server's account can run PostgreSQL, if need be from a copy in the socket's folder.
func (c *cluster) reachBinaries(ctx context.Context, socket string) error {
	if c.runAs == nil || c.canRun(ctx) == nil {
		return nil
	}
	original := c.binaries
	err := c.relocate(ctx, socket)
	if err == nil {
		err = c.canRun(ctx)
	}
	if err != nil {
		return fmt.Errorf("PostgreSQL does not run as root, and its account can run neither %s "+
			"nor a copy of it under /tmp (%w); install it where every user can read it, or run Basis Lab as another user",
			original, err)
	}
	return nil
}

func (c *cluster) canRun(ctx context.Context) error {
	command := exec.CommandContext(ctx, filepath.Join(c.binaries, "postgres"), "--version") //nolint:gosec // our own binaries
	c.prepare(command, nil)
	return command.Run()
}

// relocate copies the installation into the socket's folder, and makes the cluster run that copy.
func (c *cluster) relocate(ctx context.Context, socket string) error {
	const folder = "postgresql"
	program, err := filepath.EvalSymlinks(filepath.Join(c.binaries, "postgres"))
	if err != nil {
		return err
	}
	bin := filepath.Dir(program)
	root, err := os.OpenRoot(socket) // The folder is the server's, so no link in it may lead us out.
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.RemoveAll(folder); err != nil {
		return err
	}
	prefix := filepath.Dir(bin)
	fromConda := isCondaPrefix(prefix)
	for name, source := range installationFiles(ctx, bin) {
		content, err := os.ReadFile(filepath.Clean(source))
		if err != nil {
			return err
		}
		if fromConda && filepath.Dir(source) == bin {
			movePrefix(content, prefix, filepath.Join(socket, folder, prefix))
		}
		if err := writeInto(root, path.Join(folder, name), content); err != nil {
			return err
		}
		c.copies = append(c.copies, filepath.Join(socket, folder, name))
	}
	c.binaries = filepath.Join(socket, folder, bin)
	c.libraries = filepath.Join(socket, folder, copiedLibraries)
	return c.own(socket)
}

// installationFiles lists what initdb and postgres need, by its name in the copy. A prefix such as conda's holds
// other software too, so this takes single files and not whole trees.
func installationFiles(ctx context.Context, bin string) map[string]string {
	programs := []string{filepath.Join(bin, "postgres"), filepath.Join(bin, "initdb")}
	sources := slices.Clone(programs)
	for _, catalogue := range regularFiles(bin, shareFolders, "postgres.bki") {
		parts := []string{".", "extension", "timezonesets", "tsearch_data", "timezone", "timezone/*", "timezone/*/*",
			"zoneinfo", "zoneinfo/[A-Z]*", "zoneinfo/[A-Z]*/*"}
		sources = append(sources, regularFiles(filepath.Dir(catalogue), parts, "*")...)
	}
	sources = append(sources, regularFiles(bin, moduleFolders, "plpgsql.*")...)
	sources = append(sources, regularFiles(bin, moduleFolders, "dict_snowball.*")...)

	files := map[string]string{}
	for _, source := range sources {
		files[source] = source
	}
	for _, library := range privateLibraries(ctx, programs) {
		files[path.Join(copiedLibraries, filepath.Base(library))] = library
	}
	return files
}

// regularFiles returns the files that match a name in any of some folders, which are patterns relative to base.
func regularFiles(base string, folders []string, name string) (files []string) {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(base)
	for _, folder := range folders {
		matches, _ := filepath.Glob(filepath.Join(literal, folder, name)) // The patterns are well formed.
		for _, match := range matches {
			info, err := os.Stat(match)
			if err == nil && info.Mode().IsRegular() {
				files = append(files, match)
			}
		}
	}
	return files
}

// lddLine matches "libz.so.1 => /opt/lib/libz.so.1 (0x7f71)".
var lddLine = regexp.MustCompile(`=> (/.*) \(0x`)

// privateLibraries lists the shared libraries that programs load from outside the system's own folders.
func privateLibraries(ctx context.Context, programs []string) (libraries []string) {
	for _, program := range programs {
		// If ldd fails and a library is missed, [cluster.canRun] tells.
		output, _ := exec.CommandContext(ctx, "ldd", program).Output() //nolint:gosec // our own binaries
		for _, match := range lddLine.FindAllStringSubmatch(string(output), -1) {
			library := filepath.Clean(match[1])
			if !strings.HasPrefix(library, "/lib") && !strings.HasPrefix(library, "/usr/lib") {
				libraries = append(libraries, library)
			}
		}
	}
	return libraries
}

func isCondaPrefix(prefix string) bool {
	_, err := os.Stat(filepath.Join(prefix, "conda-meta"))
	return err == nil
}

// movePrefix rewrites the paths that conda wrote into a program at its installation, since such a build does not look
// beside itself. Conda builds with a 255-byte placeholder and pads the real path with zeros, so a longer one fits.
func movePrefix(program []byte, from, to string) {
	rest := program
	for {
		start := bytes.Index(rest, []byte(from))
		if start < 0 {
			return
		}
		rest = rest[start:]
		text, after, _ := bytes.Cut(rest, []byte{0})
		padding := len(after) - len(bytes.TrimLeft(after, "\x00"))
		moved := bytes.ReplaceAll(text, []byte(from), []byte(to))
		if len(moved) <= len(text)+padding {
			copy(rest, moved)
		}
		rest = after[padding:]
	}
}

func writeInto(root *os.Root, name string, content []byte) error {
	const ownerOnly fs.FileMode = 0o700
	if err := root.MkdirAll(path.Dir(name), ownerOnly); err != nil {
		return err
	}
	return root.WriteFile(name, content, ownerOnly)
}
