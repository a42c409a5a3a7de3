package stack

import (
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/baseline"
	"basislab/models/fit/train"
)

// Line is the linear model, under a ridge that the rows choose.
type Line struct {
	Network models.Network
	// HeldScores and Error are as those of the [Stack].
	HeldScores dense.Matrix
	Error      float64
}

// fitLines fits a line to each fold, to judge it, and one to all the rows, which is the family's only member.
func fitLines(d *design) (family, error) {
	lines := make([]scorer, len(d.folds)+1)
	err := d.job.Parallel(len(lines), func(i int) (err error) {
		p := d.rows
		if i < len(d.folds) {
			p = d.folds[i].Train
		}
		lines[i], err = fitLine(d, p, i)
		return err
	})
	if err != nil {
		return family{}, err
	}
	d.foldLines = lines[:len(d.folds)]
	whole := lines[len(d.folds)]
	d.line = Line{Network: whole.(models.Network), HeldScores: d.scoreHeldRows(d.foldLines)}
	return family{members: []scorer{whole}, heldScores: d.line.HeldScores}, nil
}

func fitLine(d *design, p train.Problem, index int) (models.Network, error) {
	outcome, err := baseline.Ridge(d.job.Context, p, mostDirectLine, d.stream(lineStream, index))
	if err != nil {
		return models.Network{}, err
	}
	return outcome.Network, nil
}

// lineAlone is the stack of a table that has no rows to spare. Nothing could show that another model is better.
func lineAlone(d *design) (*Stack, error) {
	outcome, err := baseline.Ridge(d.job.Context, d.rows, mostDirectLine, d.stream(lineStream, 0))
	if err != nil {
		return nil, err
	}
	scores := outcome.Network.Evaluate(d.rows.X)
	if len(outcome.Residuals) == d.rows.Rows() {
		scores = train.ScoresOf(outcome.Residuals)
	}
	line := Line{Network: outcome.Network, HeldScores: scores, Error: d.rows.MeanError(scores)}
	s := &Stack{Rows: d.rows, Held: d.rows, HeldScores: scores, Error: line.Error, Line: line}
	s.families = []family{{members: []scorer{line.Network}}}
	s.weights = []float64{1}
	return s, nil
}
