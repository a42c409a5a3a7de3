package models

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/unit"
)

// Pass takes one block of rows through a network and back, reusing its buffers.
type Pass struct {
	Network Network
	// Values and Outputs hold the results of the last Forward.
	Values, Outputs dense.Matrix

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
	p.Network, p.x = Network{}, dense.Matrix{}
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

// Jacobian writes Σ_o mix_or·∂f_o(x_r)/∂p into dst, a row per parameter p.
func (p *Pass) Jacobian(dst, mix dense.Matrix) {
	row := p.backward(mix, func(b unit.Block, at int, values, scale dense.Matrix) {
		b.Kind.Jacobian(dst.RowRange(at, at+len(b.Params)), b, p.x.RowRange(0, b.Inputs), values, scale)
	})
	for o := range mix.Rows {
		for k := range p.Values.Rows {
			simd.MulAffine(dst.Row(row), mix.Row(o), p.Values.Row(k), 1, 0)
			row++
		}
	}
	dst.RowRange(row, row+len(p.Network.Bias)).Copy(mix)
}

// AddGradient adds the row sums of that Jacobian to dst.
func (p *Pass) AddGradient(dst []float64, mix dense.Matrix) {
	dst = dst[p.backward(mix, func(b unit.Block, at int, values, scale dense.Matrix) {
		gradient := b
		gradient.Params = dst[at : at+len(b.Params)]
		b.Kind.AddGradient(gradient, b, p.x.RowRange(0, b.Inputs), values, scale)
	}):]
	dense.From(mix.Rows, p.Values.Rows, dst).AddDots(1, mix, p.Values)
	for o := range p.Network.Bias {
		dst[mix.Rows*p.Values.Rows+o] += floats.Sum(mix.Row(o))
	}
}

// backward gives each block its first parameter's index and the
// weight of its units in the mix. It returns the number of their parameters.
func (p *Pass) backward(mix dense.Matrix, visit func(b unit.Block, at int, values, scale dense.Matrix)) (at int) {
	first := 0
	for _, b := range p.Network.Blocks {
		if len(b.Params) > 0 {
			p.scale.Resize(b.Units, mix.Cols)
			p.scale.Fill(nil)
			p.scale.AddTransposedProduct(1, p.Network.Weights.ColRange(first, first+b.Units), mix)
			visit(b, at, p.Values.RowRange(first, first+b.Units), p.scale)
			at += len(b.Params)
		}
		first += b.Units
	}
	return at
}
