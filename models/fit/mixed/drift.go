package mixed

import (
	"math"
	"slices"

	"basislab/models/dense"
)

// drift is the covariance of an error that wanders through time, plus independent noise. The wandering part is a
// first-order autoregression, so two rows that lie k moments apart have the correlation share·persistenceᵏ.
type drift struct {
	moments [][]int // the rows of each, in the order of time
	shape
}

// driftShapes runs from a memory of one moment to one as long as the table, which is a random walk. For each, the
// independent noise is from nothing to far more than the drift adds in a moment.
func driftShapes(moments int) []shape {
	const memoryStep = 3
	shapes := []shape{{}}
	for memory := 1.0; memory < memoryStep*float64(moments); memory *= memoryStep {
		persistence := math.Exp(-1 / memory)
		added := 1 - persistence*persistence
		for _, noiseRatio := range []float64{0.01, 0.7, 5, 40, 400} {
			shapes = append(shapes, shape{share: 1 / (1 + noiseRatio*added), persistence: persistence})
		}
	}
	return shapes
}

// filter returns, for each row, the Kalman gain and the variance of its innovation. Neither depends on the values.
func (c drift) filter() (gains, variances []float64) {
	doubt := c.share // the variance of the shared error, given the earlier rows
	decay := c.persistence * c.persistence
	for _, moment := range c.moments {
		for range moment {
			variance := doubt + 1 - c.share
			gain := doubt / variance
			gains = append(gains, gain)
			variances = append(variances, variance)
			doubt *= 1 - gain
		}
		doubt = decay*doubt + (1-decay)*c.share
	}
	return gains, variances
}

// innovate replaces each value by the part that the earlier ones do not predict, times its scale.
func (c drift) innovate(values, gains, scales []float64) {
	expected := 0.0
	step := 0
	for _, moment := range c.moments {
		for _, r := range moment {
			innovation := values[r] - expected
			expected += gains[step] * innovation
			values[r] = innovation * scales[step]
			step++
		}
		expected *= c.persistence
	}
}

// whiten is the prediction error decomposition (Harvey 1989, Forecasting, Structural Time Series Models and the Kalman Filter).
func (c drift) whiten(m dense.Matrix) (logDet float64) {
	gains, variances := c.filter()
	scales := make([]float64, len(variances))
	for step, variance := range variances {
		scales[step] = 1 / math.Sqrt(variance)
		logDet += math.Log(variance)
	}
	for _, values := range m.RowSlices() {
		c.innovate(values, gains, scales)
	}
	return logDet
}

// decorrelate leaves the innovations. The first, which nothing predicts, are shrunk to the size of the rest.
func (c drift) decorrelate(errors []float64) {
	gains, variances := c.filter()
	least := slices.Min(variances)
	scales := make([]float64, len(variances))
	for step, variance := range variances {
		scales[step] = math.Sqrt(least / variance)
	}
	c.innovate(errors, gains, scales)
}

func (c drift) times(x []float64) []float64 {
	product := dense.Scaled(1-c.share, x)
	add := func(moment []int, sum float64) {
		for _, r := range moment {
			product[r] += c.share * sum
		}
	}
	earlier := 0.0 // the discounted sum up to and with the present moment
	for _, moment := range c.moments {
		earlier = c.persistence*earlier + sumOver(x, moment)
		add(moment, earlier)
	}
	later := 0.0 // and that after it
	for _, moment := range slices.Backward(c.moments) {
		add(moment, later)
		later = c.persistence * (later + sumOver(x, moment))
	}
	return product
}
