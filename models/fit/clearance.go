package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/privacy"
)

const (
	// clearingRounds allows for a centre that, moved off a row on some features, lands on a row on all of them.
	clearingRounds = 3
	// compensationRows bounds the rows on which the output weights make up for a moved centre.
	compensationRows = 4000
	// noiseFreeError is the expected squared error, over the target's variance, below which a table
	// counts as free of noise. There a centre on a row is the exact answer, and moving it would spoil the fit.
	noiseFreeError = 1e-6
)

// compensationRidges are shares of the total variance of the units' values.
var compensationRidges = []float64{1e-4, 1e-2, 1}

// clearCentres moves the model's Gaussians off the training rows, and reports
// whether the model still exposes one. Centres start as means of several rows,
// but training can draw one onto an outlier, and a class may have a single row.
func clearCentres(job *Job, m *models.Model, raw dense.Matrix) (exposed bool) {
	exposures := privacy.Exposures(m, raw)
	for range clearingRounds {
		if len(exposures) == 0 {
			return false
		}
		before := m.Network.Clone()
		for _, exposure := range exposures {
			moveCentre(m.Network, exposure)
		}
		sample := raw.PickCols(dense.Sample(job.Stream(PruneStream), raw.Cols, compensationRows))
		compensate(m.Network, before, m.Features(sample))
		exposures = privacy.Exposures(m, raw)
	}
	return len(exposures) > 0
}

func moveCentre(n models.Network, exposure privacy.Exposure) {
	if exposure.Unit == privacy.NoUnit || exposure.ClearedCentre == nil {
		return
	}
	block, at := n.Unit(exposure.Unit)
	_, centres := block.FieldNamed("t")
	copy(centres.Row(at), exposure.ClearedCentre)
}

// compensate changes n's output weights, in place, so that it follows the network
// that it was before on the columns of x. A weight of 0 stays so, or a sparse network would fill up.
func compensate(n, before models.Network, x dense.Matrix) {
	values := n.Values(x)
	lost := before.Evaluate(x)
	floats.Sub(lost.Data, n.OutputsFrom(values).Data)
	for output, weights := range n.Weights.RowSlices() {
		units := slices.DeleteFunc(dense.Indices(n.Units()), func(k int) bool { return weights[k] == 0 })
		if len(units) == 0 {
			continue
		}
		read := values.PickRows(units)
		ridges := dense.Scaled(train.TotalVariance(read), compensationRidges)
		correction := train.Ridge(read, lost.RowRange(output, output+1), train.Sampling{}, ridges...)
		if !correction.Solved() {
			continue
		}
		for i, k := range units {
			weights[k] += correction.Weights.Data[i]
		}
		n.Bias[output] += correction.Bias[0]
	}
}

// isNoiseFree reports whether a regression predicts new rows all but exactly.
func isNoiseFree(residuals []train.Residual) bool {
	squares := 0.0
	for _, residual := range residuals {
		squares += residual.Size * residual.Size
	}
	return squares < noiseFreeError*float64(len(residuals))
}
