package fit

import (
	"context"
	"iter"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/optim"
)

// objective is a network's cost on some rows, as the solvers want it. It
// writes the parameters that it is given into the network.
type objective struct {
	ctx     context.Context
	network models.Network
	// stripes are the rows in parts, for idle threads to take. Their number does not depend on the threads.
	stripes []data
}

func newObjective(ctx context.Context, n models.Network, d data) *objective {
	o, count := &objective{ctx: ctx, network: n}, 1
	for count < 16 && d.rows() >= 200*count*count && d.rows()*n.Size() >= 20_000*count {
		count *= 2
	}
	edge := func(i int) int { return min((d.rows()*i/count+23)/24*24, d.rows()) } // the kernels' widths divide 24
	for i := range count {
		o.stripes = append(o.stripes, data{x: d.x.ColRange(edge(i), edge(i+1)), y: d.y.ColRange(edge(i), edge(i+1))})
	}
	return o
}

// block is a few rows on their way through the network.
type block struct {
	*models.Pass
	answers, y                   dense.Matrix
	probabilities, mix, jacobian dense.Matrix
	residuals                    [dense.BlockSize]float64
}

var spareBlocks = sync.Pool{New: func() any { return new(block) }}

func (o *objective) blocks(d data) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		b := spareBlocks.Get().(*block)
		b.Pass = models.NewPass(o.network)
		for from, to := range dense.Blocks(d.rows()) {
			b.Forward(d.x.ColRange(from, to))
			if b.answers, b.y = d.answers(&b.probabilities, b.Outputs), d.y.ColRange(from, to); !yield(b) {
				break
			}
		}
		b.Release()
		spareBlocks.Put(b)
	}
}

func (o *objective) Cost(params []float64) float64 { return o.CostGradient(nil, params) }

// CostGradient leaves the gradient out if it is nil.
func (o *objective) CostGradient(gradient, params []float64) float64 {
	o.network.SetParams(params)
	costs, gradients := make([]float64, len(o.stripes)), dense.New(len(o.stripes), len(gradient))
	parallel.Each(o.ctx, len(o.stripes), func(i int) {
		d := o.stripes[i]
		for b := range o.blocks(d) {
			if costs[i] += d.cost(b.answers, b.y); gradient != nil {
				d.slopes(&b.mix, b.answers, b.y)
				b.AddGradient(gradients.Row(i), b.mix)
			}
		}
	})
	clear(gradient)
	for _, part := range gradients.RowSlices() {
		floats.Add(gradient, part)
	}
	return floats.Sum(costs)
}

func (o *objective) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	for _, part := range o.Parts(params) {
		for jacobian, residuals := range part {
			if !yield(jacobian, residuals) {
				return
			}
		}
	}
}

func (o *objective) Parts(params []float64) (parts []optim.Blocks) {
	o.network.SetParams(params)
	for _, d := range o.stripes {
		parts = append(parts, func(yield func(dense.Matrix, []float64) bool) {
			for b := range o.blocks(d) {
				b.mix.Resize(d.outputs(), b.y.Cols)
				b.jacobian.Resize(len(params), b.y.Cols)
				for question := range max(b.y.Rows-1, 1) {
					if d.classifies() {
						b.classResiduals(question)
					} else {
						b.mix.Fill([]float64{1})
						floats.SubTo(b.residuals[:b.y.Cols], b.answers.Row(0), b.y.Row(0))
					}
					if b.Jacobian(b.jacobian, b.mix); !yield(b.jacobian, b.residuals[:b.y.Cols]) {
						return
					}
				}
			}
		})
	}
	return parts
}

// classResiduals writes one term of the Gauss-Newton model of a softmax. Its
// Hessian diag(p) − ppᵀ is a sum of K−1 outer products, one for each question
// "class c, or a later one?". With s = Σ_{k>c} p_k and q = p_c/(p_c + s), the
// term's direction is e_c − p_{k>c}/s, its weight q·s, and its slope
// q·Σ_{k≥c} y_k − y_c.
func (b *block) classResiduals(c int) {
	p, y := b.answers, b.y
	var buffer [2 * dense.BlockSize]float64
	later, laterY := buffer[:y.Cols], buffer[dense.BlockSize:][:y.Cols]
	for k := c + 1; k < p.Rows; k++ {
		simd.AddScaled(later, p.Row(k), 1)
		simd.AddScaled(laterY, y.Row(k), 1)
	}
	b.mix.Fill(nil)
	unscored, own := p.Rows-b.mix.Rows, y.Row(c) // of two classes, the first has no output
	for r, share := range p.Row(c) {
		s := later[r] + leastProbability
		q := share / (share + s)
		root := math.Sqrt(q*s) + 1e-9
		if b.residuals[r], later[r] = (q*laterY[r]-(1-q)*own[r])/root, -root/s; c >= unscored {
			b.mix.Set(c-unscored, r, root)
		}
	}
	for k := c + 1; k < p.Rows; k++ {
		simd.MulAffine(b.mix.Row(k-unscored), later, p.Row(k), 1, 0)
	}
}
