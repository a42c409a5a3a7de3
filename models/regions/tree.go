package regions

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Node is a region.
type Node struct {
	Rows []int
	// Output is the target that varies most here. High and Low are the anchors:
	// the rows at which it is largest and smallest.
	Output, High, Low int
	// Gain is the fall in the sum of squared residuals that its split gives.
	Gain float64
	// Children is the index of the child around High, with the child around Low
	// after it, or 0 for a leaf.
	Children int

	// sides holds the rows that are nearer High, then those nearer Low.
	sides [2][]int
}

// The indices of a node's sides.
const (
	highSide = 0
	lowSide  = 1
)

// Tree is a decomposition of the input space.
type Tree struct {
	// Nodes has the root first, and each split appends its two children.
	Nodes []Node

	x, targets dense.Matrix
	metric     []float64
	minRows    int
}

// Grow splits, up to the given number of times, the leaf whose split gains
// most and leaves minRows on each side. Distances are |metric ⊙ Δx|. Several
// targets, such as class indicators, add their squares.
//
// Cost: O(rows·inputs) for each level of the tree.
func Grow(x, targets dense.Matrix, metric []float64, splits, minRows int) *Tree {
	t := &Tree{x: x, targets: targets, metric: metric, minRows: max(minRows, 1)}
	t.Nodes = append(t.Nodes, t.newNode(dense.Indices(x.Cols)))
	for range splits {
		best, found := t.bestLeaf()
		if !found {
			break
		}
		t.Nodes[best].Children = len(t.Nodes)
		for _, rows := range t.Nodes[best].sides {
			t.Nodes = append(t.Nodes, t.newNode(rows))
		}
	}
	return t
}

// bestLeaf returns the first of the leaves whose split gains most, unless none gains anything.
func (t *Tree) bestLeaf() (best int, found bool) {
	bestGain := 0.0
	for i, n := range t.Nodes {
		if n.Children == 0 && n.Gain > bestGain {
			best, bestGain = i, n.Gain
		}
	}
	return best, bestGain > 0
}

// newNode finds a region's anchors, and the split between them.
func (t *Tree) newNode(rows []int) Node {
	targets := t.targets.PickCols(rows)
	n := Node{Rows: rows, Output: mostVaried(targets)}
	values := targets.Row(n.Output)
	high := slices.Max(values)
	low := slices.Min(values)
	n.High = t.anchor(rows, values, high)
	n.Low = t.anchor(rows, values, low)
	if !(high > low) {
		return n
	}
	sideOf := t.nearerAnchors(n)
	for i, row := range rows {
		n.sides[sideOf[i]] = append(n.sides[sideOf[i]], row)
	}
	highRows, lowRows := len(n.sides[highSide]), len(n.sides[lowSide])
	if min(highRows, lowRows) >= t.minRows {
		n.Gain = splitGain(targets, sideOf, float64(highRows), float64(lowRows))
	}
	return n
}

// mostVaried returns the target with the largest sum of squares about its mean.
func mostVaried(targets dense.Matrix) int {
	best, most := 0, -1.0
	for o := range targets.Rows {
		values := targets.Row(o)
		sum := floats.Sum(values)
		squares := simd.Dot(values, values) - sum*sum/float64(len(values))
		if squares > most {
			best, most = o, squares
		}
	}
	return best
}

// anchor returns the row that has the given value. Where many have it, as
// with classes, it takes the one nearest their mean.
func (t *Tree) anchor(rows []int, values []float64, value float64) int {
	var tied []int
	for i, v := range values {
		if v == value {
			tied = append(tied, rows[i])
		}
	}
	if len(tied) <= 2 { // Two rows are equally near their mean.
		return tied[0]
	}
	x := t.x.PickCols(tied)
	squares := make([]float64, len(tied))
	for j, m := range t.metric {
		simd.AddSquare(squares, x.Row(j), m, mean(x.Row(j)))
	}
	return tied[slices.Index(squares, slices.Min(squares))]
}

// nearerAnchors returns the side of each of a node's rows. A tie goes to High.
func (t *Tree) nearerAnchors(n Node) []uint8 {
	x := t.x.PickCols(n.Rows)
	toHigh := make([]float64, x.Cols)
	toLow := make([]float64, x.Cols)
	x.SquaredDistances(toHigh, t.metric, t.x.Col(n.High))
	x.SquaredDistances(toLow, t.metric, t.x.Col(n.Low))
	sideOf := make([]uint8, x.Cols)
	for i := range sideOf {
		if toLow[i] < toHigh[i] {
			sideOf[i] = lowSide
		}
	}
	return sideOf
}

// splitGain returns the fall in the sum of squares, n₁n₂/(n₁ + n₂)·(mean₁ − mean₂)², summed over the targets.
func splitGain(targets dense.Matrix, sideOf []uint8, highRows, lowRows float64) float64 {
	gain := 0.0
	for o := range targets.Rows {
		var sums [2]float64
		for i, v := range targets.Row(o) {
			sums[sideOf[i]] += v
		}
		gap := sums[highSide]/highRows - sums[lowSide]/lowRows
		gain += gap * gap * highRows * lowRows / (highRows + lowRows)
	}
	return gain
}

// Boundary returns the plane w·x + θ = 0 midway between a node's anchors,
// positive on the side of High.
func (t *Tree) Boundary(n Node) (w []float64, theta float64) {
	w = make([]float64, t.x.Rows)
	for j, m := range t.metric {
		high := t.x.At(j, n.High)
		low := t.x.At(j, n.Low)
		w[j] = m * m * (high - low)
		theta -= w[j] * (high + low) / 2
	}
	return w, theta
}

func mean(values []float64) float64 { return floats.Sum(values) / float64(len(values)) }
