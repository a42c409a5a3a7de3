package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"basislab/experiments"
	"basislab/experiments/bundle"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models/table"
)

type repeatCommand struct {
	Bundle string `arg:"" help:"A run's zip."`
	File   string `arg:"" optional:"" help:"The table that the run was made from."`
	Out    string `placeholder:"MODEL" help:"Write the model file here."`
}

func (r *repeatCommand) Run(c console) error {
	packed, err := os.ReadFile(filepath.Clean(r.Bundle))
	if err != nil {
		return err
	}
	if r.Out != "" {
		if err := checkOutput(r.Out, r.Bundle, r.File); err != nil {
			return err
		}
	}
	record, original, err := bundle.Unpack(packed)
	if err != nil {
		return err
	}
	t, err := r.table(c, record)
	if err != nil {
		return err
	}
	result, err := record.Do(c.ctx, t, experiments.Options{Threads: runtime.GOMAXPROCS(0), Report: c.progress()})
	if err != nil {
		return err
	}
	repeated, err := result.Model.Encode()
	if err != nil {
		return err
	}
	if r.Out != "" {
		if err := writeFile(r.Out, repeated); err != nil {
			return err
		}
	}
	agreement := "The model is the same as the bundle's, to the last digit."
	if !bytes.Equal(repeated, original) {
		agreement = describeDifference(record.Provenance, result.Provenance)
	}
	return c.print(views.Verdict(result.Model.Target, result.Summary) + "\n" + agreement)
}

// describeDifference names what may explain why a repeated model differs.
func describeDifference(original, repeated experiments.Provenance) string {
	return fmt.Sprintf("The model differs from the bundle's, which version %s made on %s; this is %s on %s.",
		original.Version, original.InstructionSet, repeated.Version, repeated.InstructionSet)
}

// table reads the run's table, and refuses any other.
func (r *repeatCommand) table(c console, record bundle.Record) (*table.Table, error) {
	if record.DataSHA256 == "" {
		return nil, nil
	}
	if r.File == "" {
		return nil, errors.New("give the run's table too; it was named " + message.Quote(record.DataName))
	}
	file, err := os.ReadFile(filepath.Clean(r.File))
	if err != nil {
		return nil, err
	}
	if bundle.Checksum(file) != record.DataSHA256 {
		return nil, fmt.Errorf("%s is not the run's table %s: their checksums differ", r.File, message.Quote(record.DataName))
	}
	reader := table.Reader{Options: record.Reading, NoQuestions: true}
	return reader.Read(c.ctx, bytes.NewReader(file))
}
