package regions

import (
	"slices"

	"basislab/models/dense"
)

// Split is a proposal to divide a region by the plane W·x + Theta = 0.
type Split struct {
	W     []float64
	Theta float64
	// Sides holds the rows on the positive side, then the rest.
	Sides [2][]int
	// Gain is 0 if the region should stay whole.
	Gain float64
	// Anchors are the rows with the largest and the smallest target, for a regression.
	Anchors []int
	// P is the χ² test's, for classes.
	P float64
}

// ByAnchors splits some rows between their largest and their smallest target.
func ByAnchors(x, y dense.Matrix, rows []int, minRows int) Split {
	t := &Tree{x: x, targets: y, metric: slices.Repeat([]float64{1}, x.Rows), minRows: minRows}
	n := t.newNode(rows)
	w, theta := t.Boundary(n)
	return Split{W: w, Theta: theta, Sides: n.sides, Gain: n.Gain, Anchors: []int{n.High, n.Low}}
}
