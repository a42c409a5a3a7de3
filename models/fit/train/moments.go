package train

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

// Means returns the mean of each row of m. Nil weights count the columns alike.
func Means(m dense.Matrix, weights []float64) []float64 {
	means := make([]float64, m.Rows)
	for i := range means {
		means[i] = stat.Mean(m.Row(i), weights)
	}
	return means
}

// Centred returns a copy of m with those means taken off, and the means.
func Centred(m dense.Matrix, weights []float64) (centred dense.Matrix, means []float64) {
	centred = m.Clone()
	means = Means(centred, weights)
	for i, mean := range means {
		floats.AddConst(-mean, centred.Row(i))
	}
	return centred, means
}

// TotalVariance returns the sum of the variances of the rows of x, and a trace more, so that it can divide.
func TotalVariance(x dense.Matrix) float64 {
	sum := 1e-12
	for _, row := range x.RowSlices() {
		sum += stat.PopVariance(row, nil)
	}
	return sum
}

// Explained sums the squared correlations of x with each row of y. A constant row adds nothing.
func Explained(x []float64, y dense.Matrix) float64 {
	sum := 0.0
	for _, row := range y.RowSlices() {
		rho := stat.Correlation(x, row, nil)
		if !math.IsNaN(rho) {
			sum += rho * rho
		}
	}
	return sum
}

// LeadingFeatures lists, ascending, at most so many rows of x: those that alone explain the most of y.
func LeadingFeatures(x, y dense.Matrix, count int) []int {
	order := dense.Indices(x.Rows)
	if x.Rows <= count {
		return order
	}
	explained := make([]float64, x.Rows)
	for j, feature := range x.RowSlices() {
		explained[j] = Explained(feature, y)
	}
	return dense.Largest(explained, count)
}
