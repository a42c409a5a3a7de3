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
	out, before := n.Clone(), n.Units()
	if b.Units == 0 {
		return out
	}
	if i := slices.IndexFunc(out.Blocks, b.CanJoin); i >= 0 {
		before = 0
		for _, earlier := range out.Blocks[:i+1] {
			before += earlier.Units
		}
		out.Blocks[i] = out.Blocks[i].Join(b)
	} else {
		out.Blocks = append(out.Blocks, b.Select(dense.Indices(b.Units)))
	}
	out.Weights = n.Weights.ColRange(0, before).Beside(weights).Beside(n.Weights.ColRange(before, n.Units()))
	return out
}

// Select returns a copy with only the listed units, which must be ascending.
func (n Network) Select(units []int) Network {
	out := Network{Inputs: n.Inputs, Weights: n.Weights.PickCols(units), Bias: slices.Clone(n.Bias)}
	first := 0
	for _, b := range n.Blocks {
		var kept []int
		for ; len(units) > 0 && units[0] < first+b.Units; units = units[1:] {
			kept = append(kept, units[0]-first)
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

// UsedInputs lists the inputs to which some unit responds.
func (n Network) UsedInputs() []int {
	used := make([]bool, n.Inputs)
	for k := range n.Units() {
		b, unit := n.Unit(k)
		for j, w := range b.Kind.Shape(b, unit).Weights {
			used[j] = used[j] || w != 0
		}
	}
	return slices.DeleteFunc(dense.Indices(n.Inputs), func(j int) bool { return !used[j] })
}

// Blend returns the network Σ shares_i·networks_i: a longer list of units.
func Blend(networks []Network, shares []float64) Network {
	sum := NewNetwork(networks[0].Inputs, networks[0].Outputs())
	for i, n := range networks {
		weights, first := n.Weights.Clone(), 0
		floats.Scale(shares[i], weights.Data)
		for _, b := range n.Blocks {
			sum = sum.With(b, weights.ColRange(first, first+b.Units))
			first += b.Units
		}
		if n.Bias != nil {
			floats.AddScaled(sum.Bias, shares[i], n.Bias)
		}
	}
	return sum
}

// storage lists the slices that hold the parameters, in their order:
// each block, the output weights row by row, the bias.
func (n Network) storage() [][]float64 {
	parts := make([][]float64, 0, len(n.Blocks)+2)
	for _, b := range n.Blocks {
		parts = append(parts, b.Params)
	}
	return append(parts, n.Weights.Data, n.Bias)
}

// Size returns the number of parameters.
func (n Network) Size() (size int) {
	for _, part := range n.storage() {
		size += len(part)
	}
	return size
}

// LiveSize is Size without the input weights that are zero.
func (n Network) LiveSize() (size int) {
	params := n.Params()
	for i, s := range n.Slots() {
		if s.Role != unit.Sensitivity || params[i] != 0 {
			size++
		}
	}
	return size
}

// NeededSize is LiveSize without the inputs that no unit uses.
func (n Network) NeededSize() int { return n.Remap(n.UsedInputs()).LiveSize() }

// Params returns a copy of the parameters.
func (n Network) Params() []float64 { return slices.Concat(n.storage()...) }

// SetParams overwrites the parameters, in n and its plain copies.
func (n Network) SetParams(params []float64) {
	for _, part := range n.storage() {
		params = params[copy(part, params):]
	}
}

// Slot says what one parameter does.
type Slot struct {
	Role  unit.Role
	Input int // for a per-input field
}

// Slots describes the parameters, in order.
func (n Network) Slots() []Slot {
	slots := make([]Slot, 0, n.Size())
	for _, b := range n.Blocks {
		for i, f := range b.Kind.Fields() {
			for field, p := b.Field(i), 0; p < len(field.Data); p++ {
				slots = append(slots, Slot{f.Role, p % field.Cols})
			}
		}
	}
	slots = append(slots, slices.Repeat([]Slot{{Role: unit.OutputWeight}}, len(n.Weights.Data))...)
	return append(slots, slices.Repeat([]Slot{{Role: unit.OutputBias}}, len(n.Bias))...)
}

// Values returns each unit's value at each column of x.
func (n Network) Values(x dense.Matrix) dense.Matrix {
	values := dense.New(n.Units(), x.Cols)
	for from, to := range dense.Blocks(x.Cols) {
		n.writeValues(values.ColRange(from, to), x.ColRange(from, to))
	}
	return values
}

func (n Network) writeValues(dst, x dense.Matrix) {
	first := 0
	for _, b := range n.Blocks {
		b.Kind.Values(dst.RowRange(first, first+b.Units), b, x.RowRange(0, b.Inputs))
		first += b.Units
	}
}

// Weigh returns the outputs for units' values that are already known.
func (n Network) Weigh(values dense.Matrix) dense.Matrix {
	outputs := dense.New(n.Outputs(), values.Cols)
	n.writeOutputs(outputs, values)
	return outputs
}

func (n Network) writeOutputs(dst, values dense.Matrix) {
	dst.Fill(n.Bias)
	dst.AddProduct(1, n.Weights, values)
}

// Evaluate returns the outputs at each column of x.
func (n Network) Evaluate(x dense.Matrix) dense.Matrix {
	out, pass := dense.New(n.Outputs(), x.Cols), NewPass(n)
	defer pass.Release()
	for from, to := range dense.Blocks(x.Cols) {
		pass.Forward(x.ColRange(from, to))
		out.ColRange(from, to).Copy(pass.Outputs)
	}
	return out
}
