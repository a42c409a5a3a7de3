// Package cli holds the commands, and wires the server together.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"basislab/experiments"
	"basislab/internal/message"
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
	Convert   convertCommand   `cmd:"" help:"Convert a model between sigmoid and radial units."`
	Reproduce reproduceCommand `cmd:"" help:"Reproduce a published table, beside its printed figures."`

	Workspaces workspacesCommand `cmd:"" help:"List the workspaces."`
	Key        keyCommand        `cmd:"" help:"Issue a new key and a one-time link to a workspace."`
	Invite     inviteCommand     `cmd:"" help:"Print a one-time link that starts a workspace."`
	Backup     backupCommand     `cmd:"" help:"Write the whole database to one file."`
	Restore    restoreCommand    `cmd:"" help:"Fill an empty database from a backup."`

	Completion kongplete.InstallCompletions `cmd:"" help:"Print the lines that give bash, zsh or fish completion."`

	Version kong.VersionFlag `help:"Print the version."`
}

// console is what a command runs in. Results go to out, all else to log.
type console struct {
	ctx      context.Context
	out, log io.Writer
}

// Main runs a command line and returns its exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	exited := -1
	parser := kong.Must(&commands{},
		kong.Name("basislab"), kong.Description("Fit small, readable networks of sigmoid and Gaussian units."),
		kong.Writers(stdout, stderr), kong.Exit(func(status int) { exited = status }), kong.WithHyphenPrefixedParameters(true),
		kong.Vars{"version": experiments.Version(), "recipes": recipeHelp(), "reproductions": reproductionNames(), "data_dir": privatepg.DefaultDataDir()},
	)
	if kongplete.Complete(parser); exited >= 0 { // the shell was asking
		return exited
	}
	command, err := parser.Parse(args)
	if exited >= 0 { // after --help or --version
		return exited
	}
	if err != nil {
		_, _ = fmt.Fprintf(stderr, "basislab: %v (see basislab --help)\n", err)
		return 2
	}
	if err := command.Run(console{ctx, stdout, stderr}); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		_, _ = fmt.Fprintf(stderr, "basislab: %v\n", err)
		return 1
	}
	return 0
}

// tell writes a line of progress or a note. There is nowhere to report its failure.
func (c console) tell(format string, args ...any) { _, _ = fmt.Fprintf(c.log, format+"\n", args...) }

func (c console) notes(notes []message.Note) {
	for _, note := range notes {
		c.tell("note: %s", note.Text)
	}
}

// result prints a value as JSON, or else the sentence that sums it up.
func (c console) result(asJSON bool, value any, sentence string) error {
	if !asJSON {
		_, err := fmt.Fprintln(c.out, sentence)
		return err
	}
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
