package cli

import (
	"basislab/models/export"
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
	format, file, err := export.Write(m, e.Format)
	if err != nil {
		return err
	}
	for _, warning := range format.Warnings(m) {
		c.tell("note: %s", warning)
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
