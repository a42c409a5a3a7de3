package cli

import (
	"basislab/models/export"
	"basislab/models/table"
)

type predictCommand struct {
	Model string `arg:"" help:"A model file."`
	File  string `arg:"" help:"The table, or - for standard input. Columns are matched by name."`

	Reading table.Options `embed:"" group:"Reading the file"`
}

func (p *predictCommand) Run(c console) error {
	model, err := readModel(p.Model)
	if err != nil {
		return err
	}
	t, err := c.readTable(p.File, model.RowReader(p.Reading))
	if err != nil {
		return err
	}
	predictions, err := model.Predict(t)
	if err != nil {
		return err
	}
	c.notes(predictions.TableNotes)
	return export.WritePredictions(c.out, model, t, predictions)
}
