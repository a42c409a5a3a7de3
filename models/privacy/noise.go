package privacy

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

// A point that is an exact blend of a few rows keeps its distance from them,
// yet gives them away: from (2a + b)/3 and (a + 2b)/3, anyone can work out a
// and b. So such a point also gets noise. The rows themselves seed it, since a
// fit's seed is no secret, and so the same rows always get the same noise.

// NoisyMean returns the mean of the columns of x, which are a few rows of a table,
// with noise. Along each feature the noise is as large as one row's effect on the
// mean, so means that differ by one row do not tell what that row is.
func NoisyMean(x dense.Matrix) []float64 {
	noise := noiseOf(x)
	means := make([]float64, x.Rows)
	for f, values := range x.RowSlices() {
		mean, deviation := stat.PopMeanStdDev(values, nil)
		means[f] = mean + noise[f]*deviation/float64(x.Cols)
	}
	return means
}

// noiseOf returns a standard normal number for each feature, which only someone
// who has all the columns of x can repeat. The order of the features, and of the columns, plays no part.
func noiseOf(x dense.Matrix) []float64 {
	var key uint64
	featureKeys := make([]uint64, x.Rows)
	for f, values := range x.RowSlices() {
		for _, v := range values {
			featureKeys[f] += scramble(v)
		}
		key += featureKeys[f]
	}
	noise := make([]float64, x.Rows)
	for f, featureKey := range featureKeys {
		noise[f] = rand.New(rand.NewPCG(key, featureKey)).NormFloat64() //nolint:gosec // repeatable by design
	}
	return noise
}

// scramble hashes a standardised value, less the last bits, in which a change of units shows.
func scramble(v float64) uint64 {
	const resolution = 0x1p24
	rounded := int64(math.Round(v * resolution))
	return rand.NewPCG(uint64(rounded), 1).Uint64()
}
