package mixed

import (
	"math"

	"basislab/models/dense"
)

// intercepts is the covariance of a random intercept for each group: 1 on the diagonal, and share within a group.
// For a group of n rows, V has the eigenvalue 1 + (n − 1)·share along their mean, and 1 − share across it.
type intercepts struct {
	groups [][]int
	share  float64
}

// interceptShapes is about even in the logarithm of share/(1 − share), and ends with rows that are all but copies.
func interceptShapes() []shape {
	var shapes []shape
	for _, share := range []float64{0, 0.02, 0.05, 0.12, 0.25, 0.45, 0.65, 0.82, 0.92, 0.97, 0.995, 0.9999} {
		shapes = append(shapes, shape{share: share})
	}
	return shapes
}

func (c intercepts) alongMean(group []int) float64 { return 1 + float64(len(group)-1)*c.share }

func (c intercepts) whiten(m dense.Matrix) (logDet float64) {
	across := 1 - c.share
	scale := 1 / math.Sqrt(across)
	for _, values := range m.RowSlices() {
		c.decorrelate(values)
		for r := range values {
			values[r] *= scale
		}
	}
	for _, group := range c.groups {
		logDet += math.Log(c.alongMean(group)) + float64(len(group)-1)*math.Log(across)
	}
	return logDet
}

// decorrelate shrinks each group's mean until it varies no more than that of independent errors would.
//
// Source: Fuller and Battese (1973), Transformations for estimation of linear models with nested-error structure.
func (c intercepts) decorrelate(errors []float64) {
	for _, group := range c.groups {
		kept := math.Sqrt((1 - c.share) / c.alongMean(group))
		removed := (1 - kept) * sumOver(errors, group) / float64(len(group))
		for _, r := range group {
			errors[r] -= removed
		}
	}
}

func (c intercepts) times(x []float64) []float64 {
	product := dense.Scaled(1-c.share, x)
	for _, group := range c.groups {
		shared := c.share * sumOver(x, group)
		for _, r := range group {
			product[r] += shared
		}
	}
	return product
}

func sumOver(values []float64, rows []int) float64 {
	sum := 0.0
	for _, r := range rows {
		sum += values[r]
	}
	return sum
}
