package validate

import (
	"context"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/fit/train"
)

// FitLines fits the linear model to the training rows of each split, with its default settings and the table's link.
// A network earns its place only by doing better on the same splits.
func FitLines(ctx context.Context, table fit.Task, splits []Split) (Trials, error) {
	return FitTrials(ctx, table, splits, func(task fit.Task) (*fit.Fitted, error) {
		return recipes.Baseline.Fit(ctx, task, nil)
	})
}

// IsLinearBaseline reports whether the baseline's own recipe made a model, which then needs none beside it.
func IsLinearBaseline(m *models.Model) bool { return m.Recipe == recipes.Baseline.Name }

// These bound the work of [Flatten], which grows with the rows and the square of the features.
const flattenedRows, mostFlattenedFeatures = 2000, 500

// Flatten returns, for each trial, the line that follows its model most closely over the training rows. lines gives
// the features and the link of each, and must have the same splits. It returns nil for a table that is too wide.
func Flatten(table fit.Task, trials, lines Trials) Trials {
	flattened := trials.WithoutModels()
	for i, trial := range trials {
		if trial.Model == nil {
			continue
		}
		line := *lines[i].Model
		if line.Network.Inputs > mostFlattenedFeatures {
			return nil
		}
		raw := table.Raw.PickCols(dense.Pick(trial.Train, dense.Spaced(len(trial.Train), flattenedRows)))
		x := line.Features(raw)
		const slightRidge = 1e-6 // only keeps collinear features solvable
		nearest := train.Ridge(x, scoresAs(&line, trial.Model, raw), train.Sampling{}, slightRidge*train.TotalVariance(x))
		if !nearest.Solved() {
			return nil
		}
		line.Network = train.OutputLayer(nearest.Weights, nearest.Bias)
		flattened[i].Model = &line
	}
	return flattened
}

// scoresAs returns the scores with which a line would give a model's predictions. It has the model's link, or none.
func scoresAs(line, m *models.Model, raw dense.Matrix) dense.Matrix {
	scores := m.Scores(raw)
	if m.Classifies() {
		return scores
	}
	for r, score := range scores.Data {
		linked := m.Target.Mean + m.Target.Scale*score
		if line.Target.Link != m.Target.Link {
			linked = m.Target.Restore(score)
		}
		scores.Data[r] = (linked - line.Target.Mean) / line.Target.Scale
	}
	return scores
}
