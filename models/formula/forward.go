package formula

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/internal/simd"
)

// Forward returns a unit's value at each row. The next call overwrites the result.
//
// Cost: O(nodes · inputs · rows), and another factor of inputs for a [Mix].
func (t *Tape) Forward(unit int) []float64 {
	for i := range t.nodes {
		t.evaluate(&t.nodes[i], unit)
	}
	return t.root().value.Data
}

// evaluate computes a node's value from those of its arguments.
func (t *Tape) evaluate(n *node, unit int) {
	left, right := t.arguments(n)
	switch n.Op {
	case OpFeature: // Its value is x itself.
	case OpConstant:
		n.value.Fill([]float64{n.Value})
	case OpParam:
		n.value.Fill(n.params(unit))
	case opDot:
		n.value.Fill(nil)
		for j, p := range n.params(unit) {
			simd.AddScaled(n.value.Data, t.x.Row(j), p)
		}
	case opSquaredDistance:
		t.x.SquaredDistancesTo(n.value.Data, n.params(unit))
	case opSquaredNorm:
		p := n.params(unit)
		n.value.Fill([]float64{floats.Dot(p, p)})
	case OpMix:
		n.value.Fill(nil)
		n.value.AddProduct(1, n.field, left.value)
	case OpSumInputs:
		n.value.Fill(nil)
		for j := range left.value.Rows {
			simd.AddScaled(n.value.Data, left.value.Row(j), 1)
		}
	default:
		for j := range n.value.Rows {
			evaluateElementwise(n.Op, n.value.Row(j), left.value.BroadcastRow(j), right.value.BroadcastRow(j))
		}
	}
}

func evaluateElementwise(op Op, dst, left, right []float64) {
	copy(dst, left)
	switch op {
	case OpAdd:
		simd.AddScaled(dst, right, 1)
	case OpSub:
		simd.AddScaled(dst, right, -1)
	case OpMul:
		simd.MulAffine(dst, left, right, 1, 0)
	default:
		op.Apply(dst)
	}
}
