package models

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/unit"
)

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

// OutputsFrom returns the outputs for units' values that are already known.
func (n Network) OutputsFrom(values dense.Matrix) dense.Matrix {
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
	out := dense.New(n.Outputs(), x.Cols)
	pass := NewPass(n)
	defer pass.Release()
	for from, to := range dense.Blocks(x.Cols) {
		pass.Forward(x.ColRange(from, to))
		out.ColRange(from, to).Copy(pass.Outputs)
	}
	return out
}

// Pass takes one block of rows through a network and back, reusing its buffers.
type Pass struct {
	Network Network
	// Values and Outputs hold the results of the last Forward.
	Values, Outputs dense.Matrix

	// x is what the last Forward was given, and scale is a buffer for one block of units.
	x, scale dense.Matrix
}

var passes = sync.Pool{New: func() any { return new(Pass) }}

// NewPass returns a pass with the buffers of one that was released, if there is one.
func NewPass(n Network) *Pass {
	p := passes.Get().(*Pass)
	p.Network = n
	return p
}

// Release gives the pass up, with its Values and Outputs.
func (p *Pass) Release() {
	p.Network = Network{}
	p.x = dense.Matrix{}
	passes.Put(p)
}

// Forward computes the units' values and the outputs.
func (p *Pass) Forward(x dense.Matrix) {
	n := p.Network
	p.x = x
	p.Values.Resize(n.Units(), x.Cols)
	p.Outputs.Resize(n.Outputs(), x.Cols)
	n.writeValues(p.Values, x)
	n.writeOutputs(p.Outputs, p.Values)
}

// Jacobian writes Σ_o mix_or·∂f_o(x_r)/∂p into dst, a row per parameter p, at the rows of the
// last Forward. mix is outputs × rows. For one output, a mix of ones gives the plain Jacobian.
//
// Cost: O(parameters·rows).
func (p *Pass) Jacobian(dst, mix dense.Matrix) {
	param, first := 0, 0
	for _, b := range p.Network.Blocks {
		if len(b.Params) > 0 {
			x, values, scale := p.blockArguments(b, first, mix)
			b.Kind.Jacobian(dst.RowRange(param, param+len(b.Params)), b, x, values, scale)
		}
		param += len(b.Params)
		first += b.Units
	}
	for o := range mix.Rows { // ∂f_o/∂Weights_ok = φ_k
		for k := range p.Values.Rows {
			simd.MulAffine(dst.Row(param), mix.Row(o), p.Values.Row(k), 1, 0)
			param++
		}
	}
	dst.RowRange(param, param+len(p.Network.Bias)).Copy(mix) // ∂f_o/∂Bias_o = 1
}

// AddGradient adds the row sums of that Jacobian to dst, without forming it. If mix is
// the gradient of a loss by the outputs, they are its gradient by the parameters.
func (p *Pass) AddGradient(dst []float64, mix dense.Matrix) {
	param, first := 0, 0
	for _, b := range p.Network.Blocks {
		if len(b.Params) > 0 {
			gradient := b
			gradient.Params = dst[param : param+len(b.Params)]
			x, values, scale := p.blockArguments(b, first, mix)
			b.Kind.AddGradient(gradient, b, x, values, scale)
		}
		param += len(b.Params)
		first += b.Units
	}
	byWeights := dense.From(mix.Rows, p.Values.Rows, dst[param:])
	byWeights.AddDots(1, mix, p.Values)
	byBias := dst[param+len(byWeights.Data):]
	for o := range p.Network.Bias {
		byBias[o] += floats.Sum(mix.Row(o))
	}
}

// blockArguments returns what a kind needs to differentiate a block that starts at the unit first.
// scale is the weight of each unit in the mix, Weightsᵀ·mix, and holds until the next call.
func (p *Pass) blockArguments(b unit.Block, first int, mix dense.Matrix) (x, values, scale dense.Matrix) {
	p.scale.Resize(b.Units, mix.Cols)
	p.scale.Fill(nil)
	p.scale.AddTransposedProduct(1, p.Network.Weights.ColRange(first, first+b.Units), mix)
	return p.x.RowRange(0, b.Inputs), p.Values.RowRange(first, first+b.Units), p.scale
}
