package cli

import (
	"runtime"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/sphere"
	"basislab/models/table"
)

type convertCommand struct {
	Model       string  `arg:"" help:"A model file."`
	To          string  `required:"" placeholder:"FORM" help:"radial, gaussian, multiscale, dummy or mlp."`
	Tolerance   float64 `placeholder:"SHARE" help:"A share of each unit's standard deviation (gaussian 0.1, multiscale 0.02) or height (mlp 1e-7)."`
	WholeSphere bool    `help:"Match Gaussians on the whole sphere, not where the rows lie: a tighter bound, and a looser fit."`
	FineTune    bool    `help:"Then train all weights towards the original's answers on --data."`
	JSON        bool    `help:"Print the report as JSON."`
	dataFlags
}

func (v *convertCommand) Run(c console) error {
	t, err := v.readData(c, v.Model)
	if err != nil {
		return err
	}
	m, err := readModel(v.Model)
	if err != nil {
		return err
	}
	raw, err := rowsFor(m, t)
	if err != nil {
		return err
	}
	to := sphere.Conversion{To: v.To, Tolerance: v.Tolerance, WholeSphere: v.WholeSphere, FineTune: v.FineTune}
	// Messages number the units from 1, in the order of the file.
	inFileOrder := dense.Indices(m.Network.Units() + 1)[1:]
	ctx := parallel.WithThreads(c.ctx, runtime.GOMAXPROCS(0))
	converted, err := experiments.Convert(ctx, m, raw, to, inFileOrder)
	if err != nil {
		return err
	}
	if err := writeModel(v.Out, converted.Model); err != nil {
		return err
	}
	c.notes(converted.Notes)
	units := views.DescribeUnits(fit.CountUnits(converted.Model.Network))
	sentence := "The new model has " + units + ". " + views.DescribeConversion(m.Target, &converted.Report)
	return c.result(v.JSON, converted.Report, sentence)
}

// rowsFor returns the raw values of a table as a model reads them, and none for a nil table.
func rowsFor(m *models.Model, t *table.Table) (dense.Matrix, error) {
	if t == nil {
		return dense.New(len(m.Inputs), 0), nil
	}
	t, err := m.AsInTraining(t)
	if err != nil {
		return dense.Matrix{}, err
	}
	return m.Inputs.Read(t)
}
