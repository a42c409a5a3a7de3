package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
)

// chooseWarp returns the warp under which an input looks most nearly normal,
// or nil. It warps only a clearly long-tailed input, and not one that the
// target follows more closely as it is.
func chooseWarp(raw []float64, y dense.Matrix) *models.Warp {
	var rows []int
	for r := 0; r < len(raw); r += 1 + len(raw)/1000 {
		if !math.IsNaN(raw[r]) {
			rows = append(rows, r)
		}
	}
	values := dense.Pick(raw, rows)
	sorted := slices.Sorted(slices.Values(values))
	if len(values) < 30 || len(slices.Compact(slices.Clone(sorted))) < 8 {
		return nil
	}
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	spread := quantile(0.9) - quantile(0.1)
	if spread == 0 {
		return nil
	}
	// Rounded, so that the centre is no row's value.
	low, high := privacy.RoundOutwards(quantile(0.02), quantile(0.98))
	var best *models.Warp
	bestGain, plain := 0.15, normalLikelihood(nil, values) // in nats a row
	for _, w := range []models.Warp{
		{Centre: low, Width: spread / 4}, {Centre: low, Width: spread / 20}, {Centre: high, Width: spread / 4},
		{Centre: (quantile(0.25) + quantile(0.75)) / 2, Width: spread / 2},
	} {
		if gain := normalLikelihood(&w, values) - plain; gain > bestGain {
			best, bestGain = &w, gain
		}
	}
	if best == nil {
		return nil
	}
	moved, targets := make([]float64, len(values)), y.PickCols(rows)
	for r, v := range values {
		moved[r] = best.Apply(v)
	}
	if float64(len(rows))*(explained(values, targets)-explained(moved, targets)) > 4 {
		return nil
	}
	return best
}

// normalLikelihood is the mean log density, up to a constant, of values whose warped forms are normal.
func normalLikelihood(w *models.Warp, values []float64) float64 {
	moved, logSlope := make([]float64, len(values)), 0.0
	for r, v := range values {
		if moved[r] = w.Apply(v); w != nil {
			logSlope -= math.Log(math.Hypot(w.Width, v-w.Centre))
		}
	}
	return logSlope/float64(len(values)) - math.Log(stat.PopStdDev(moved, nil))
}

// explained sums the squared correlation of x with each row of y.
func explained(x []float64, y dense.Matrix) (sum float64) {
	for o := range y.Rows {
		if rho := stat.Correlation(x, y.Row(o), nil); !math.IsNaN(rho) {
			sum += rho * rho
		}
	}
	return sum
}
