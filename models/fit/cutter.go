package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/unit"
)

// cutter drops a network's units, each time the one whose loss the others make
// up best (Optimal Brain Surgeon), and refits the output weights.
type cutter struct {
	network models.Network
	// weights has the bias last, and inverse is that of the units' Gram matrix.
	weights, inverse dense.Matrix
	kept             []int
}

func (p *pruner) newCutter(n models.Network) *cutter {
	units := n.Units()
	basis, values, scores := dense.New(units+1, len(p.roots)), n.Values(p.lesson.x), p.scores.Clone()
	for k := range units {
		simd.MulAffine(basis.Row(k), p.roots, values.Row(k), 1, 0)
	}
	copy(basis.Row(units), p.roots)
	for _, row := range scores.RowSlices() {
		floats.Mul(row, p.roots)
	}
	gram, weights := dense.New(units+1, units+1), dense.New(n.Outputs(), units+1)
	p.addGram(gram, basis)
	weights.AddDots(1, scores, basis)
	var factor dense.Cholesky
	ridge := p.prior.role[unit.OutputWeight]/p.prior.noise + 1e-12*gram.At(units, units)
	for !factor.Factor(gram, slices.Repeat([]float64{ridge}, units+1)) && ridge < 1e12 {
		ridge *= 10
	}
	for _, row := range weights.RowSlices() {
		factor.Solve(row)
	}
	return &cutter{n, weights, factor.Inverse(), dense.Indices(units)}
}

// addGram shares the rows among the threads, a block at a time.
func (p *pruner) addGram(gram, basis dense.Matrix) {
	parts := []dense.Matrix{gram, dense.New(gram.Rows, gram.Cols)}
	parallel.Each(p.job.ctx, len(parts), func(i int) {
		for from, to := range dense.Blocks(basis.Cols) {
			if from/dense.BlockSize%len(parts) == i {
				parts[i].AddGram(basis.ColRange(from, to))
			}
		}
	})
	floats.Add(gram.Data, parts[1].Data)
}

// shrink goes on until size units remain.
func (c *cutter) shrink(size int) models.Network {
	for len(c.kept) > size {
		saliency := dense.Pick(c.weights.ColumnSquares(), c.kept)
		for i, k := range c.kept {
			saliency[i] /= c.inverse.At(k, k)
		}
		at := floats.MinIdx(saliency)
		k, column := c.kept[at], c.inverse.Row(c.kept[at])
		c.kept = slices.Delete(c.kept, at, at+1)
		for _, row := range c.weights.RowSlices() {
			simd.AddScaled(row, column, -row[k]/column[k])
		}
		for _, other := range c.kept {
			simd.AddScaled(c.inverse.Row(other), column, -c.inverse.At(other, k)/column[k])
		}
	}
	small := c.network.Select(c.kept)
	small.Weights, small.Bias = c.weights.PickCols(c.kept), c.weights.Col(c.network.Units())
	return small
}
