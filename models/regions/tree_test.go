package regions

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestFirstSplitMatchesTheReference(t *testing.T) {
	x := dense.FromRows([]float64{0, 1, 2, 3, 0, 4, 2}, []float64{0, 0, 1, 3, 2, 1, 2.5})
	tree := Grow(x, dense.FromRows([]float64{0.1, -0.4, 0.9, 2.5, 0.3, 1.7, 2}), []float64{1, 1}, 1, 1)
	root := tree.Nodes[0]
	if root.High != 3 || root.Low != 1 {
		t.Errorf("the anchors are rows %d and %d, want 3 and 1", root.High, root.Low)
	}
	if !slices.Equal(tree.Nodes[root.Children].Rows, []int{3, 5, 6}) || math.Abs(root.Gain-5.814404761904762) > 1e-12 {
		t.Errorf("got %+v", tree.Nodes)
	}
}

func TestSplittingEndsWhereAnchorsCoincide(t *testing.T) {
	tree := Grow(dense.FromRows([]float64{0, 1, 1, 2, 3}), dense.FromRows([]float64{0, 4, 6, 3, 1}), []float64{1}, 100, 1)
	if len(tree.Nodes) != 7 || !slices.Equal(leafOf(tree, []float64{1}).Rows, []int{1, 2}) {
		t.Errorf("got %+v", tree.Nodes)
	}
}

func TestTheBoundariesAgreeWithTheRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x := dense.New(3, 200)
	y := dense.New(2, 200)
	for _, m := range []dense.Matrix{x, y} {
		for i := range m.Data {
			m.Data[i] = rng.NormFloat64()
		}
	}
	tree := Grow(x, y, []float64{2, 0, 0.5}, 6, 5)
	if len(tree.Nodes) < 5 {
		t.Fatalf("only %d nodes", len(tree.Nodes))
	}
	for r := range x.Cols {
		rows := leafOf(tree, x.Col(r)).Rows
		if !slices.Contains(rows, r) || len(rows) < 5 {
			t.Fatalf("row %d is located in a leaf with the rows %v", r, rows)
		}
	}
}

// leafOf follows the boundaries down the tree.
func leafOf(tree *Tree, point []float64) Node {
	node := tree.Nodes[0]
	for node.Children != 0 {
		w, theta := tree.Boundary(node)
		if floats.Dot(w, point)+theta >= 0 {
			node = tree.Nodes[node.Children]
		} else {
			node = tree.Nodes[node.Children+1]
		}
	}
	return node
}
