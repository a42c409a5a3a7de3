// Package cli holds the commands. Each is a struct whose tags describe its flags to kong, with a Run method, and is listed
// in [commands]. A command lies in the file of its name, but worker is in serve.go, restore in backup.go, and workspaces,
// key and invite in operator.go. database.go and files.go open what the commands work on.
package cli

import (
	"context"
	"errors"
	"io"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"basislab/experiments"
	"basislab/internal/privatepg"
)

type commands struct {
	Serve     serveCommand     `cmd:"" default:"withargs" help:"Run the web lab and the API. This is the default."`
	Worker    workerCommand    `cmd:"" help:"Run fits from a shared PostgreSQL's queue."`
	Fit       fitCommand       `cmd:"" help:"Fit a model to a table."`
	Compare   compareCommand   `cmd:"" help:"Fit several recipes on the same splits, and rank them."`
	Predict   predictCommand   `cmd:"" help:"Print a model's predictions for a table, as CSV."`
	Export    exportCommand    `cmd:"" help:"Write a model as ONNX, Python, R or LaTeX."`
	Repeat    repeatCommand    `cmd:"" help:"Repeat a run from its zip."`
	Import    importCommand    `cmd:"" help:"Make a model file from a network in ONNX or plain JSON."`
	Audit     auditCommand     `cmd:"" help:"Ask which of a network's units are Gaussians, and at what cost."`
	Convert   convertCommand   `cmd:"" help:"Convert a model or a captured block between ridge and radial units."`
	Reproduce reproduceCommand `cmd:"" help:"Reproduce a published table, beside its printed figures."`

	Workspaces workspacesCommand `cmd:"" help:"List the workspaces."`
	Key        keyCommand        `cmd:"" help:"Issue a new key and a one-time link to a workspace."`
	Invite     inviteCommand     `cmd:"" help:"Print a one-time link that starts a workspace."`
	Backup     backupCommand     `cmd:"" help:"Write the whole database to one file."`
	Restore    restoreCommand    `cmd:"" help:"Fill an empty database from a backup."`

	Completion kongplete.InstallCompletions `cmd:"" help:"Print the lines that give bash, zsh or fish completion."`

	Version kong.VersionFlag `help:"Print the version."`
}

// The exit statuses.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
	// notExited stands until kong has answered a command line by itself.
	notExited = -1
)

// Main runs a command line and returns its exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := console{ctx: ctx, out: stdout, log: stderr}
	status := notExited
	parser := newParser(c, func(exit int) { status = exit })
	kongplete.Complete(parser)
	if status != notExited { // The shell was asking for completions.
		return status
	}
	command, err := parser.Parse(args)
	if status != notExited { // The line had --help or --version.
		return status
	}
	if err != nil {
		c.tell("basislab: %v (see basislab --help)", err)
		return exitUsage
	}
	err = command.Run(c)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, context.Canceled):
		c.tell("basislab: interrupted")
	default:
		c.tell("basislab: %v", err)
	}
	return exitFailed
}

// newParser returns a parser that calls exit where kong would end the program.
func newParser(c console, exit func(status int)) *kong.Kong {
	return kong.Must(&commands{},
		kong.Name("basislab"),
		kong.Description("Fit small, readable networks of sigmoid and Gaussian units."),
		kong.Writers(c.out, c.log),
		kong.Exit(exit),
		kong.WithHyphenPrefixedParameters(true),
		kong.Vars{
			"version":       experiments.Version(),
			"recipes":       recipeHelp(),
			"holdout":       holdoutHelp,
			"reproductions": reproductionNames(),
			"data_dir":      privatepg.DefaultDataDir(),
		},
	)
}
