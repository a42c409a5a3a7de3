package interval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

// betweenRuns returns the interval of a network that has a Gaussian on each row, under one metric, and passes through
// them. Its half-width is all but 0 at a row, and grows in proportion to the distance from the nearest. A row that is left
// out has a residual and such a distance, and the conformal quantile of their ratios is the rate of that growth.
// usual is the interval that the model would otherwise have.
func betweenRuns(model *models.Model, t Training, usual *models.Interval) *models.Interval {
	units := model.Network.Blocks[0]
	metric := units.Kind.Shape(units, 0).Weights
	rows := make([]int, len(t.Residuals))
	for i, residual := range t.Residuals {
		rows[i] = residual.Row
	}
	runs := model.Features(t.Raw.PickCols(rows))

	rates := make([]float64, len(rows))
	squares := make([]float64, len(rows))
	for i, residual := range t.Residuals {
		runs.SquaredDistances(squares, metric, runs.Col(i))
		squares[i] = math.Inf(1)
		rates[i] = residual.Size / (math.Sqrt(slices.Min(squares)) + leastWidth)
	}
	missAtRuns := floats.Distance(model.Network.Evaluate(runs).Data, dense.Pick(t.Y, rows), math.Inf(1))

	cover := &models.Cover{
		Features: dense.Indices(runs.Rows),
		Metric:   dense.Scaled(halfWidth(rates), metric),
		Centres:  runs.Transposed().RowSlices(),
		Radii:    make([]float64, len(rows)),
	}
	return &models.Interval{LogWidth: math.Log(missAtRuns + leastWidth), Reach: usual.Reach, Scores: usual.Scores, Cover: cover}
}
