package cli

import (
	"runtime"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/block"
	"basislab/models/dense"
	"basislab/models/sphere"
)

type convertCommand struct {
	Model       string  `arg:"" help:"A model file, or a captured block."`
	To          string  `required:"" placeholder:"FORM" help:"radial, gaussian, multiscale, dummy or mlp."`
	Tolerance   float64 `placeholder:"SHARE" help:"A share of each unit's standard deviation (gaussian 0.1, multiscale 0.02) or height (mlp 1e-7)."`
	Layer       *int    `placeholder:"N" help:"Convert this hidden layer alone, counting from 0."`
	WholeSphere bool    `help:"Match Gaussians on the whole sphere, not where the rows lie: a tighter bound, and a looser fit."`
	FineTune    bool    `help:"Then train all weights towards the original's answers on --data."`
	JSON        bool    `help:"Print the report as JSON."`
	dataFlags
}

func (v *convertCommand) Run(c console) error {
	to := sphere.Conversion{To: v.To, Tolerance: v.Tolerance, WholeSphere: v.WholeSphere, FineTune: v.FineTune, Layer: v.Layer}
	captured, err := readBlock(v.Model, v.Data)
	if err != nil {
		return err
	}
	t, err := v.readData(c, v.Model)
	if err != nil {
		return err
	}
	if captured != nil {
		return v.convertBlock(c, captured, to)
	}
	m, err := readModel(v.Model)
	if err != nil {
		return err
	}
	rows, err := experiments.ReadRows(m, t)
	if err != nil {
		return err
	}
	// Messages number the units from 1, in the order of the file.
	inFileOrder := dense.Indices(m.Network.Units() + 1)[1:]
	ctx := parallel.WithThreads(c.ctx, runtime.GOMAXPROCS(0))
	converted, err := experiments.Convert(ctx, m, rows, to, inFileOrder)
	if err != nil {
		return err
	}
	if err := writeModel(v.Out, converted.Model); err != nil {
		return err
	}
	c.notes(converted.Notes)
	units := views.DescribeUnits(experiments.CountUnits(converted.Model))
	sentence := views.DescribeConversion(m.Target, &converted.Report) + " The new model has " + units + "."
	return c.result(v.JSON, converted.Report, sentence)
}

func (v *convertCommand) convertBlock(c console, file []byte, to sphere.Conversion) error {
	options := experiments.Options{Threads: runtime.GOMAXPROCS(0), Report: c.progress()}
	result, err := experiments.RunBlock(c.ctx, file, &to, options)
	if err != nil {
		return err
	}
	if err := writeFile(v.Out, result.BlockFile); err != nil {
		return err
	}
	c.tell("note: basislab export %s --format %s writes the module that loads it.", v.Out, block.ModuleFormat)
	return c.result(v.JSON, result.Summary.Conversion, views.DescribeConversion(models.Variable{}, result.Summary.Conversion))
}
