package train

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/unit"
)

// RandomSigmoids returns sigmoids in random directions, each of which passes through a random column of x.
func RandomSigmoids(x dense.Matrix, units int, rng *rand.Rand) unit.Block {
	const projectionDeviation = 1.5 // so that the rows spread over the step, and few lie on its flat ends
	deviation := math.Sqrt(TotalVariance(x))
	weights := dense.New(units, x.Rows)
	for i := range weights.Data {
		weights.Data[i] = projectionDeviation * rng.NormFloat64() / deviation
	}
	thresholds := dense.New(units, 1)
	for k, w := range weights.RowSlices() {
		through := x.Col(rng.IntN(x.Cols))
		thresholds.Data[k] = -floats.Dot(w, through)
	}
	return unit.NewBlock(unit.Sigmoid, units, x.Rows, weights, thresholds)
}
