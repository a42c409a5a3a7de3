package formula

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/internal/simd"
)

// Accumulator receives a part of the derivative by one parameter, with a value
// for each row. The parts of a parameter add up. It must not keep the slice.
type Accumulator func(param int, derivatives []float64)

// Backward gives add the derivatives scale_r·∂φ(x_r)/∂p of a unit φ, for each parameter p
// that its formula reads. It works in reverse mode: from the root down, each node
// passes the gradient by its own value on to its arguments.
//
// Cost: a small multiple of [Tape.Forward], however many parameters there are.
func (t *Tape) Backward(unit int, scale []float64, add Accumulator) {
	t.Forward(unit)
	t.clearGradients()
	copy(t.root().gradient.Data, scale)
	for i := range slices.Backward(t.nodes) {
		n := &t.nodes[i]
		for j := range n.gradient.Rows {
			t.propagate(n, j, unit, add)
		}
	}
}

// clearGradients also allocates them, which a tape that only runs forward never needs.
func (t *Tape) clearGradients() {
	if t.scratch == nil {
		t.scratch = make([]float64, t.x.Cols)
	}
	for i := range t.nodes {
		n := &t.nodes[i]
		n.gradient.Resize(n.value.Rows, t.x.Cols)
		n.gradient.Fill(nil)
	}
}

// propagate passes row j of a node's gradient on to its arguments and its parameters.
func (t *Tape) propagate(n *node, j, unit int, add Accumulator) {
	gradient := n.gradient.Row(j)
	switch n.Op {
	case OpFeature, OpConstant: // They depend on no parameter.
	case OpParam:
		add(n.paramIndex(unit, j), gradient)
	case opDot, opSquaredDistance, opSquaredNorm:
		t.propagateFusedSum(n, unit, add)
	case OpMix:
		t.propagateMix(n, j, add)
	case OpSumInputs:
		term, _ := t.arguments(n)
		for l := range term.gradient.Rows {
			simd.AddScaled(term.gradient.Row(l), gradient, 1)
		}
	default:
		t.propagateElementwise(n, j)
	}
}

func (t *Tape) propagateFusedSum(n *node, unit int, add Accumulator) {
	gradient := n.gradient.Row(0)
	for j, p := range n.params(unit) {
		switch n.Op {
		case opDot: // ∂(p·x)/∂p = x
			simd.MulAffine(t.scratch, gradient, t.x.Row(j), 1, 0)
		case opSquaredDistance: // ∂(x − p)²/∂p = −2(x − p)
			simd.MulAffine(t.scratch, gradient, t.x.Row(j), -2, p)
		case opSquaredNorm: // ∂p²/∂p = 2p
			floats.ScaleTo(t.scratch, 2*p, gradient)
		}
		add(n.paramIndex(unit, j), t.scratch)
	}
}

// propagateMix differentiates y_j = Σ_l M_jl·a_l, for which ∂y_j/∂M_jl = a_l and ∂y_j/∂a_l = M_jl.
func (t *Tape) propagateMix(n *node, j int, add Accumulator) {
	argument, _ := t.arguments(n)
	gradient := n.gradient.Row(j)
	for l := range argument.value.Rows {
		simd.MulAffine(t.scratch, gradient, argument.value.Row(l), 1, 0)
		add(n.firstParam+j*n.field.Cols+l, t.scratch)
		simd.AddScaled(argument.gradient.Row(l), gradient, n.field.At(j, l))
	}
}

func (t *Tape) propagateElementwise(n *node, j int) {
	left, right := t.arguments(n)
	gradient := n.gradient.Row(j)
	byLeft := left.gradient.BroadcastRow(j)
	byRight := right.gradient.BroadcastRow(j)
	switch n.Op {
	case OpAdd:
		simd.AddScaled(byRight, gradient, 1)
		simd.AddScaled(byLeft, gradient, 1)
	case OpSub:
		simd.AddScaled(byRight, gradient, -1)
		simd.AddScaled(byLeft, gradient, 1)
	case OpMul:
		simd.MulAffine(t.scratch, gradient, left.value.BroadcastRow(j), 1, 0)
		simd.AddScaled(byRight, t.scratch, 1)
		simd.MulAffine(t.scratch, gradient, right.value.BroadcastRow(j), 1, 0)
		simd.AddScaled(byLeft, t.scratch, 1)
	default:
		copy(t.scratch, gradient)
		functions[n.Op].chain(t.scratch, left.value.BroadcastRow(j), n.value.Row(j))
		simd.AddScaled(byLeft, t.scratch, 1)
	}
}
