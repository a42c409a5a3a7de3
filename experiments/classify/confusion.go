package classify

import (
	"math"
	"slices"
)

// Confusion counts rows by their actual class, and then by their predicted class.
type Confusion [][]int

// NewConfusion returns a matrix that has counted no row.
func NewConfusion(classes int) Confusion {
	c := make(Confusion, classes)
	for class := range c {
		c[class] = make([]int, classes)
	}
	return c
}

// Actual counts the rows of each class.
func (c Confusion) Actual() []int {
	counts := make([]int, len(c))
	for class, row := range c {
		counts[class] = total(row)
	}
	return counts
}

// Predicted counts the rows for which each class is predicted.
func (c Confusion) Predicted() []int {
	counts := make([]int, len(c))
	for _, row := range c {
		for class, count := range row {
			counts[class] += count
		}
	}
	return counts
}

// Accuracy is the share of the rows whose class is predicted.
func (c Confusion) Accuracy() float64 {
	right := 0
	for class, row := range c {
		right += row[class]
	}
	return share(right, total(c.Actual()))
}

// CommonestShare is the share of the rows that are of the commonest class, and so the accuracy of always predicting it.
func (c Confusion) CommonestShare() float64 {
	actual := c.Actual()
	return share(slices.Max(actual), total(actual))
}

// Recall is the share of each class's rows for which it is predicted. It is NaN for a class that has no row.
func (c Confusion) Recall() []float64 { return c.diagonalOver(c.Actual()) }

// Precision is the share of each class's predictions that are right. It is NaN for a class that is never predicted.
func (c Confusion) Precision() []float64 { return c.diagonalOver(c.Predicted()) }

// BalancedAccuracy is the mean recall of the classes that have rows.
func (c Confusion) BalancedAccuracy() float64 { return meanOfKnown(c.Recall()) }

func (c Confusion) diagonalOver(counts []int) []float64 {
	shares := make([]float64, len(c))
	for class, count := range counts {
		shares[class] = share(c[class][class], count)
	}
	return shares
}

// share is NaN for none out of none.
func share(part, whole int) float64 { return float64(part) / float64(whole) }

func total(counts []int) int {
	sum := 0
	for _, count := range counts {
		sum += count
	}
	return sum
}

// meanOfKnown averages the values that are not NaN. It is NaN if there are none.
func meanOfKnown(values []float64) float64 {
	var sum, count float64
	for _, value := range values {
		if !math.IsNaN(value) {
			sum += value
			count++
		}
	}
	return sum / count
}
