package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
)

const (
	// clearingRounds allows for a centre that, moved off a row on some features, lands on a row on all of them.
	clearingRounds = 3
	// compensationRows bounds the rows on which the output weights make up for a moved centre.
	compensationRows = 4000
	// noiseFreeError is the expected squared error, over the target's variance, below which
	// a table counts as free of noise. There a centre on a row is the exact answer, and moving it would spoil the fit.
	noiseFreeError = 1e-6
)

// clearCentres moves the model's Gaussians off the training rows, and reports
// whether the model still exposes one. Centres start as means of several rows,
// but training can draw one onto an outlier, and a class may have a single row.
func clearCentres(j *job, m *models.Model, raw dense.Matrix) (exposed bool) {
	exposures := privacy.Exposures(m, raw)
	for range clearingRounds {
		if len(exposures) == 0 {
			return false
		}
		before := m.Network.Clone()
		for _, e := range exposures {
			moveCentre(m.Network, e)
		}
		sample := raw.PickCols(dense.Sample(j.stream(pruneStream), raw.Cols, compensationRows))
		compensate(m.Network, before, m.Features(sample))
		exposures = privacy.Exposures(m, raw)
	}
	return len(exposures) > 0
}

func moveCentre(n models.Network, e privacy.Exposure) {
	if e.Unit == privacy.NoUnit || e.Clear == nil {
		return
	}
	block, at := n.Unit(e.Unit)
	_, centres := block.FieldNamed("t")
	copy(centres.Row(at), e.Clear)
}

// compensate changes n's output weights, in place, so that it follows the
// network that it was before on the columns of x.
func compensate(n, before models.Network, x dense.Matrix) {
	values := n.Values(x)
	lost := before.Evaluate(x)
	floats.Sub(lost.Data, n.Weigh(values).Data)
	typical := totalVariance(values)
	correction := leastSquares(values, lost, 1e-4*typical, 1e-2*typical, typical)
	if notFinite(correction.risk) {
		return
	}
	floats.Add(n.Weights.Data, correction.weights.Data)
	floats.Add(n.Bias, correction.bias)
}

// isNoiseFree reports whether a regression predicts new rows all but exactly.
func isNoiseFree(misses []miss) bool {
	squares := 0.0
	for _, m := range misses {
		squares += m.size * m.size
	}
	return squares < noiseFreeError*float64(len(misses))
}

// groupCentres replaces each centre by the mean of the columns of x that are
// nearest to it. A cluster of fewer than leastGroupRows takes in the next
// nearest columns, since the mean of one row is that row.
func groupCentres(x dense.Matrix, metric []float64, centres [][]float64) [][]float64 {
	squares := make([]float64, x.Cols)
	order := make([]int, x.Cols)
	means := slices.Clone(centres)
	for c, members := range byNearest(x, metric, centres) {
		if len(members) < leastGroupRows {
			x.SquaredDistances(squares, metric, centres[c])
			floats.ArgsortStable(squares, order)
			members = order[:min(leastGroupRows, x.Cols)]
		}
		means[c] = privacy.Mean(x.PickCols(members))
	}
	return means
}
