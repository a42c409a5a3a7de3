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
	"basislab/models/export"
	"basislab/models/table"
)

type exportCommand struct {
	Model  string `arg:"" help:"A model file."`
	Format string `required:"" placeholder:"NAME" help:"onnx, python, r or latex."`
	Out    string `placeholder:"FILE" help:"Write it here, and not to standard output."`
}

func (e *exportCommand) Run(c console) error {
	m, err := readModel(e.Model)
	if err != nil {
		return err
	}
	_, file, err := export.Write(m, e.Format)
	if err != nil {
		return err
	}
	if m.HoldsRows {
		c.tell("note: " + export.RowsWarning)
	}
	if e.Out == "" {
		_, err = c.out.Write(file)
		return err
	}
	if err := checkOutput(e.Out, e.Model); err != nil {
		return err
	}
	return writeFile(e.Out, file)
}

type repeatCommand struct {
	Bundle string `arg:"" help:"A run's zip."`
	File   string `arg:"" optional:"" help:"The table that the run was made from."`
	Out    string `placeholder:"MODEL" help:"Write the model file here."`
}

func (r *repeatCommand) Run(c console) error {
	packed, err := os.ReadFile(filepath.Clean(r.Bundle))
	if err == nil && r.Out != "" {
		err = checkOutput(r.Out, r.Bundle, r.File)
	}
	if err != nil {
		return err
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
	if err == nil && r.Out != "" {
		err = writeFile(r.Out, repeated)
	}
	if err != nil {
		return err
	}
	verdict, then, now := "The model is the same as the bundle's, to the last digit.", record.Provenance, result.Provenance
	if !bytes.Equal(repeated, original) {
		verdict = fmt.Sprintf("The model differs from the bundle's, which version %s made on %s; this is %s on %s.", then.Version, then.InstructionSet, now.Version, now.InstructionSet)
	}
	return c.result(false, nil, views.Verdict(result.Model.Target, result.Summary)+"\n"+verdict)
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
	return table.Reader{Options: record.Reading, NoQuestions: true}.Read(c.ctx, bytes.NewReader(file))
}
