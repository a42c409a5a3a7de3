package radial

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
)

// Tree is the method of Orr and others (2000).
var Tree = &fit.Recipe{
	Name:     "rbf-tree",
	Summary:  "Gaussians with the centres and widths of a regression tree's boxes.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    placement{place: placeByTree, usesTarget: true}.train,
}

// placeByTree grows an axis-parallel regression tree, best cut first. Every node gives a Gaussian, not only the leaves.
func placeByTree(p train.Problem, units int, _ *rand.Rand) layout {
	nodes := [][]int{dense.Indices(p.Rows())}
	// cuts[i] is the best cut of node i, until it is made.
	cuts := []cut{bestCut(p, nodes[0])}
	for len(nodes) < units {
		best := 0
		for i, c := range cuts {
			if c.gain > cuts[best].gain {
				best = i
			}
		}
		if cuts[best].gain == 0 {
			break
		}
		sides := cuts[best].sides
		cuts[best] = cut{}
		for _, rows := range sides {
			nodes = append(nodes, rows)
			cuts = append(cuts, bestCut(p, rows))
		}
	}
	return ellipsoids(moments(p.X, nodes[:min(len(nodes), units)]))
}

// cut is a split along one input, with the fall in squared error that it gives.
type cut struct {
	gain  float64
	sides [2][]int
}

// bestCut tries every input and every place that leaves a few rows on each side.
// With centred labels whose sum on the left is s, the gain is |s|²·n/(left·right).
func bestCut(p train.Problem, rows []int) cut {
	const rounding = 1e-12 // so that a tie goes to the first
	labels, _ := train.Centred(p.Labels().PickCols(rows), nil)
	var best cut
	for _, values := range p.X.PickCols(rows).RowSlices() {
		order := dense.Indices(len(rows))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		sorted := dense.Pick(rows, order)

		leftSums := make([]float64, labels.Rows)
		for left := 1; left <= len(rows)-cluster.LeastRows; left++ {
			floats.Add(leftSums, labels.Col(order[left-1]))
			if left < cluster.LeastRows || values[order[left-1]] == values[order[left]] {
				continue
			}
			gain := floats.Dot(leftSums, leftSums) * float64(len(rows)) / float64(left*(len(rows)-left))
			if gain > best.gain+rounding {
				best = cut{gain: gain, sides: [2][]int{sorted[:left], sorted[left:]}}
			}
		}
	}
	return best
}
