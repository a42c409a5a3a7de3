package views

import (
	"basislab/experiments"
	"basislab/models/dense"
)

const (
	bytesPerNumber = 8
	// The sample's features are held plain, on a sphere, and in a working copy. So is a block of a grid's.
	featureCopies = 3
	// Each unit has a value, a coordinate and an effect at each point.
	unitCopies = 3
	// A point also has its answers, its region and its borders, as numbers and as text.
	otherNumbers = 64
)

// CurveMemory estimates the bytes that it takes to predict for some rows, a block at a time.
func CurveMemory(summary experiments.Summary, features int) int {
	return bytesPerNumber * dense.BlockSize * (features + summary.Units)
}

// Memory estimates the bytes that the views of a result take at their peak, beside the result itself.
func Memory(summary experiments.Summary, features int) int {
	if summary.Block != nil { // Its audit is all there is, and that is loaded already.
		return 0
	}
	inputs := len(summary.Inputs)
	rows := experiments.KeptRows(inputs, summary.Units)
	if summary.Rows > 0 {
		rows = min(rows, summary.Rows)
	}
	side := surfaceSideOf(summary.Units, features)
	points := side * side

	numbers := featureCopies * features * (rows + dense.BlockSize)
	numbers += unitCopies * summary.Units * (rows + points)
	numbers += (inputs + otherNumbers) * points
	return bytesPerNumber * numbers
}
