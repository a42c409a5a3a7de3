package validate

import (
	"context"

	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
)

// LinearBaseline fits the linear model to a task's rows, with its default settings.
// A network earns its place only by doing better on the same split.
func LinearBaseline(ctx context.Context, task fit.Task) (*models.Model, error) {
	fitted, err := recipes.Baseline.Fit(ctx, task, nil)
	if err != nil {
		return nil, err
	}
	return fitted.Model, nil
}

// IsLinearBaseline reports whether the baseline's own recipe made a model, which then needs none beside it.
func IsLinearBaseline(m *models.Model) bool { return m.Recipe == recipes.Baseline.Name }
