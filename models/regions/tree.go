// Package regions splits the input space as Cohen and Intrator do: the rows
// with the largest and the smallest target are a region's anchors, and every
// row joins the nearer one.
package regions

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Node is a region. The tree is a list in which the root comes first, and
// each split appends its two children.
type Node struct {
	Rows []int
	// Output is the target row that varies most here, and High and Low are the
	// rows at which it is largest and smallest.
	Output, High, Low int
	// Gain is the fall in the sum of squared residuals that its split gives.
	Gain float64
	// Children is the index of the child around High, with the child around Low
	// after it, or 0 for a leaf.
	Children int

	sides [2][]int
}

// Tree is a decomposition of the input space.
type Tree struct {
	Nodes []Node

	x, targets dense.Matrix
	metric     []float64
	minRows    int
}

// Grow splits, up to the given number of times, the leaf whose split gains
// most and leaves minRows on each side. Distances are |metric ⊙ Δx|. Several
// target rows, such as class indicators, add their squares. Cost: O(rows·inputs)
// for each level of the tree.
func Grow(x, targets dense.Matrix, metric []float64, splits, minRows int) *Tree {
	t := &Tree{x: x, targets: targets, metric: metric, minRows: max(minRows, 1)}
	t.add(dense.Indices(x.Cols))
	for range splits {
		best := -1
		for i, n := range t.Nodes {
			if n.Children == 0 && n.Gain > 0 && (best < 0 || n.Gain > t.Nodes[best].Gain) {
				best = i
			}
		}
		if best < 0 {
			break
		}
		t.Nodes[best].Children = len(t.Nodes)
		for _, rows := range t.Nodes[best].sides {
			t.add(rows)
		}
	}
	return t
}

func (t *Tree) add(rows []int) {
	n, targets := Node{Rows: rows}, t.targets.PickCols(rows)
	most := -1.0
	for o := range targets.Rows {
		if squares := centredSquares(targets.Row(o)); squares > most {
			most, n.Output = squares, o
		}
	}
	values := targets.Row(n.Output)
	high, low := slices.Max(values), slices.Min(values)
	n.High, n.Low = t.typical(rows, values, high), t.typical(rows, values, low)
	if high > low {
		side := t.sides(n, t.x.PickCols(rows))
		for i, row := range rows {
			n.sides[side[i]] = append(n.sides[side[i]], row)
		}
		// ΔSSR = n₁n₂/n·(mean₁ − mean₂)², summed over the target rows.
		if first, second := float64(len(n.sides[0])), float64(len(n.sides[1])); min(first, second) >= float64(t.minRows) {
			for o := range targets.Rows {
				var sums [2]float64
				for i, v := range targets.Row(o) {
					sums[side[i]] += v
				}
				gap := sums[0]/first - sums[1]/second
				n.Gain += gap * gap * first * second / (first + second)
			}
		}
	}
	t.Nodes = append(t.Nodes, n)
}

// typical returns the row that has the given value. Where many have it, as
// with classes, it takes the one nearest their mean.
func (t *Tree) typical(rows []int, values []float64, value float64) int {
	var tied []int
	for i, v := range values {
		if v == value {
			tied = append(tied, rows[i])
		}
	}
	if len(tied) <= 2 {
		return tied[0]
	}
	x, distances := t.x.PickCols(tied), make([]float64, len(tied))
	for j, m := range t.metric {
		simd.AddSquare(distances, x.Row(j), m, mean(x.Row(j)))
	}
	return tied[slices.Index(distances, slices.Min(distances))]
}

// Boundary returns the plane w·x + θ = 0 midway between a node's anchors,
// positive on the side of High.
func (t *Tree) Boundary(n Node) (w []float64, theta float64) {
	w = make([]float64, t.x.Rows)
	for j, m := range t.metric {
		high, low := t.x.At(j, n.High), t.x.At(j, n.Low)
		w[j] = m * m * (high - low)
		theta -= w[j] * (high + low) / 2
	}
	return w, theta
}

// sides gives 0 to each column of x that is nearer High, or tied, and 1 to the rest.
func (t *Tree) sides(n Node, x dense.Matrix) []uint8 {
	toHigh, toLow := make([]float64, x.Cols), make([]float64, x.Cols)
	for j, m := range t.metric {
		if m != 0 {
			simd.AddSquare(toHigh, x.Row(j), m, t.x.At(j, n.High))
			simd.AddSquare(toLow, x.Row(j), m, t.x.At(j, n.Low))
		}
	}
	side := make([]uint8, x.Cols)
	for i := range side {
		if toLow[i] < toHigh[i] {
			side[i] = 1
		}
	}
	return side
}

func mean(values []float64) float64 { return floats.Sum(values) / float64(len(values)) }

func centredSquares(values []float64) float64 {
	sum := floats.Sum(values)
	return simd.Dot(values, values) - sum*sum/float64(len(values))
}
