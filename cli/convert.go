package cli

import (
	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/sphere"
)

type convertCommand struct {
	Model       string  `arg:"" help:"A model file."`
	To          string  `required:"" placeholder:"FORM" help:"radial, gaussian, multiscale, dummy or mlp."`
	Tolerance   float64 `placeholder:"SHARE" help:"For multiscale, a share of each unit's standard deviation (0.02); for mlp, of its height (1e-7)."`
	WholeSphere bool    `help:"Match Gaussians on the whole sphere, not where the rows lie: a tighter bound, and a looser fit."`
	FineTune    bool    `help:"Then train all weights towards the original's answers on --data."`
	JSON        bool    `help:"Print the report as JSON."`
	withData
}

func (v *convertCommand) Run(c console) error {
	t, err := v.table(v.Model)
	if err != nil {
		return err
	}
	m, err := readModel(v.Model)
	if err != nil {
		return err
	}
	raw := dense.New(len(m.Inputs), 0)
	if t != nil {
		if raw, err = m.Inputs.Read(t); err != nil {
			return err
		}
	}
	inFileOrder := dense.Indices(m.Network.Units() + 1)[1:]
	converted, err := experiments.Convert(c.ctx, m, raw, sphere.Conversion{To: v.To, Tolerance: v.Tolerance, WholeSphere: v.WholeSphere, FineTune: v.FineTune}, inFileOrder)
	if err == nil {
		err = writeModel(v.Out, converted.Model)
	}
	if err != nil {
		return err
	}
	c.notes(converted.Notes)
	return c.result(v.JSON, converted.Report, "The new model has "+views.DescribeUnits(fit.CountUnits(converted.Model.Network))+". "+views.DescribeConversion(m.Target, &converted.Report))
}
