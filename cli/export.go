package cli

import (
	"basislab/models/block"
	"basislab/models/export"
)

type exportCommand struct {
	Model  string `arg:"" help:"A model file, or a converted block."`
	Format string `required:"" placeholder:"NAME" help:"onnx, python, r or latex; pytorch for a converted block."`
	Out    string `placeholder:"FILE" help:"Write it here, and not to standard output."`
}

func (e *exportCommand) Run(c console) error {
	file, err := e.export(c)
	if err != nil {
		return err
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

func (e *exportCommand) export(c console) ([]byte, error) {
	captured, err := readBlock(e.Model, "")
	if err != nil {
		return nil, err
	}
	if block.IsConverted(captured) {
		return []byte(block.ModuleCode), block.CheckFormat(e.Format)
	}
	m, err := readModel(e.Model)
	if err != nil {
		return nil, err
	}
	format, file, err := export.Write(m, e.Format)
	if err != nil {
		return nil, err
	}
	for _, warning := range format.Warnings(m) {
		c.tell("note: %s", warning)
	}
	return file, nil
}
