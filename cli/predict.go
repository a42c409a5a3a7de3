package cli

import (
	"basislab/models"
	"basislab/models/export"
	"basislab/models/table"
)

type predictCommand struct {
	Model string `arg:"" help:"A model file."`
	File  string `arg:"" help:"The table, or - for standard input. Columns are matched by name."`

	Threshold string `placeholder:"P" help:"For two classes: predict the event wherever its probability is at least P."`
	Event     string `placeholder:"CLASS" help:"The class that --threshold is for. By default, the rarer in training."`

	Reading table.Options `embed:"" group:"Reading the file"`
}

func (p *predictCommand) Run(c console) error {
	model, err := readModel(p.Model)
	if err != nil {
		return err
	}
	threshold, err := model.ParseThreshold(models.ThresholdChoice{Probability: p.Threshold, Event: p.Event})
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
	predictions.UseThreshold(model, threshold)
	c.notes(predictions.TableNotes)
	return export.WritePredictions(c.out, model, t, predictions)
}
