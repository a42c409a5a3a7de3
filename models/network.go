package models

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/unit"
)

// Network is f(x) = Weights·φ(x) + Bias, where φ lists the blocks' units in order.
type Network struct {
	Inputs  int
	Blocks  []unit.Block
	Weights dense.Matrix // outputs × units
	Bias    []float64    // nil for none
}

// NewNetwork returns a network of the given blocks, with a bias and all output weights zero.
func NewNetwork(inputs, outputs int, blocks ...unit.Block) Network {
	n := Network{Inputs: inputs, Weights: dense.New(outputs, 0), Bias: make([]float64, outputs)}
	for _, b := range blocks {
		n = n.With(b, dense.New(outputs, b.Units))
	}
	return n
}

// Units returns the number of hidden units.
func (n Network) Units() int { return n.Weights.Cols }

// Outputs returns the number of outputs.
func (n Network) Outputs() int { return n.Weights.Rows }

// Clone returns a copy that shares nothing.
func (n Network) Clone() Network { return n.Select(dense.Indices(n.Units())) }

// Unit returns the block that holds unit k, and k's index within it.
func (n Network) Unit(k int) (unit.Block, int) {
	for _, b := range n.Blocks {
		if k < b.Units {
			return b, k
		}
		k -= b.Units
	}
	panic("models: no such unit")
}

// With returns a copy with more units. They join a block of their kind if
// there is one, so the numbers of later units shift.
func (n Network) With(b unit.Block, weights dense.Matrix) Network {
	out := n.Clone()
	if b.Units == 0 {
		return out
	}
	home := slices.IndexFunc(out.Blocks, b.CanJoin)
	if home < 0 {
		out.Blocks = append(out.Blocks, b.Select(dense.Indices(b.Units)))
		out.Weights = n.Weights.Beside(weights)
		return out
	}
	unitsBefore := 0
	for _, earlier := range out.Blocks[:home+1] {
		unitsBefore += earlier.Units
	}
	out.Blocks[home] = out.Blocks[home].Join(b)
	before := n.Weights.ColRange(0, unitsBefore)
	after := n.Weights.ColRange(unitsBefore, n.Units())
	out.Weights = before.Beside(weights).Beside(after)
	return out
}

// Select returns a copy with only the listed units, which must be ascending.
func (n Network) Select(units []int) Network {
	out := Network{Inputs: n.Inputs, Weights: n.Weights.PickCols(units), Bias: slices.Clone(n.Bias)}
	first := 0
	for _, b := range n.Blocks {
		var kept []int
		for len(units) > 0 && units[0] < first+b.Units {
			kept = append(kept, units[0]-first)
			units = units[1:]
		}
		if len(kept) > 0 {
			out.Blocks = append(out.Blocks, b.Select(kept))
		}
		first += b.Units
	}
	return out
}

// Remap returns a copy whose input j is the old input from[j], or one that
// every unit ignores where from[j] is −1.
func (n Network) Remap(from []int) Network {
	out := n.Clone()
	out.Inputs = len(from)
	for i, b := range out.Blocks {
		out.Blocks[i] = b.Remap(from)
	}
	return out
}

// Embed turns a network over the listed inputs into one over so many in all, which ignores the rest.
func (n Network) Embed(inputs []int, all int) Network {
	const ignored = -1
	from := slices.Repeat([]int{ignored}, all)
	for j, input := range inputs {
		from[input] = j
	}
	return n.Remap(from)
}

// UsedInputs lists the inputs to which some unit responds.
func (n Network) UsedInputs() []int {
	used := make([]bool, n.Inputs)
	markUsed := func(weights []float64) {
		for j, w := range weights {
			used[j] = used[j] || w != 0
		}
	}
	for k := range n.Units() {
		b, at := n.Unit(k)
		markUsed(b.Kind.Shape(b, at).Weights)
	}
	for _, b := range n.Blocks {
		for _, weights := range b.UpWeights().RowSlices() {
			markUsed(weights)
		}
	}
	return slices.DeleteFunc(dense.Indices(n.Inputs), func(j int) bool { return !used[j] })
}

// Blend returns the network Σ shares_i·networks_i: a longer list of units.
// Those of one kind join one block, as in [Network.With].
//
// Cost: O(parameters), however many networks there are.
func Blend(networks []Network, shares []float64) Network {
	sum := NewNetwork(networks[0].Inputs, networks[0].Outputs())
	var groups []blockGroup
	for i, n := range networks {
		weights := n.Weights.Clone()
		floats.Scale(shares[i], weights.Data)
		first := 0
		for _, b := range n.Blocks {
			groups = addToGroup(groups, b, weights.ColRange(first, first+b.Units))
			first += b.Units
		}
		if n.Bias != nil {
			floats.AddScaled(sum.Bias, shares[i], n.Bias)
		}
	}
	weights := []dense.Matrix{}
	for _, group := range groups {
		sum.Blocks = append(sum.Blocks, group.blocks[0].Join(group.blocks[1:]...))
		weights = append(weights, group.weights...)
	}
	sum.Weights = sum.Weights.Beside(weights...)
	return sum
}

// blockGroup is some blocks that can join, with their output weights.
type blockGroup struct {
	blocks  []unit.Block
	weights []dense.Matrix
}

func addToGroup(groups []blockGroup, b unit.Block, weights dense.Matrix) []blockGroup {
	if b.Units == 0 {
		return groups
	}
	home := -1
	if b.CanJoin(b) {
		home = slices.IndexFunc(groups, func(g blockGroup) bool { return g.blocks[0].Kind == b.Kind })
	}
	if home < 0 {
		home = len(groups)
		groups = append(groups, blockGroup{})
	}
	groups[home].blocks = append(groups[home].blocks, b)
	groups[home].weights = append(groups[home].weights, weights)
	return groups
}
