package models

import (
	"slices"

	"basislab/models/dense"
	"basislab/models/unit"
)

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

// NeededSize counts the parameters that are not zero, without those of the inputs that no unit uses.
func (n Network) NeededSize() int {
	return dense.CountNonZero(n.Remap(n.UsedInputs()).Params())
}

// Params returns a copy of the parameters.
func (n Network) Params() []float64 { return slices.Concat(n.storage()...) }

// SetParams overwrites the parameters. Copies of n that were made by assignment share them.
func (n Network) SetParams(params []float64) {
	for _, part := range n.storage() {
		copied := copy(part, params)
		params = params[copied:]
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
			values := b.Field(i)
			for p := range values.Data {
				slots = append(slots, Slot{Role: f.Role, Input: p % values.Cols})
			}
		}
	}
	slots = append(slots, slices.Repeat([]Slot{{Role: unit.OutputWeight}}, len(n.Weights.Data))...)
	return append(slots, slices.Repeat([]Slot{{Role: unit.OutputBias}}, len(n.Bias))...)
}

// Rescaled returns the network whose answer at x is n's at factors ⊙ x.
// Its units must be ridges, or have a metric for each input.
func (n Network) Rescaled(factors []float64) Network {
	params := n.Params()
	for i, slot := range n.Slots() {
		switch slot.Role { //nolint:exhaustive // no other role has the units of an input
		case unit.Sensitivity:
			params[i] *= factors[slot.Input]
		case unit.Position:
			params[i] /= factors[slot.Input]
		}
	}
	rescaled := n.Clone()
	rescaled.SetParams(params)
	return rescaled
}
