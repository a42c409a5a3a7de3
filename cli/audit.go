package cli

import (
	"fmt"
	"strings"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/experiments/views/display"
	"basislab/experiments/views/equivalence"
	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/block"
	"basislab/models/fit"
	"basislab/models/table"
)

type auditCommand struct {
	File  string `arg:"" help:"A model file, ONNX, plain JSON or a captured block."`
	Data  string `placeholder:"FILE" help:"A table of rows like those that the network is used on. It needs no target."`
	Layer *int   `placeholder:"N" help:"Audit this hidden layer alone, counting from 0."`
	JSON  bool   `help:"Print every unit, as JSON."`
	columnFlags
	threadsFlag
	Reading table.Options `embed:"" group:"Reading the table"`
}

func (a *auditCommand) Run(c console) error {
	c.ctx = parallel.WithThreads(c.ctx, a.threads())
	report := c.progress()
	options := audit.Options{
		Layer:  a.Layer,
		Report: func(stage string, fraction float64) { report(fit.Progress{Stage: stage, Fraction: fraction}) },
	}
	found, target, err := a.audit(c, options)
	if err != nil {
		return err
	}
	var paragraphs []string
	for _, layer := range found.Layers {
		paragraphs = append(paragraphs, describeLayer(layer, target))
	}
	return c.result(a.JSON, found.Report, strings.Join(paragraphs, "\n"))
}

// audit also returns the network's target, which a block lacks.
func (a *auditCommand) audit(c console, options audit.Options) (*inspect.Audit, models.Variable, error) {
	captured, err := readBlock(a.File, a.Data)
	if err != nil {
		return nil, models.Variable{}, err
	}
	if captured != nil {
		b, err := block.Read(captured)
		if err != nil {
			return nil, models.Variable{}, err
		}
		found, err := inspect.Block(c.ctx, b, options)
		return found, models.Variable{}, err
	}

	var t *table.Table
	if a.Data == "" {
		c.tell("note: There is no table, so the units are judged on assumed rows, whose inputs are independent.")
	} else if t, err = c.readTable(a.Data, table.Reader{Options: a.Reading}); err != nil {
		return nil, models.Variable{}, err
	}
	network, err := a.readAttached(a.File, t)
	if err != nil {
		return nil, models.Variable{}, err
	}
	c.notes(network.Notes)
	found, err := experiments.Audit(c.ctx, network.Model, t, options)
	return found, network.Model.Target, err
}

func describeLayer(layer audit.Layer, target models.Variable) string {
	lines := []string{
		fmt.Sprintf("Layer %d: %s", layer.Number, equivalence.DescribeUnits(layer)),
		equivalence.DescribeCost(layer, target, false),
		layer.Sphere.Reason,
		equivalence.DescribeVerdicts(layer) + " " + equivalence.DescribeControl(*layer.Untrained),
		"",
	}
	rows := [][]string{
		{"Each unit replaced by", "A constant", "A line"},
		{"Median error of a unit", "100%", display.Percent(layer.Trained.LineError)},
		{"The same, untrained", "100%", display.Percent(layer.Untrained.LineError)},
	}
	for i := range audit.Gaussians {
		rows[0] = append(rows[0], message.Count(i+1, "Gaussian"))
		rows[1] = append(rows[1], display.Percent(layer.Trained.Errors[i]))
		rows[2] = append(rows[2], display.Percent(layer.Untrained.Errors[i]))
	}
	if layer.Cost != nil {
		scores := []string{"Held out: " + equivalence.MeasureLabel(layer.Cost.Measure, target)}
		for _, step := range layer.Cost.Steps {
			scores = append(scores, equivalence.WriteScore(layer.Cost.Measure, target, step.Score))
		}
		rows = append(rows, scores)
	}
	return strings.Join(lines, "\n") + "\n" + alignColumns(rows)
}
