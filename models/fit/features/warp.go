package features

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/privacy"
)

const (
	// warpRows is about how many evenly spaced rows decide.
	warpRows = 1000
	// It takes so many rows, and so many different values, to see a tail.
	leastWarpRows, leastWarpValues = 30, 8
	// leastWarpGain, in nats a row, leaves a mildly skewed input in the user's own terms.
	leastWarpGain = 0.15
	// maxLostCorrelation is how far n·ρ² with the target may fall. That is χ², and 4 is about its 5% point.
	maxLostCorrelation = 4
)

// chooseWarp returns the warp under which an input looks most nearly normal,
// or nil. It warps only a clearly long-tailed input, and not one that the
// target y follows more closely as it is.
func chooseWarp(raw []float64, y dense.Matrix) *models.Warp {
	var rows []int
	for r := 0; r < len(raw); r += 1 + len(raw)/warpRows {
		if !math.IsNaN(raw[r]) {
			rows = append(rows, r)
		}
	}
	values := dense.Pick(raw, rows)
	best := mostNormal(candidateWarps(values), values)
	if best == nil {
		return nil
	}
	y = y.PickCols(rows)
	lost := train.Explained(values, y) - train.Explained(warped(best, values), y)
	if float64(len(rows))*lost > maxLostCorrelation {
		return nil
	}
	return best
}

// candidateWarps returns none if the values are too few, or too much alike.
func candidateWarps(values []float64) []models.Warp {
	sorted := slices.Sorted(slices.Values(values))
	if len(values) < leastWarpRows || len(slices.Compact(slices.Clone(sorted))) < leastWarpValues {
		return nil
	}
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	spread := quantile(0.9) - quantile(0.1)
	if spread == 0 {
		return nil
	}
	low, high := privacy.RoundOutwards(quantile(0.02), quantile(0.98)) // so that the centre is no row's value
	middle := (quantile(0.25) + quantile(0.75)) / 2
	return []models.Warp{
		{Centre: low, Width: spread / 4},    // a tail to the right
		{Centre: low, Width: spread / 20},   // a longer one: nearly a logarithm
		{Centre: high, Width: spread / 4},   // a tail to the left
		{Centre: middle, Width: spread / 2}, // tails on both sides
	}
}

// mostNormal returns the candidate with the highest likelihood, or nil if none gains enough on no warp.
func mostNormal(candidates []models.Warp, values []float64) *models.Warp {
	if len(candidates) == 0 {
		return nil
	}
	unwarped := normalLogLikelihood(nil, values)
	var best *models.Warp
	bestGain := leastWarpGain
	for _, warp := range candidates {
		gain := normalLogLikelihood(&warp, values) - unwarped
		if gain > bestGain {
			best, bestGain = &warp, gain
		}
	}
	return best
}

// normalLogLikelihood is the mean log density, up to a constant, of values whose warped forms are normal:
//
//	mean ln w′(x) − ln deviation(w(x)),  where w′(x) = 1/√(width² + (x − centre)²).
func normalLogLikelihood(warp *models.Warp, values []float64) float64 {
	logSlopes := 0.0
	if warp != nil {
		for _, v := range values {
			logSlopes -= math.Log(math.Hypot(warp.Width, v-warp.Centre))
		}
	}
	return logSlopes/float64(len(values)) - math.Log(stat.PopStdDev(warped(warp, values), nil))
}

// warped returns the values after a warp. Without one, it returns the slice that it was given.
func warped(warp *models.Warp, values []float64) []float64 {
	if warp == nil {
		return values
	}
	moved := make([]float64, len(values))
	for r, v := range values {
		moved[r] = warp.Apply(v)
	}
	return moved
}
